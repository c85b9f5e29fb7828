//! Holds today's analyzer to what the releases promised:
//!
//! - What built under a set of checks, with any levels, still builds, and sends the same text.
//! - An error at the default levels, or under `cluster`, stays an error of its set, unless it was false.
//!
//! So a warning may go away, or move to a later set. Errors are compared by check and line, because a comment can
//! allow one statement.

mod build;
mod trial;

use std::collections::BTreeSet;
use std::fmt;
use std::io::{Seek, Write};
use std::mem::discriminant;
use std::process::Command;

use redis_script_analyzer::CheckSet;

use trial::Levels;
pub use trial::Trial;

#[derive(Clone, Copy)]
struct Release {
    commit: &'static str,
    /// The newest set that it reports.
    set: CheckSet,
}

const RELEASES: [Release; 2] = [
    Release { commit: "747eb43", set: CheckSet::First },
    Release { commit: "c0783e5", set: CheckSet::Second },
];

/// Each error's check, and its `file:line`.
type Errors = BTreeSet<(String, String)>;

/// The text that is sent, and the errors of each run. For a library, the text is the one that its suffix hashes.
type Outcome = (String, Vec<Errors>);

/// This copy of the project lacks a release's commit.
#[derive(Debug)]
pub struct MissingHistory(&'static str);

impl fmt::Display for MissingHistory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "git cannot find commit {}; in a shallow clone, run `git fetch --unshallow`",
            self.0
        )
    }
}

/// How today's analyzer departs from a release.
#[derive(Debug, PartialEq, Eq)]
pub enum Change {
    /// Only today's reports these, so a build breaks.
    NewErrors(Errors),
    /// Only the release reports these, so a mistake goes unnoticed, unless they were false.
    LostErrors(Errors),
    /// Another text is sent.
    Text,
}

/// A trial's change, against one release.
pub struct Difference<'a> {
    trial: &'a Trial,
    commit: &'static str,
    /// The index of the first run that shows it.
    run: usize,
    /// What changed.
    pub change: Change,
}

impl Difference<'_> {
    /// Whether it mends a mistake of the release that `corrected.lua` records. A new error never does.
    pub fn is_correction(&self) -> bool {
        self.trial.is_corrected && !matches!(self.change, Change::NewErrors(_))
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { trial, commit, run, change } = self;
        write!(f, "{change:?} since {commit}, with {}, in {trial}", trial.runs[*run])
    }
}

/// For each trial, the first difference of each kind.
///
/// # Errors
/// When a release cannot be built for lack of its commit.
pub fn differences(trials: &[Trial]) -> Result<Vec<Difference<'_>>, MissingHistory> {
    let released = RELEASES.map(|release| outcomes(release, trials));
    let released = released.into_iter().collect::<Result<Vec<_>, _>>()?;
    let mut differences = Vec::new();
    for (index, trial) in trials.iter().enumerate() {
        let (text, errors) = trial.today();
        let mut found: Vec<Difference<'_>> = Vec::new();
        for (Release { commit, .. }, outcomes) in RELEASES.into_iter().zip(&released).rev() {
            let (old_text, old_errors) = &outcomes[index];
            // Libraries and error cases are syntax errors to the first release.
            if is_refused(&old_errors[0]) && commit != RELEASES[RELEASES.len() - 1].commit {
                continue;
            }
            let runs = old_errors.iter().zip(&errors).zip(&trial.runs).enumerate();
            let changes = runs.flat_map(|(index, ((old, new), run))| {
                changes(old, new, run.levels).into_iter().map(move |change| (index, change))
            });
            let has_new_text = *old_text != text && !is_refused(&old_errors[0]);
            for (run, change) in changes.chain(has_new_text.then_some((0, Change::Text))) {
                if found.iter().all(|it| discriminant(&it.change) != discriminant(&change)) {
                    found.push(Difference { trial, commit, run, change });
                }
            }
        }
        differences.extend(found);
    }
    Ok(differences)
}

/// Whether there is an error that no level can allow.
fn is_refused(errors: &Errors) -> bool {
    errors.iter().any(|(check, _)| check == "syntax" || check == "unnamed")
}

fn changes(released: &Errors, today: &Errors, levels: Levels) -> Vec<Change> {
    // It never built, and two parsers may stop at different places.
    if is_refused(released) && is_refused(today) {
        return Vec::new();
    }
    let (new, lost) = (today - released, released - today);
    let breaks = !new.is_empty() && !is_refused(released);
    // Under other levels, some of these errors are warnings, which may go.
    let loses = !lost.is_empty() && levels == Levels::Default;
    let changes = [(breaks, Change::NewErrors(new)), (loses, Change::LostErrors(lost))];
    changes.into_iter().filter_map(|(counts, change)| counts.then_some(change)).collect()
}

fn outcomes(release: Release, trials: &[Trial]) -> Result<Vec<Outcome>, MissingHistory> {
    let mut input = tempfile::tempfile().expect("a temporary file");
    for trial in trials {
        writeln!(input, "{}", trial.as_json(release.set)).expect("room in a temporary file");
    }
    input.rewind().expect("a file");
    let output =
        Command::new(build::driver(release)?).stdin(input).output().expect("the driver runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let answers = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    Ok(answers.map(|answer| answer.expect("the driver prints JSON")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn errors(list: &[(&str, u32)]) -> Errors {
        list.iter().map(|&(check, line)| (check.to_owned(), format!("a.lua:{line}"))).collect()
    }

    #[test]
    fn a_warning_may_go_but_no_error_may_come_or_go() {
        let (none, one) = (errors(&[]), errors(&[("types", 1)]));
        assert_eq!(changes(&one, &none, Levels::DenyEachByName), []);
        assert_eq!(changes(&one, &none, Levels::Default), [Change::LostErrors(one.clone())]);
        assert_eq!(changes(&none, &one, Levels::DenyWarnings), [Change::NewErrors(one.clone())]);
        let moved = errors(&[("types", 2)]);
        assert_eq!(changes(&one, &moved, Levels::DenyWarnings), [Change::NewErrors(moved)]);
    }

    #[test]
    fn what_never_built_must_only_stay_refused() {
        let (old, new) = (errors(&[("syntax", 1)]), errors(&[("syntax", 2), ("global", 3)]));
        assert_eq!(changes(&old, &new, Levels::Default), []);
        assert_eq!(changes(&old, &errors(&[]), Levels::Default), [Change::LostErrors(old)]);
    }
}
