//! Runs `cases/*.lua`, whose format `redis_script_tools::cases` describes.
//!
//! Each script also runs on a real server: one with an error must fail there as that error predicts, and one
//! with no finding must succeed.

use std::collections::BTreeSet;

use redis_script_analyzer::contract::Contract;
use redis_script_analyzer::{Check, CheckSet, Diagnostic, Level, Report};
use redis_script_tools::cases;
use test_servers::{Program, Release, Server};

use crate::{check_with, rendered};

/// These break a contract that only a typed call or a cluster enforces; `runtime/proofs.rs` shows that.
const NEED_A_CALLER: [Check; 4] =
    [Check::Name, Check::Reply, Check::CrossSlot, Check::UndeclaredKey];

#[test]
fn each_case_has_a_name_of_its_own_and_is_filed_under_its_check() {
    let mut names = BTreeSet::new();
    for case in cases::all() {
        assert!(
            !case.name.is_empty() && names.insert((case.file.clone(), case.name.clone())),
            "{case}"
        );
        if ["allow.lua", "corrected.lua"].contains(&case.file.as_str()) {
            continue;
        }
        let check = case.file.trim_end_matches(".lua");
        assert!(Check::ALL.iter().any(|it| it.name() == check), "{case}: no check has this file");
        let is_marked = case.expected.iter().any(|(_, marked)| marked == check);
        assert!(is_marked || case.expected.is_empty(), "{case}: it belongs to another check");
    }
}

#[test]
fn findings_are_exactly_the_marked_ones() {
    let (mut failures, mut reported) = (Vec::new(), BTreeSet::new());
    for case in cases::all() {
        let report = check_with(&case.text, &case.options);
        let found = report.findings.iter().flat_map(|(_, finding)| {
            // One warning of `undeclared_key` has all the places.
            let more =
                finding.labels.iter().filter(|_| finding.check == Some(Check::UndeclaredKey));
            let places = [finding.span()].into_iter().chain(more.map(|label| Some(label.0)));
            let line = |place: Option<_>| place.map_or(0, |span| report.source.position(span).1);
            places.map(move |place| {
                (line(place), finding.check.map_or("unnamed", Check::name).to_owned())
            })
        });
        let found: BTreeSet<_> = found.collect();
        if found != case.expected {
            let [missed, unmarked] =
                [&case.expected - &found, &found - &case.expected].map(|lines| {
                    let quote = |(line, check): (usize, String)| {
                        format!(
                            "{check}: {}",
                            case.text.lines().nth(line.max(1) - 1).unwrap_or_default()
                        )
                    };
                    lines.into_iter().map(quote).collect::<Vec<_>>()
                });
            failures.push(format!(
                "{case}: missed {missed:?}, unmarked {unmarked:?}\n{}",
                rendered(&report)
            ));
        }
        reported.extend(report.findings.iter().filter_map(|(_, finding)| finding.check));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    let unreported: Vec<_> = Check::ALL.iter().filter(|check| !reported.contains(check)).collect();
    assert!(unreported.is_empty(), "{unreported:?}");
}

#[test]
fn errors_fail_on_a_server_as_predicted_and_silent_scripts_run() {
    // A case runs on the first server whose sign is in its options or its text.
    let releases = [
        ("redis=6.2", Release::Redis6_2),
        ("redis=7.0", Release::Redis7_0),
        ("redis=7.", Release::Redis7_2),
        ("server.call", Release::Valkey9_1),
        ("", Release::Redis8_8),
    ];
    let servers = releases
        .map(|(sign, release)| (sign, Program::of(release).map(|program| Server::start(&program))));
    let mut failures = Vec::new();
    for case in cases::all() {
        let report = check_with(&case.text, &case.options);
        let is_proof =
            |check: Check| !NEED_A_CALLER.contains(&check) && check.default_level() == Level::Deny;
        let errors = report.findings.iter().filter(|(level, _)| *level == Level::Deny);
        let proofs: Vec<_> =
            errors.filter(|(_, error)| error.check.is_some_and(is_proof)).collect();
        let must_fail = !proofs.is_empty();
        let is_allowed = case.options.contains("allow=")
            || case.text.replace("allow(unused)", "").contains("allow(");
        let server = servers
            .iter()
            .find(|(sign, _)| case.options.contains(sign) || case.text.contains(sign))
            .and_then(|(_, server)| server.as_ref());
        if let Some(server) =
            server.filter(|_| must_fail || (report.findings.is_empty() && !is_allowed))
        {
            let outcome = run(&case.text, &report, server);
            // A script stops at its first error, so one of them is all that a run can confirm.
            let is_as_predicted = match &outcome {
                Ok(_) => !must_fail,
                Err(error) => proofs.iter().any(|(_, proof)| predicts(proof, &report, error)),
            };
            if !is_as_predicted {
                failures.push(format!("{case}: {outcome:?}\n{}", case.text));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Whether `error` is the failure that `proof` describes: in the words for its check, and on its line.
fn predicts(proof: &Diagnostic, report: &Report, error: &redis::RedisError) -> bool {
    let code = error.code().unwrap_or_default();
    let text = format!("{code} {}", error.detail().unwrap_or_default());
    let check = proof.check.unwrap();
    let has_words = match check {
        Check::ReservedError => !code.is_empty() && code != "ERR" && proof.title.contains(code),
        _ => server_words(check).iter().any(|words| text.contains(words)),
    };
    let line = proof.span().map(|span| report.source.position(span).1);
    let failed_at = text.split("user_script:").skip(1).chain(text.split("user_function:").skip(1));
    let mut failed_at = failed_at
        .map(|rest| rest.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok())
        .peekable();
    // These point at a value, a nil or a command's name, which fails only where it is used.
    let fails_later = matches!(check, Check::Numkeys | Check::Numargs | Check::UnknownCommand);
    has_words && (fails_later || failed_at.peek().is_none() || failed_at.any(|at| at == line))
}

/// What the supported servers say when they meet a mistake that `check` proves.
fn server_words(check: Check) -> &'static [&'static str] {
    const UNFIT_ARGUMENT: &str = "arguments must be strings or integers";
    match check {
        Check::Syntax => &["Error compiling", "Invalid metadata value", "Library names can only"],
        Check::Numkeys | Check::Numargs => &[UNFIT_ARGUMENT, "a nil value"],
        Check::Global => &["nonexistent global variable", "modify a readonly table", "a nil value"],
        Check::UnknownCommand => &["Unknown Redis command", "Unknown command"],
        Check::Command => &[
            "Wrong number of args",
            "wrong number of arguments",
            "syntax error",
            "not allowed from script",
            "at least one argument",
            "not compatible",
            // An operand is left out, so the next word takes its place.
            "not an integer",
            "Invalid stream ID",
        ],
        Check::ReadOnly => &["not allowed from read-only scripts"],
        Check::Version => &[
            "Unknown Redis command",
            "Wrong number of args",
            "syntax error",
            "not allowed from script",
            "nonexistent global variable",
            "a nil value",
            "Error compiling",
            "unknown command `FUNCTION`",
            "attempt to concatenate local 'err'",
        ],
        Check::Types => &[
            UNFIT_ARGUMENT,
            "attempt to compare",
            "attempt to perform arithmetic",
            "attempt to concatenate",
            "attempt to get length",
            "attempt to index",
            "attempt to call",
            "must be a number",
            "bad argument",
        ],
        Check::Registration => &["Error registering functions", "No functions registered"],
        Check::Operand => &[
            "not an integer",
            "not a float",
            "not valid string range",
            "invalid expire time",
            "out of range",
        ],
        _ => panic!("say what a server answers to a proof of `{}`", check.name()),
    }
}

/// On an empty database, with `1` for every declared argument and two values for a list. Of a
/// library, it calls `f` and the functions that have a header.
fn run(text: &str, report: &Report, server: &Server) -> redis::RedisResult<redis::Value> {
    server.run::<()>("FLUSHALL");
    let has_names = report.names.iter().any(|name| !name.uses.is_empty());
    let text = if has_names { report.sent.text() } else { text };
    if !redis_script_analyzer::is_library(&report.source) {
        return call(server, ["EVAL", text], report.contract.as_ref());
    }
    if server.has_shebangs() {
        server.run::<()>("FUNCTION FLUSH");
    }
    redis::cmd("FUNCTION").arg(&["LOAD", text]).exec(&mut server.connect())?;
    let declared = report.library.iter().flat_map(|library| &library.functions);
    let mut functions: Vec<_> = declared.map(|it| (&*it.name, Some(&it.contract))).collect();
    if functions.iter().all(|&(name, _)| name != "f") {
        functions.push(("f", None));
    }
    let suffix = report.sent.suffix.as_deref().filter(|_| has_names).unwrap_or_default();
    let mut calls = functions
        .into_iter()
        .map(|(name, contract)| call(server, ["FCALL", &format!("{name}{suffix}")], contract));
    calls.try_fold(redis::Value::Nil, |_, reply| reply)
}

fn call(
    server: &Server,
    words: [&str; 2],
    contract: Option<&Contract>,
) -> redis::RedisResult<redis::Value> {
    let tables = contract.map(|contract| [&contract.tables.keys, &contract.tables.argv]);
    let [keys, args] = tables
        .map_or([0; 2], |tables| tables.map(|table| table.fixed() + table.list().map_or(0, |_| 2)));
    let names: Vec<_> = (1..=keys).map(|index| format!("k{index}")).collect();
    redis::Cmd::new()
        .arg(&words)
        .arg(keys)
        .arg(names)
        .arg(vec!["1"; args])
        .query(&mut server.connect())
}

#[test]
fn each_fix_after_the_first_set_mends_its_finding() {
    let mut mended = BTreeSet::new();
    for case in cases::all() {
        for (_, finding) in check_with(&case.text, &case.options).findings {
            let Some(fix) = finding.fix.filter(|_| finding.set > CheckSet::First) else {
                continue;
            };
            let count = |text: &str| {
                let findings = check_with(text, &case.options).findings;
                let parses = findings.iter().all(|(_, it)| it.check != Some(Check::Syntax));
                assert!(parses, "{case}\n{text}");
                findings.iter().filter(|(_, it)| it.title == finding.title).count()
            };
            let mut text = case.text.clone();
            text.replace_range(fix.span.range(), &fix.replacement);
            assert!(count(&text) < count(&case.text), "{case}: {}\n{text}", finding.title);
            mended.extend(finding.check);
        }
    }
    assert!(mended.len() >= 8, "{mended:?}");
}
