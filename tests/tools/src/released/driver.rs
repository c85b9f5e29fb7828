//! Built against the released analyzer, and no module of this package. It reads a script a line, as JSON, and
//! prints its errors under each set of options.

use std::path::Path;

use redis_script_analyzer::contract::{Entry, Form, PerTable, Signature};
use redis_script_analyzer::{Check, Level, Options, Selector, check_text};

/// Each entry's name, and whether it is a list.
type Entries = Vec<(String, bool)>;
type Job = (String, String, String, Option<(Entries, Entries)>, Vec<String>);

fn main() {
    for line in std::io::stdin().lines() {
        let (root, name, text, entries, options): Job = serde_json::from_str(&line.unwrap()).unwrap();
        let entries = entries.map(|(keys, argv)| PerTable { keys: table(keys), argv: table(argv) });
        let signature = Signature { entries, ..Signature::default() };
        let errors = |words: &String| {
            let report = check_text(Path::new(&root), &name, &text, &signature, &parse(words));
            let errors = report.findings.iter().filter(|(level, _)| *level == Level::Deny);
            let describe = |(_, error): &(Level, redis_script_analyzer::Diagnostic)| {
                let (file, line, column) = report.source.position(error.span().unwrap_or_default());
                format!("{} at {file}:{line}:{column}", error.check.map_or("unnamed", Check::name))
            };
            errors.map(describe).collect::<Vec<_>>()
        };
        println!("{}", serde_json::json!(options.iter().map(errors).collect::<Vec<_>>()));
    }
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
            _ => {}
        }
    }
    options
}
