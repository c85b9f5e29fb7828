//! Holds today's analyzer against the released one: under the first set of checks, what compiled must compile.

mod build;

use std::collections::BTreeSet;
use std::fmt;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use redis_script_analyzer::contract::{Entry, Form, Signature};
use redis_script_analyzer::{Check, Diagnostic, Level, check_text};
use serde_json::json;

use crate::cases::{self, parse_options};
use crate::corpus::Sample;
use crate::fuzz::program;

/// The release that reports the first set.
pub const COMMIT: &str = "747eb43";

/// A script to check with both analyzers.
pub struct Trial {
    root: PathBuf,
    name: String,
    text: String,
    signature: Signature,
    /// Each is the words of one run.
    options: Vec<String>,
}

impl Trial {
    fn new(name: String, text: String, own_options: &str) -> Self {
        let words = own_options.split_whitespace().filter(|word| !word.starts_with("checks="));
        // Options can turn any warning into an error.
        let by_name: Vec<_> =
            Check::ALL.iter().map(|check| format!("deny={}", check.name())).collect();
        let options = vec![
            words.collect::<Vec<_>>().join(" "),
            "deny=warnings redis=6.2".to_owned(),
            format!("{} redis=7.0", by_name.join(" ")),
            "cluster redis=7.4".to_owned(),
        ];
        Self { root: PathBuf::new(), name, text, signature: Signature::default(), options }
    }

    /// The scripts of `tests/checks/cases`, but for those whose syntax the release refuses.
    pub fn cases() -> Vec<Self> {
        cases::all()
            .into_iter()
            .filter(|case| {
                !["name=", "NAME=", "= {err"].iter().any(|mark| case.text.contains(mark))
            })
            .map(|case| Self::new(case.file, case.text, &case.options))
            .collect()
    }

    /// The scripts under a folder.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let trial = |Sample { root, name, signature, .. }| {
            let text = std::fs::read_to_string(root.join(&name)).ok()?;
            Some(Self { root, signature, ..Self::new(name, text, "") })
        };
        Sample::all_in(folder).into_iter().filter_map(trial).collect()
    }

    /// The fuzzer's program for `seed`.
    pub fn random(seed: u64) -> Self {
        let text = program::generate(&mut Rng::with_seed(seed));
        let mut trial = Self::new(format!("seed-{seed}.lua"), text, "deny=warnings");
        trial.options.truncate(1);
        trial
    }

    fn as_json(&self) -> serde_json::Value {
        let table = |entries: &[Entry]| -> Vec<_> {
            entries.iter().map(|entry| json!([entry.name, entry.form == Form::List])).collect()
        };
        let entries =
            self.signature.entries.as_ref().map(|both| [table(&both.keys), table(&both.argv)]);
        json!([self.root, self.name, self.text, entries, self.options])
    }

    fn errors_today(&self, options: &str) -> BTreeSet<String> {
        let report = check_text(
            &self.root,
            &self.name,
            &self.text,
            &self.signature,
            &parse_options(options),
        );
        let describe = |(_, error): &(Level, Diagnostic)| {
            let (file, line, column) = report.source.position(error.span().unwrap_or_default());
            format!("{} at {file}:{line}:{column}", error.check.map_or("unnamed", Check::name))
        };
        report.findings.iter().filter(|(level, _)| *level == Level::Deny).map(describe).collect()
    }
}

/// A script whose errors are not the released ones.
pub struct Difference<'a> {
    trial: &'a Trial,
    options: &'a str,
    /// The errors that only today's analyzer reports. Each may break a user's build.
    pub added: Vec<String>,
    /// The errors that only the released one reports. Each must have been false.
    pub removed: Vec<String>,
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { trial, options, added, removed } = self;
        let path = trial.root.join(&trial.name);
        write!(f, "{} with `{options}`: added {added:?}, removed {removed:?}", path.display())?;
        if trial.root.as_os_str().is_empty() { write!(f, "\n{}", trial.text) } else { Ok(()) }
    }
}

/// Two parsers may stop at different places of a text that both refuse.
fn without_syntax_places(errors: BTreeSet<String>) -> BTreeSet<String> {
    let shorten =
        |error: String| if error.starts_with("syntax at ") { "syntax".to_owned() } else { error };
    errors.into_iter().map(shorten).collect()
}

/// The gravest difference of each script that has one. `None` when the history lacks [`COMMIT`].
pub fn differences(trials: &[Trial]) -> Option<Vec<Difference<'_>>> {
    let mut input = tempfile::tempfile().expect("a temporary file");
    for trial in trials {
        writeln!(input, "{}", trial.as_json()).expect("room in a temporary file");
    }
    input.rewind().expect("a file");
    let output = Command::new(build::driver()?).stdin(input).output().expect("the driver runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let answers = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    let mut differences = Vec::new();
    for (trial, answer) in trials.iter().zip(answers) {
        let answer: Vec<BTreeSet<String>> = answer.expect("the driver prints JSON");
        let differing = trial.options.iter().zip(answer).filter_map(|(options, released)| {
            let [today, released] =
                [trial.errors_today(options), released].map(without_syntax_places);
            let [added, removed] = [&today - &released, &released - &today].map(Vec::from_iter);
            (today != released).then_some(Difference { trial, options, added, removed })
        });
        differences.extend(differing.min_by_key(|difference| difference.added.is_empty()));
    }
    Some(differences)
}
