//! What the scripts on a server did.

mod call;
mod history;
mod log;
mod reply;

use std::fmt;
use std::sync::Arc;

pub(crate) use call::{Call, Callee};
pub(crate) use history::History;

/// How many lines of a trace are printed when a test fails.
const END_LINES: usize = 60;

/// What each script did, in order, and the moves of the clock. [`Server::trace`](crate::Server::trace)
/// makes one.
///
/// It is for reading, and its wording may change:
///
/// ```text
/// unlock(lock = 'door', token = 'bob')
///     src/lock.rs:6: GET 'door' -> 'ann'
///     returned 0
/// the clock moves 1.5s
/// ```
#[derive(Clone)]
pub struct Trace {
    /// The lines of each event.
    events: Vec<Arc<str>>,
    /// How many earlier ones were dropped.
    forgotten: usize,
}

impl Trace {
    /// Its last lines under a heading, for a failure's message. An empty trace gives nothing.
    pub(crate) fn end(&self) -> String {
        let text = self.to_string();
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        match lines.len().checked_sub(END_LINES) {
            _ if lines.is_empty() => String::new(),
            Some(skipped @ 1..) => {
                format!("the end of the trace:\n...\n{}", lines[skipped..].concat())
            }
            _ => format!("the trace:\n{text}"),
        }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.forgotten > 0 {
            writeln!(f, "({} earlier calls and moves are forgotten)", self.forgotten)?;
        }
        self.events.iter().try_for_each(|lines| f.write_str(lines))
    }
}

/// As `Display`, so that `dbg!` can be read.
impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}
