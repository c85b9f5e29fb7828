//! Runs `cases/*.lua`. A line `=== options` starts a script, and `--! name` marks each finding on its
//! line (`--^ name` on the line above). Every other line must stay silent.
//!
//! Each script also runs on a real server: one with an error must fail there, and one with no finding
//! must succeed. A script without annotations gets `DEFAULT_HEADER`.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use redis_script_analyzer::{Check, Level, Report};
use test_servers::{Program, Release, Server};

use crate::{check_with, rendered};

const DEFAULT_HEADER: &str = "-- allow(unused)\n-- KEYS[1] first\n-- KEYS[2] second\n-- ARGV[1] number: u32\n-- ARGV[2] text: &str\ndo end\n";

/// These break a contract that only a typed call or a cluster enforces; `runtime/proofs.rs` shows that.
const NEED_A_CALLER: [Check; 3] = [Check::Reply, Check::CrossSlot, Check::UndeclaredKey];

struct Case {
    file: String,
    options: String,
    text: String,
    expected: BTreeSet<(usize, String)>,
}

fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("checks/cases")).unwrap() {
        let path = file.unwrap().path();
        for part in fs::read_to_string(&path).unwrap().split("===").skip(1) {
            let (options, body) = part.split_once('\n').unwrap();
            let is_annotated =
                ["-- KEYS[", "-- ARGV[", "-- bare"].iter().any(|mark| body.contains(mark));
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
                file: path.display().to_string(),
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

#[test]
fn findings_are_exactly_the_marked_ones() {
    let (mut failures, mut reported) = (Vec::new(), BTreeSet::new());
    for case in cases() {
        let report = check_with(&case.text, &case.options);
        let found = report.findings.iter().map(|(_, finding)| {
            (
                finding.span().map_or(0, |span| report.source.position(span).1),
                finding.check.map_or("unnamed", Check::name).to_owned(),
            )
        });
        if found.collect::<BTreeSet<_>>() != case.expected {
            failures.push(format!(
                "{}: expected {:?}\n{}{}",
                case.file,
                case.expected,
                case.text,
                rendered(&report)
            ));
        }
        reported.extend(report.findings.iter().filter_map(|(_, finding)| finding.check));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    // The two others need a signature.
    let unreported: Vec<_> = Check::ALL.iter().filter(|check| !reported.contains(check)).collect();
    assert_eq!(unreported, [&Check::Swapped, &Check::HeaderMismatch]);
}

#[test]
fn errors_fail_on_a_server_and_silent_scripts_run() {
    let releases = [
        ("redis=6.2", Release::Redis6_2),
        ("redis=7.", Release::Redis7_2),
        ("", Release::Redis8_8),
    ];
    let servers = releases.map(|(option, release)| {
        (option, Program::of(release).map(|program| Server::start(&program)))
    });
    let mut failures = Vec::new();
    for case in cases() {
        let report = check_with(&case.text, &case.options);
        let errors: Vec<_> = report
            .findings
            .iter()
            .filter(|(level, _)| *level == Level::Deny)
            .filter_map(|(_, error)| error.check)
            .collect();
        let must_fail = errors
            .iter()
            .any(|check| !NEED_A_CALLER.contains(check) && check.default_level() == Level::Deny);
        let is_allowed = case.options.contains("allow=")
            || case.text.replace("allow(unused)", "").contains("allow(");
        let server = servers
            .iter()
            .find(|(option, _)| case.options.contains(option))
            .and_then(|(_, server)| server.as_ref());
        if let Some(server) =
            server.filter(|_| must_fail || (report.findings.is_empty() && !is_allowed))
        {
            let outcome = run(&case.text, &report, server);
            if outcome.is_err() != must_fail {
                failures.push(format!("{}: {outcome:?}\n{}", case.file, case.text));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// On an empty database, with `1` for every declared argument and two values for a list.
fn run(text: &str, report: &Report, server: &Server) -> redis::RedisResult<redis::Value> {
    let tables =
        report.contract.as_ref().map(|contract| [&contract.tables.keys, &contract.tables.argv]);
    let [keys, args] = tables
        .map_or([0; 2], |tables| tables.map(|table| table.fixed() + table.list().map_or(0, |_| 2)));
    let names: Vec<_> = (1..=keys).map(|index| format!("k{index}")).collect();
    server.run::<()>("FLUSHALL");
    redis::cmd("EVAL")
        .arg(text)
        .arg(keys)
        .arg(names)
        .arg(vec!["1"; args])
        .query(&mut server.connect())
}
