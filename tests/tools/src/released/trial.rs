//! The scripts to compare, and the options to check each with.

use std::fmt;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use redis_script_analyzer::contract::{Entry, Form, Signature};
use redis_script_analyzer::{Check, CheckSet, Diagnostic, Level, Report};
use serde_json::json;

use super::{Errors, RELEASES};
use crate::cases::{self, Case, parse_options};
use crate::corpus::{self, Sample};
use crate::fuzz::program;

/// A script or a library to check with today's analyzer and the released ones.
pub struct Trial {
    /// What a failure prints.
    label: String,
    root: PathBuf,
    name: String,
    text: String,
    signature: Signature,
    pub(super) runs: Vec<Run>,
    /// A release was wrong about it, so it may lose errors, and its text may change.
    pub(super) is_corrected: bool,
}

/// One check of a trial.
pub(super) struct Run {
    pub(super) set: CheckSet,
    /// The options that are no levels, such as `cluster`.
    target: String,
    pub(super) levels: Levels,
}

/// A release's errors under these three tell what builds under any other levels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Levels {
    Default,
    DenyWarnings,
    DenyEachByName,
}

impl Run {
    fn words(&self) -> String {
        let levels = match self.levels {
            Levels::Default => String::new(),
            Levels::DenyWarnings => "deny=warnings".to_owned(),
            Levels::DenyEachByName => {
                Check::ALL.iter().flat_map(|check| [" deny=", check.name()]).collect()
            }
        };
        format!("checks={} {} {levels}", self.set as u8, self.target)
    }
}

impl Trial {
    fn new(label: String, text: String, options: &[(&str, Levels)]) -> Self {
        let runs = RELEASES.iter().flat_map(|&super::Release { set, .. }| {
            options.iter().map(move |&(target, levels)| Run { set, target: target.into(), levels })
        });
        Self {
            label,
            root: PathBuf::new(),
            name: "test.lua".to_owned(),
            text,
            signature: Signature::default(),
            runs: runs.collect(),
            is_corrected: false,
        }
    }

    /// The scripts and libraries of `tests/checks/cases`.
    pub fn cases() -> Vec<Self> {
        let trial = |case: Case| {
            let is_target = |word: &&str| {
                ["cluster", "redis=", "numkeys="].iter().any(|start| word.starts_with(start))
            };
            let own =
                case.options.split_whitespace().filter(is_target).collect::<Vec<_>>().join(" ");
            let trial = Self::new(format!("{case}\n{}", case.text), case.text, &all_options(&own));
            Self { is_corrected: case.file == "corrected.lua", ..trial }
        };
        // To a release a name is nil, which is a wrong result and no promise.
        cases::all().into_iter().filter(|case| case.file != "name.lua").map(trial).collect()
    }

    /// The scripts and libraries under a folder.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let trial = |Sample { root, name, signature, .. }| {
            let path = root.join(&name);
            let text = std::fs::read_to_string(&path).ok()?;
            let trial = Self::new(path.display().to_string(), text, &all_options(""));
            Some(Self { root, name, signature, ..trial })
        };
        Sample::all_in(folder).into_iter().filter_map(trial).collect()
    }

    /// The fuzzer's program for `seed`.
    pub fn random(seed: u64) -> Self {
        let text = program::generate(&mut Rng::with_seed(seed));
        let options = [("", Levels::Default), ("", Levels::DenyEachByName)];
        Self::new(format!("seed {seed}\n{text}"), text, &options)
    }

    /// The driver's input, with the runs up to `set`.
    pub(super) fn as_json(&self, set: CheckSet) -> serde_json::Value {
        let table = |entries: &[Entry]| -> Vec<_> {
            entries.iter().map(|entry| json!([entry.name, entry.form == Form::List])).collect()
        };
        let entries =
            self.signature.entries.as_ref().map(|both| [table(&both.keys), table(&both.argv)]);
        let runs: Vec<_> = self.runs.iter().filter(|run| run.set <= set).map(Run::words).collect();
        json!([self.root, self.name, self.text, entries, runs])
    }

    /// What the driver prints, but from today's analyzer and for every run.
    pub(super) fn today(&self) -> super::Outcome {
        let check = |run: &Run| {
            let options = parse_options(&run.words());
            corpus::check(&self.root, &self.name, &self.text, &self.signature, &options)
        };
        let reports: Vec<_> = self.runs.iter().map(check).collect();
        let Report { source, sent, .. } = &reports[0];
        let text = if sent.suffix.is_some() { &source.text } else { sent.text() };
        (text.to_owned(), reports.iter().map(errors).collect())
    }
}

/// `own` is what the script was written for. The oldest server and a new one draw the findings that it does not.
fn all_options(own: &str) -> [(&str, Levels); 5] {
    [
        (own, Levels::Default),
        (own, Levels::DenyEachByName),
        ("cluster redis=6.2", Levels::Default),
        ("cluster redis=6.2", Levels::DenyEachByName),
        ("redis=8.4", Levels::DenyWarnings),
    ]
}

fn errors(report: &Report) -> Errors {
    let describe = |(_, error): &(Level, Diagnostic)| {
        let (file, line, _) = report.source.position(error.span().unwrap_or_default());
        (error.check.map_or("unnamed", Check::name).to_owned(), format!("{file}:{line}"))
    };
    report.findings.iter().filter(|(level, _)| *level == Level::Deny).map(describe).collect()
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.label)
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`checks={} {}` and {:?}", self.set as u8, self.target, self.levels)
    }
}
