//! In a Cargo package, `check` reports what the build reports.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use redis_script_tests::app::{App, workspace};
use serde_json::Value;

use crate::run_in;

/// Turns a case's `redis=7.0 allow=scan` into an attribute's options.
fn attribute_options(words: &str) -> String {
    let option = |word: &str| match word.split_once('=') {
        Some(("redis", version)) => format!("redis = {version:?}"),
        Some((level @ ("allow" | "warn" | "deny"), name)) => format!("{level}({name})"),
        _ => word.to_owned(),
    };
    words.split_whitespace().map(option).collect::<Vec<_>>().join(", ")
}

/// Each finding in the compiler's messages, as `file:line:column level check`.
fn findings_of_the_build(app: &App) -> BTreeSet<String> {
    let mut cargo = std::process::Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "--message-format=json"]).current_dir(app.folder());
    let output = cargo.env("CARGO_TARGET_DIR", &app.target).output().unwrap();
    let mut findings = BTreeSet::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let message = serde_json::from_str::<Value>(line).unwrap()["message"].take();
        let (Some(level), Some(text)) = (message["level"].as_str(), message["message"].as_str())
        else {
            continue;
        };
        let text = text.split_once("ScriptWarning`: ").map_or(text, |(_, note)| note);
        let (check, rest) = match text.strip_prefix('[').and_then(|it| it.split_once("] ")) {
            Some(named) => named,
            None if text.contains("--> ") || text.contains("\n |\n") => ("-", text),
            None => continue,
        };
        let declaration = &message["spans"][0];
        let places = match (rest.split_once("--> "), rest.split_once(" more, at ")) {
            (Some((_, excerpt)), _) => excerpt.lines().next().unwrap().to_owned(),
            (_, Some((_, list))) => list.to_owned(),
            _ => {
                format!("src/lib.rs:{}:{}", declaration["line_start"], declaration["column_start"])
            }
        };
        findings.extend(places.split(", ").map(|place| format!("{place} {level} {check}")));
    }
    findings
}

#[test]
fn every_case_of_the_checks_gives_the_same_findings() {
    let dependency =
        format!("redis-script = {{ path = '{}' }}", workspace().join("runtime").display());
    let app = App::new(2024, &dependency, Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside"));
    let cases = redis_script_tools::cases::all();
    let mut rust = "#![allow(unused)]\nuse redis_script::*;\n".to_owned();
    for (index, case) in cases.iter().enumerate() {
        let (options, lua) = (attribute_options(&case.options), &case.text);
        let signature = ["()", "(#[key] key: &str, count: u32) -> u8"][usize::from(index % 5 == 4)];
        if lua.starts_with("#!lua name=") && index % 7 != 0 {
            app.write(&format!("lua/{index}.lua"), lua);
            let listed = if index % 2 == 0 { String::new() } else { format!("fn f{signature};") };
            writeln!(
                rust,
                "#[redis_script(\"lua/{index}.lua\", {options})] mod m{index} {{ {listed} }}"
            )
        } else if index % 2 == 0 {
            app.write(&format!("lua/{index}.lua"), lua);
            writeln!(
                rust,
                "#[redis_script(\"lua/{index}.lua\", {options})] fn f{index}{signature};"
            )
        } else {
            writeln!(
                rust,
                "#[redis_script({options})] fn f{index}{signature} {{ r###\"{lua}\"### }}"
            )
        }
        .unwrap();
    }
    app.write("src/lib.rs", &rust);

    let built = findings_of_the_build(&app);
    let checked = BTreeSet::from_iter(run_in(app.folder(), "check --format json", "").findings());
    let differences: Vec<_> =
        built.symmetric_difference(&checked).map(|it| (built.contains(it), it)).collect();
    assert!(differences.is_empty(), "whether only the build has it: {differences:#?}");
    assert!(built.len() > cases.len(), "only {} findings", built.len());
}

#[test]
fn the_macros_users_compile_nothing_of_the_command_line() {
    let tree =
        "tree --package redis-script --all-features --edges normal --prefix none --format {p}:{f}";
    let words: Vec<_> = tree.split(' ').collect();
    let tree =
        redis_script_tests::app::cargo(workspace(), Path::new(env!("CARGO_TARGET_TMPDIR")), &words);
    let tree = tree.unwrap();
    assert!(tree.contains("\nredis-script-analyzer v"), "{tree}");
    for unwanted in ["\nclap", "\nignore ", "\nlsp-", "\nrayon", "\nanstream", "span-locations"] {
        assert!(!tree.contains(unwanted), "{unwanted}");
    }
}
