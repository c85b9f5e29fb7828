//! Reads one line of the header from left to right.

use super::{Line, RustType};
use crate::lex::literal;
use crate::options::allowed_names;
use crate::{Diagnostic, Span};

#[derive(Clone, Copy)]
pub(super) struct LineReader<'a> {
    /// What is still to be read.
    pub(super) rest: &'a str,
    /// Where the line ends in the source.
    end: usize,
    /// A template's hole may be `<self.field>`.
    pub(super) is_in_method: bool,
}

impl<'a> LineReader<'a> {
    pub(super) fn new(line: &Line<'a>) -> Self {
        Self { rest: line.text, end: line.span.end, is_in_method: false }
    }

    pub(super) fn offset(self) -> usize {
        self.end - self.rest.len()
    }

    pub(super) fn since(self, start: usize) -> Span {
        Span::new(start, self.offset())
    }

    pub(super) fn advance(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }

    pub(super) fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start();
    }

    /// Takes `text` if it comes next, after any blanks.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.rest.trim_start().strip_prefix(text).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    /// Takes a name that Rust can use.
    pub(super) fn name(&mut self) -> Option<&'a str> {
        self.skip_blanks();
        let starts = self.rest.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c));
        starts.then(|| self.take_while(unicode_ident::is_xid_continue))
    }

    /// Takes a type, which ends at `--`, the line's end, or a `>` that it did not open.
    pub(super) fn rust_type(&mut self) -> Result<RustType, Diagnostic> {
        self.skip_blanks();
        let before_description = self.rest.split("--").next().unwrap_or_default();
        let mut depth = 0;
        let end = before_description.find(|c| {
            depth += i32::from(c == '<') - i32::from(c == '>');
            depth < 0
        });
        let start = self.offset();
        let text = before_description[..end.unwrap_or(before_description.len())].trim_end();
        if text.is_empty() {
            return Err(self.error("expected a Rust type", "write one such as `u32` or `&str`"));
        }
        self.advance(text.len());
        RustType::parse(text).ok_or_else(|| {
            Diagnostic::syntax(self.since(start), format!("`{text}` is not a Rust type"))
                .help("put `--` before a description")
        })
    }

    /// Takes a Lua string, if a quote comes next.
    pub(super) fn string(&mut self, help: &str) -> Result<Option<Vec<u8>>, Diagnostic> {
        if !self.rest.starts_with(['"', '\'']) {
            return Ok(None);
        }
        let (length, bytes) =
            literal::string(self.rest, 0).map_err(|error| self.error(&error.title, help))?;
        self.advance(length);
        Ok(Some(bytes))
    }

    /// Takes `name>` or `name: Type>`, the rest of a hole.
    pub(super) fn hole(&mut self) -> Result<(&'a str, Option<RustType>), Diagnostic> {
        const HELP: &str =
            "write a hole as `<name>` or `<name: Type>`; quote text that holds a literal `<`";
        let name = self.name().ok_or_else(|| self.error("expected the hole's name", HELP))?;
        let ty = self.eat(":").then(|| self.rust_type()).transpose()?;
        if self.eat(">") { Ok((name, ty)) } else { Err(self.error("expected `>`", HELP)) }
    }

    /// Ends the line, which may have a `-- description` left.
    pub(super) fn description(mut self, help: &str) -> Result<String, Diagnostic> {
        if self.eat("--") || self.rest.trim().is_empty() {
            let text = self.rest.trim_start_matches('-').trim();
            Ok(if allowed_names(text).is_some() { "" } else { text }.to_owned())
        } else {
            Err(self.error("the annotation should have ended here", help))
        }
    }

    /// An error at the next word.
    pub(super) fn error(mut self, title: &str, help: &str) -> Diagnostic {
        self.skip_blanks();
        let start = self.offset();
        // `：` and `–` are hard to tell from `:` and `-`, so the message names them.
        let odd = self.rest.chars().next().filter(|c| !c.is_ascii() && !c.is_alphanumeric());
        self.take_while(|c| !c.is_whitespace());
        let error = Diagnostic::syntax(self.since(start), title).help(help);
        let Some(c) = odd else { return error };
        error.note(format!("`{c}` is U+{:04X}; annotations use ASCII punctuation", u32::from(c)))
    }
}
