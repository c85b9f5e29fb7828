//! Reads `tests/checks/cases/*.lua`. A line `=== options` starts a script, and `--! name` marks each
//! finding on its line (`--^ name` on the line above). A script without annotations gets a default header;
//! a library gets none.

use std::collections::BTreeSet;
use std::fs;

use redis_script_analyzer::{Level, Options, Selector};

const DEFAULT_HEADER: &str = "-- allow(unused)\n-- KEYS[1] first\n-- KEYS[2] second\n-- ARGV[1] number: u32\n-- ARGV[2] text: &str\ndo end\n";

/// One script of a case file.
pub struct Case {
    /// The file's name.
    pub file: String,
    /// The words after `===`.
    pub options: String,
    /// The script, without its marks.
    pub text: String,
    /// The line and the check of each finding.
    pub expected: BTreeSet<(usize, String)>,
}

/// Every case, in a fixed order.
pub fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    let walk =
        walkdir::WalkDir::new(crate::workspace().join("tests/checks/cases")).sort_by_file_name();
    for file in walk.into_iter().flatten().filter(|file| file.file_type().is_file()) {
        for part in fs::read_to_string(file.path()).unwrap().split("===").skip(1) {
            let (options, body) = part.split_once('\n').unwrap();
            let is_annotated = ["-- KEYS[", "-- ARGV[", "-- bare", "name=", "NAME="]
                .iter()
                .any(|mark| body.contains(mark));
            let (above, below) =
                body.split_at(if body.starts_with("#!") || body.starts_with("-- RETURN") {
                    first_code(body)
                } else {
                    0
                });
            let marked = [above, if is_annotated { "" } else { DEFAULT_HEADER }, below].concat();
            let (mut text, mut expected) = (String::new(), BTreeSet::new());
            for (number, line) in (1..).zip(marked.lines()) {
                let (code, names, number) = match (line.split_once("--! "), line.split_once("--^ "))
                {
                    (Some((code, names)), _) => (code, names, number),
                    (_, Some((code, names))) => (code, names, number - 1),
                    _ => (line, "", number),
                };
                expected.extend(names.split_whitespace().map(|name| (number, name.to_owned())));
                text = text + code + "\n";
            }
            cases.push(Case {
                file: file.file_name().to_string_lossy().into_owned(),
                options: options.to_owned(),
                text,
                expected,
            });
        }
    }
    cases
}

fn first_code(body: &str) -> usize {
    body.split_inclusive('\n').take_while(|line| line.starts_with(['#', '-'])).map(str::len).sum()
}

/// Reads words: `cluster`, `redis=7.0`, `numkeys=2`, `checks=2`, `allow=name`, `warn=name` and `deny=name`.
pub fn parse_options(words: &str) -> Options {
    let mut options = Options::default();
    for word in words.split_whitespace() {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        let mut set =
            |level| options.levels.push((Selector::parse(value, Level::Deny).unwrap(), level));
        match name {
            "allow" => set(Level::Allow),
            "warn" => set(Level::Warn),
            "deny" => set(Level::Deny),
            "cluster" => options.cluster = true,
            "redis" => options.redis = Some(value.parse().unwrap()),
            "checks" => options.checks = value.parse().unwrap(),
            "numkeys" => options.numkeys = Some(value.parse().unwrap()),
            _ => panic!("no option {word}"),
        }
    }
    options
}
