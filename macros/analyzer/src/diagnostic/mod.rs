//! A finding as a plain value. Any stage makes them; `report` gives them levels and text.

mod check;
mod wording;

pub use check::{Check, CheckSet, Level};
pub(crate) use wording::{closest, count};

use crate::Span;

/// One finding.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The check that made it. A file that cannot be read, for one, has none.
    pub check: Option<Check>,
    /// The first set of checks that reports it.
    pub set: CheckSet,
    /// What is wrong, in one line.
    pub title: String,
    /// The places to show, the main one first.
    pub labels: Vec<(Span, String)>,
    /// What else the reader should know.
    pub notes: Vec<String>,
    /// What to do about it, in words.
    pub help: Option<String>,
    /// What to do about it, where a program can.
    pub fix: Option<Box<Fix>>,
    /// Without a proof it only warns, unless the user raises it.
    pub(crate) is_proven: bool,
}

/// An edit that mends a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// The text to take out. It is empty for an insertion.
    pub span: Span,
    /// The text to put there.
    pub replacement: String,
}

impl Fix {
    pub(crate) fn new(span: Span, replacement: impl Into<String>) -> Self {
        Self { span, replacement: replacement.into() }
    }

    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::new(Span::new(at, at), text)
    }
}

impl Diagnostic {
    pub(crate) fn new(check: Check, title: impl Into<String>) -> Self {
        Self { check: Some(check), set: check.set(), ..Self::unnamed(title) }
    }

    /// Text that Lua, or the header's grammar, does not accept.
    pub(crate) fn syntax(at: Span, title: impl Into<String>) -> Self {
        Self::new(Check::Syntax, title).at(at, "")
    }

    /// A mistake that belongs to no check, and so cannot be allowed.
    pub fn unnamed(title: impl Into<String>) -> Self {
        Self {
            check: None,
            set: CheckSet::First,
            title: title.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
            is_proven: true,
        }
    }

    /// Adds a place, if there is one. What a Rust signature declares has none.
    pub(crate) fn at(mut self, span: impl Into<Option<Span>>, label: impl Into<String>) -> Self {
        self.labels.extend(span.into().map(|span| (span, label.into())));
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn fix(self, span: Span, replacement: impl Into<String>) -> Self {
        self.with_fix(Some(Fix::new(span, replacement)))
    }

    pub(crate) fn with_fix(mut self, fix: Option<Fix>) -> Self {
        self.fix = fix.map(Box::new);
        self
    }

    /// For a finding that its check did not make before `set`.
    pub(crate) fn in_set(mut self, set: CheckSet) -> Self {
        self.set = self.set.max(set);
        self
    }

    /// For code that is probably wrong, found by a check whose other findings are proofs.
    pub(crate) fn unproven(self) -> Self {
        self.unproven_if(true)
    }

    pub(crate) fn unproven_if(mut self, is_unproven: bool) -> Self {
        self.is_proven &= !is_unproven;
        self
    }

    /// For a finding that rests on a fact which is only probable. All of those are in the third set.
    pub(crate) fn probable(self) -> Self {
        self.probable_if(true)
    }

    pub(crate) fn probable_if(self, is_probable: bool) -> Self {
        if is_probable { self.unproven().in_set(CheckSet::Third) } else { self }
    }

    /// The main place.
    #[must_use]
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|&(span, _)| span)
    }
}
