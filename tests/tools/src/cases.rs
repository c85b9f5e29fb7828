//! Reads `tests/checks/cases`, which has a file for each check: its wrong scripts, then its sound look-alikes.
//!
//! ```text
//! === what the script shows | redis=7.2 cluster
//! return redis.call('GETT', KEYS[1]) --! unknown_command
//! ```
//!
//! The options after `|` are those of [`parse_options`], and the set of checks is the newest unless they name one.
//! `--! name` marks each finding on its line, and `--^ name` one on the line above. A script without annotations gets
//! a default header, unless it is a library or has the comment `-- bare`.

use std::collections::BTreeSet;
use std::{fmt, fs};

use redis_script_analyzer::{Level, Options, Selector};

const DEFAULT_HEADER: &str = "-- allow(unused)\n-- KEYS[1] first\n-- KEYS[2] second\n-- ARGV[1] number: u32\n-- ARGV[2] text: &str\ndo end\n";

/// One script of a case file. It prints as its file, line and name.
pub struct Case {
    /// The file's name.
    pub file: String,
    /// The line of its `===`.
    pub line: usize,
    /// What it shows.
    pub name: String,
    /// The words after `|`, and the set of checks.
    pub options: String,
    /// The script, without its marks.
    pub text: String,
    /// The check of each finding, and its line in `text`.
    pub expected: BTreeSet<(usize, String)>,
}

impl Case {
    fn parse(file: &str, line: usize, part: &str) -> Self {
        let (title, body) = part.split_once('\n').unwrap();
        let (name, options) = title.split_once(" | ").unwrap_or((title, ""));
        let mut options = options.to_owned();
        if !options.contains("checks=") {
            options = format!("{options} checks={}", crate::newest_set() as u8);
        }
        let (mut text, mut expected) = (String::new(), BTreeSet::new());
        for (number, line) in (1..).zip(with_header(body).lines()) {
            let (code, names, number) = match (line.split_once("--! "), line.split_once("--^ ")) {
                (Some((code, names)), _) => (code, names, number),
                (_, Some((code, names))) => (code, names, number - 1),
                _ => (line, "", number),
            };
            expected.extend(names.split_whitespace().map(|name| (number, name.to_owned())));
            text = text + code + "\n";
        }
        Self { file: file.to_owned(), line, name: name.trim().to_owned(), options, text, expected }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.name)
    }
}

/// Every case, in a fixed order.
pub fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    let walk =
        walkdir::WalkDir::new(crate::workspace().join("tests/checks/cases")).sort_by_file_name();
    for file in walk.into_iter().flatten().filter(|file| file.file_type().is_file()) {
        let text = fs::read_to_string(file.path()).unwrap();
        let mut parts = text.split("===");
        let mut line = 1 + parts.next().map_or(0, |introduction| introduction.lines().count());
        for part in parts {
            cases.push(Case::parse(&file.file_name().to_string_lossy(), line, part));
            line += part.lines().count();
        }
    }
    cases
}

/// Adds the default header to a script that needs it, below any shebang and `RETURN` lines.
fn with_header(body: &str) -> String {
    let marks = ["-- KEYS[", "-- ARGV[", "-- KEYS.", "-- ARGV.", "-- bare", "name=", "NAME="];
    if marks.iter().any(|mark| body.contains(mark)) {
        return body.to_owned();
    }
    let has_top = body.starts_with("#!") || body.starts_with("-- RETURN");
    let top = body.split_inclusive('\n').take_while(|line| has_top && line.starts_with(['#', '-']));
    let (above, below) = body.split_at(top.map(str::len).sum());
    [above, DEFAULT_HEADER, below].concat()
}

/// Reads words: `cluster`, `once`, `fixed_names`, `redis=7.0`, `numkeys=2`, `checks=2`, `allow=name`, `warn=name` and `deny=name`.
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
            "fixed_names" => options.fixed_names = true,
            "once" => options.once = Some(std::time::Duration::from_secs(60)),
            "cluster" => options.cluster = true,
            "redis" => options.redis = Some(value.parse().unwrap()),
            "checks" => options.checks = value.parse().unwrap(),
            "numkeys" => options.numkeys = Some(value.parse().unwrap()),
            _ => panic!("no option {word}"),
        }
    }
    options
}
