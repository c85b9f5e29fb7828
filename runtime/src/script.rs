//! What the macro records about a script.

/// One declared script. Generated code builds it as a `static`.
#[derive(Debug)]
pub struct Script {
    /// The function's name.
    pub name: &'static str,
    /// The path as the declaration spells it or, for inline Lua, the Rust file.
    pub path: &'static str,
    /// The text that is sent.
    pub source: &'static str,
    /// The SHA-1 of `source`, in hex.
    pub sha1: &'static str,
    /// Where each stretch of `source` came from. Empty when it is all from `path`.
    pub line_runs: &'static [LineRun],
    /// The declared `KEYS`.
    pub keys: Labels,
    /// The declared `ARGV`.
    pub args: Labels,
    /// The shebang says `no-writes`.
    pub read_only: bool,
    /// The `cluster` option.
    pub one_slot: bool,
    /// The file on disk is `source`, so `redis-cli --eval` can run it.
    pub self_contained: bool,
}

/// The entries of `KEYS` or `ARGV`, as error messages call them.
#[derive(Debug)]
pub struct Labels {
    /// A label per entry; a list's is last.
    pub labels: &'static [&'static str],
    /// The script passes the whole list to `unpack`.
    pub unpacked: bool,
}

/// Line `start` of the sent text is line `line` of `file`, and so on until the next run.
#[derive(Debug)]
pub struct LineRun {
    /// A line of the sent text.
    pub start: u32,
    /// The file that it came from.
    pub file: &'static str,
    /// Its line in that file.
    pub line: u32,
}

impl Script {
    /// The file and line behind a line number that the server reports.
    pub(crate) fn locate(&self, line: u32) -> (&'static str, u32) {
        match self.line_runs.iter().rfind(|run| run.start <= line) {
            Some(run) => (run.file, run.line.saturating_add(line - run.start)),
            None => (self.path, line),
        }
    }

    /// What an error calls the key at `position`, counted from 0.
    pub(crate) fn key_name(&self, position: usize) -> String {
        format!("KEYS[{}] {}", position + 1, self.keys.label(position))
    }
}

impl Labels {
    /// The label of the value at `position`, counted from 0.
    pub(crate) fn label(&self, position: usize) -> &'static str {
        let label = self.labels.get(position).or(self.labels.last());
        label.copied().unwrap_or_default()
    }
}
