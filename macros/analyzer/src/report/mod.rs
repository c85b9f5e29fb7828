//! Diagnostics as plain values, their levels, and their rendering.

mod allow;
mod check;
mod render;

use std::collections::HashSet;

pub(crate) use allow::{allow_comments, names as allowed_names};
pub use check::{Check, Level, Selector};

use crate::{Options, Span};

/// One finding.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The check that made it. A file that cannot be read, for one, has none.
    pub check: Option<Check>,
    /// What is wrong, in one line.
    pub title: String,
    /// The places to show, the main one first.
    labels: Vec<(Span, String)>,
    notes: Vec<String>,
    help: Option<String>,
    /// It proves nothing, so its check's own level does not make it an error.
    doubtful: bool,
}

impl Diagnostic {
    pub(crate) fn new(check: Check, title: impl Into<String>) -> Self {
        Self { check: Some(check), ..Self::unnamed(title) }
    }

    pub(crate) fn unnamed(title: impl Into<String>) -> Self {
        Self {
            check: None,
            title: title.into(),
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            doubtful: false,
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

    pub(crate) fn doubtful(mut self) -> Self {
        self.doubtful = true;
        self
    }

    pub(crate) fn doubtful_if(self, is_doubtful: bool) -> Self {
        if is_doubtful { self.doubtful() } else { self }
    }

    /// The main place.
    #[must_use]
    pub fn span(&self) -> Option<Span> {
        self.labels.first().map(|&(span, _)| span)
    }
}

/// Gives each finding its level, drops the allowed and the repeated ones, and sorts the rest.
pub(crate) fn apply_levels(
    mut found: Vec<Diagnostic>,
    allowed: &allow::Allowed,
    options: &Options,
) -> Vec<(Level, Diagnostic)> {
    // Of two visits that found the same thing, the surer one counts.
    found.sort_by_key(|finding| finding.doubtful);
    let mut seen = HashSet::new();
    found.retain(|finding| seen.insert((finding.check, finding.span(), finding.title.clone())));
    found.sort_by_key(|finding| finding.span().map(|span| span.start));
    let level = |finding: &Diagnostic| match finding.check {
        None if finding.doubtful => Level::Warn,
        None => Level::Deny,
        Some(check) if allowed.covers(check, finding.span()) => Level::Allow,
        Some(check) => check.level(options, finding.doubtful),
    };
    let findings = found.into_iter().map(|finding| (level(&finding), finding));
    findings.filter(|&(level, _)| level != Level::Allow).collect()
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let (lower, limit) = (word.to_lowercase(), word.len().div_ceil(3).min(3));
    let near =
        candidates.into_iter().filter(|candidate| candidate.len().abs_diff(word.len()) <= limit);
    let scored =
        near.map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate));
    scored
        .min()
        .filter(|&(distance, _)| distance <= limit && distance < word.len())
        .map(|(_, candidate)| candidate)
}

/// `1 key`, `2 keys`, `no keys`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    match number {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}s"),
    }
}
