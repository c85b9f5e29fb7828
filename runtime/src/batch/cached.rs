//! Which scripts a batch can count on the server to have.

use crate::command::Command;
use crate::script::Script;

/// Servers keep the 500 scripts last sent by `EVAL`. Counting on far fewer leaves room for other clients'.
const TRUSTED_SCRIPTS: usize = 100;

#[derive(Default)]
pub(super) struct Cached(Vec<&'static Script>);

impl Cached {
    /// A library's function needs nothing from the script cache.
    pub(super) fn contains(&self, script: &Script) -> bool {
        script.function().is_some() || self.0.iter().any(|&cached| std::ptr::eq(cached, script))
    }

    /// Records what the command does to the server's script cache, if it runs.
    pub(super) fn record(&mut self, command: &Command) {
        match command.runs() {
            Some(script) if !command.needs_cache() && !self.contains(script) => {
                if self.0.len() == TRUSTED_SCRIPTS {
                    self.0.clear();
                }
                self.0.push(script);
            }
            None if command.starts_with(&["SCRIPT", "FLUSH"]) => self.0.clear(),
            _ => {}
        }
    }
}
