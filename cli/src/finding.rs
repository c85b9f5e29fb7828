//! Findings, placed in the files that the user sees.

use std::cmp::Reverse;
use std::collections::HashSet;

use redis_script_analyzer::project::{Place, shown};
use redis_script_analyzer::{Diagnostic, Level, Location, Source, canonical};

/// An error or a warning.
pub(crate) struct Finding {
    pub(crate) level: Level,
    pub(crate) place: Place,
    pub(crate) diagnostic: Diagnostic,
}

impl Finding {
    /// A finding about a Rust file, a manifest or a whole file. It has no excerpt.
    pub(crate) fn outside_lua(level: Level, place: Place, message: impl Into<String>) -> Self {
        Self { level, place, diagnostic: Diagnostic::unnamed(message) }
    }

    /// The message with its excerpts, in colour.
    pub(crate) fn render(&self, source: &Source) -> String {
        let (line, column) = self.place.start;
        let at = Location { file: shown(&self.place.path), line, column };
        self.diagnostic.render_in_colour(self.level, source, &at)
    }

    /// The message without excerpts, for a program that shows the place itself.
    pub(crate) fn text(&self) -> String {
        let Diagnostic { title, labels, notes, help, .. } = &self.diagnostic;
        let label = labels.iter().take(1).map(|(_, it)| it.clone()).filter(|it| !it.is_empty());
        let notes = notes.iter().map(|note| format!("note: {note}"));
        let help = help.iter().map(|help| format!("help: {help}"));
        let lines = [title.clone()].into_iter().chain(label).chain(notes).chain(help);
        lines.collect::<Vec<_>>().join("\n")
    }
}

/// Gives each file of a script its canonical path, and the name that the user is shown.
pub(crate) fn name_files(source: &mut Source) {
    for file in &mut source.files {
        file.path = canonical(&file.path);
        file.name = shown(&file.path);
    }
}

/// Sorts findings by their place. One that several scripts share is kept once, at its highest level.
pub(crate) fn once_each<T>(mut findings: Vec<(&Finding, T)>) -> Vec<(&Finding, T)> {
    findings.sort_by_key(|&(it, _)| (&it.place.path, it.place.start, Reverse(it.level)));
    let mut seen = HashSet::new();
    findings.retain(|&(it, _)| seen.insert((&it.place, it.diagnostic.check, &it.diagnostic.title)));
    findings
}
