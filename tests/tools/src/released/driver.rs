//! Built against a released analyzer, and no module of this package. It reads a script a line, as JSON, and prints
//! the text that is sent and the errors under each list of options. The feature `second` is for the second release.

use std::path::Path;

use redis_script_analyzer::contract::{Entry, Form, PerTable, Signature};
use redis_script_analyzer::{Check, Diagnostic, Level, Options, Report, Selector, check_text};

/// Each entry's name, and whether it is a list.
type Entries = Vec<(String, bool)>;
type Job = (String, String, String, Option<(Entries, Entries)>, Vec<String>);

fn main() {
    for line in std::io::stdin().lines() {
        let (root, name, text, entries, runs): Job = serde_json::from_str(&line.unwrap()).unwrap();
        let entries = entries.map(|(keys, argv)| PerTable { keys: table(keys), argv: table(argv) });
        let signature = Signature { entries, ..Signature::default() };
        let run = |words: &String| check(Path::new(&root), &name, &text, &signature, &parse(words));
        let reports: Vec<_> = runs.iter().map(run).collect();
        let errors: Vec<_> = reports.iter().map(errors).collect();
        // For a file, this is also what `Source::sent` of the second release returns.
        println!("{}", serde_json::json!([reports[0].source.text, errors]));
    }
}

fn check(root: &Path, name: &str, text: &str, signature: &Signature, options: &Options) -> Report {
    #[cfg(feature = "second")]
    {
        let loaded = redis_script_analyzer::Loader::new(root).bytes(name, text.as_bytes());
        if redis_script_analyzer::is_library(&loaded.source) {
            return redis_script_analyzer::check_library(loaded, &[], options);
        }
    }
    check_text(root, name, text, signature, options)
}

fn errors(report: &Report) -> Vec<(&str, String)> {
    let describe = |(_, error): &(Level, Diagnostic)| {
        let (file, line, _) = report.source.position(error.span().unwrap_or_default());
        (error.check.map_or("unnamed", Check::name), format!("{file}:{line}"))
    };
    report.findings.iter().filter(|(level, _)| *level == Level::Deny).map(describe).collect()
}

fn table(entries: Entries) -> Vec<Entry> {
    let entry = |(name, is_list)| {
        let form = if is_list { Form::List } else { Form::One };
        Entry { name, form, ty: None, span: None, description: String::new() }
    };
    entries.into_iter().map(entry).collect()
}

/// As the released macro does, it ignores the name of a check that it lacks.
fn parse(words: &str) -> Options {
    let mut options = Options::default();
    for word in words.split_whitespace() {
        let (name, value) = word.split_once('=').unwrap_or((word, ""));
        let selector = Selector::parse(value, Level::Deny).ok();
        let mut set = |level| options.levels.extend(selector.map(|selector| (selector, level)));
        match name {
            "allow" => set(Level::Allow),
            "warn" => set(Level::Warn),
            "deny" => set(Level::Deny),
            "cluster" => options.cluster = true,
            "redis" => options.redis = value.parse().ok(),
            "numkeys" => options.numkeys = value.parse().ok(),
            #[cfg(feature = "second")]
            "checks" => options.checks = value.parse().unwrap(),
            _ => {}
        }
    }
    options
}
