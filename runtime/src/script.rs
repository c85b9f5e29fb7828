//! What the macro records about a script.

use std::ops::RangeInclusive;

/// One declared script, or one function of a library. Generated code builds it as a `static`.
#[derive(Debug)]
pub struct Script {
    /// The function's name.
    pub name: &'static str,
    /// The path as the declaration spells it or, for inline Lua, the Rust file.
    pub path: &'static str,
    /// Where each stretch of the sent text came from. Empty when it is all from `path`.
    pub line_runs: &'static [LineRun],
    /// The declared `KEYS`.
    pub keys: Labels,
    /// The declared `ARGV`.
    pub args: Labels,
    /// Where it calls `error` or `assert`.
    pub raises: &'static [Raise],
    /// It has the flag `no-writes`.
    pub read_only: bool,
    /// The `cluster` option.
    pub one_slot: bool,
    /// What the server runs.
    pub code: Code,
}

/// The two kinds of Lua that can be called.
#[derive(Debug)]
pub enum Code {
    /// A script, for `EVALSHA` and `EVAL`.
    Text(ScriptText),
    /// A library's function, for `FCALL`.
    Function(Function),
}

/// How a script is sent.
#[derive(Debug)]
pub struct ScriptText {
    /// Its `SOURCE` and `SHA1`.
    pub lua: Lua,
    /// With the feature `fred-10`, what that client sends instead. A script at Lua's limits has none.
    pub boxed: Option<Lua>,
    /// With the option `once`, the SHA-1 of the script inside the wrapper.
    pub body_sha1: Option<&'static str>,
    /// The file on disk is the sent text, so `redis-cli --eval` can run it.
    pub self_contained: bool,
}

/// A text for the server's script cache.
#[derive(Debug)]
pub struct Lua {
    /// The text.
    pub source: &'static str,
    /// Its SHA-1, in hex.
    pub sha1: &'static str,
}

/// How a library's function is called.
#[derive(Debug)]
pub struct Function {
    /// Its library.
    pub library: &'static LibraryText,
    /// Its name on the server.
    pub name: &'static str,
    /// Its code has a string that could become the server's `Function not found`.
    pub quotes_not_found: bool,
}

/// One version of a library.
#[derive(Debug)]
pub struct LibraryText {
    /// The Rust module that declares it.
    pub module: &'static str,
    /// The name in its file.
    pub own_name: &'static str,
    /// Its name on the server.
    pub loaded_name: &'static str,
    /// What its names end in there. With `fixed_names` there is none.
    pub suffix: Option<&'static str>,
    /// The text that is loaded.
    pub source: &'static str,
}

/// A call of `error` or `assert`.
#[derive(Debug)]
pub struct Raise {
    /// The file, as errors name it.
    pub file: &'static str,
    /// Its lines in that file.
    pub lines: RangeInclusive<u32>,
    /// What its text always starts with, which may be nothing.
    pub start: &'static str,
    /// How its text arrives.
    pub form: RaisedForm,
}

/// How the text of a raised error arrives.
#[derive(Clone, Copy, Debug)]
pub enum RaisedForm {
    /// After a Lua position.
    Positioned,
    /// After a position, or bare, as from `error(text, 0)`.
    WithLevel,
    /// After a position, or like a returned error, as from `error({err = text})`.
    MaybeTable,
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
    /// What a command names it by: its hash, or its name as a function.
    #[inline]
    pub(crate) fn handle(&self) -> &'static str {
        match &self.code {
            Code::Text(text) => text.lua.sha1,
            Code::Function(function) => function.name,
        }
    }

    #[inline]
    pub(crate) fn text(&self) -> Option<&ScriptText> {
        if let Code::Text(text) = &self.code { Some(text) } else { None }
    }

    #[inline]
    pub(crate) fn function(&self) -> Option<&Function> {
        if let Code::Function(function) = &self.code { Some(function) } else { None }
    }

    /// The file and line behind a line number that the server reports.
    pub(crate) fn locate(&self, line: u32) -> (&'static str, u32) {
        match self.line_runs.iter().rfind(|run| run.start <= line) {
            Some(run) => (run.file, run.line.saturating_add(line - run.start)),
            None => (self.path, line),
        }
    }

    /// The calls of `error` and `assert` on a line that the server reports.
    pub(crate) fn raises_at(&self, line: u32) -> impl Iterator<Item = &Raise> {
        let (file, line) = self.locate(line);
        self.raises.iter().filter(move |raise| raise.file == file && raise.lines.contains(&line))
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
