//! A header beside a Rust signature.

use std::path::Path;

use redis_script_analyzer::contract::{DeclaredReply, Entry, Form, PerTable, Signature};
use redis_script_analyzer::{Level, Report, check_text};

use crate::{assert_says, names, parse_options};

/// The parameters are words; a key's starts with `#`, and a list's ends in `..`.
pub fn check_signed(text: &str, parameters: &str, options: &str) -> Report {
    if parameters.is_empty() {
        return crate::check_with(text, options);
    }
    check_text(Path::new(""), "test.lua", text, &signature(parameters), &parse_options(options))
}

pub fn signature(parameters: &str) -> Signature {
    let mut entries = PerTable::<Vec<Entry>>::default();
    for word in parameters.split_whitespace() {
        let form = if word.ends_with("..") { Form::List } else { Form::One };
        let entry = Entry {
            name: word.trim_matches(['#', '.']).to_owned(),
            form,
            ty: None,
            span: None,
            description: String::new(),
        };
        if word.starts_with('#') { entries.keys.push(entry) } else { entries.argv.push(entry) }
    }
    Signature { entries: (!parameters.is_empty()).then_some(entries), ..Signature::default() }
}

#[test]
fn counts_and_names_must_agree_only_with_valid_annotations() {
    let two = "-- ARGV[1] jobId\n-- ARGV[2] delay";
    for (header, parameters, expected) in [
        (two, "job_id delay", &[][..]),
        (two, "id wait", &[]),
        (two, "delay wait", &[]),
        (two, "#key job_id rest..", &[]),
        (two, "job_id delay rest..", &[]),
        (two, "delay job_id", &["swapped"]),
        (two, "job_id", &["numargs"]),
        (two, "a b c", &["numargs"]),
        (two, "a b c rest..", &["numargs"]),
        ("-- KEYS[1] lock\n-- ARGV[1] token", "#token lock", &["swapped"]),
        ("-- KEYS[1] a\n-- KEYS[2..] rest", "#a #b #c", &[]),
        ("-- KEYS[1] a\n-- KEYS[2] b\n-- KEYS[3..] rest", "#a", &["numkeys"]),
        (
            "-- KEYS[1] -> the wait list\n-- KEYS[2] 'paused',\n-- ARGV[N+1] x\n-- RETURN 1 if it's so",
            "#a #b #c",
            &[],
        ),
        ("-- KEYS[2] b\n-- KEYS[3] a", "#x #b #a", &[]),
        ("-- KEYS[1] wait key\n-- KEYS[2] 'active',", "#wait #other", &[]),
        ("-- KEYS[1] the wait list\n-- KEYS[2] paused", "#a", &["header_mismatch"]),
        ("-- ARGV[3-16] the options", "a rest..", &[]),
    ] {
        assert_eq!(
            names(&check_signed(header, parameters, "allow=unused")),
            expected,
            "{header} / {parameters}"
        );
    }
}

#[test]
fn names_exchanged_in_prose_only_warn() {
    let report =
        check_signed("-- KEYS[1] wait key\n-- KEYS[2] 'active',", "#active #wait", "allow=unused");
    assert_eq!((names(&report), report.findings[0].0), (vec!["swapped"], Level::Warn));
}

#[test]
fn a_conflict_shows_both_sides() {
    let report =
        check_signed("-- KEYS[1] a\n-- KEYS[2] b\nreturn {KEYS[1], KEYS[2]}", "#only", "numkeys=3");
    assert_eq!(names(&report), ["numkeys"; 3]);
    assert_says(
        &report,
        &[
            "`numkeys = 3`, but the signature declares 1 key",
            "test.lua:2:4",
            "test.lua:3:18",
            "the signature has KEYS[1] `only`",
        ],
    );
    assert_says(
        &check_signed("-- KEYS[1..] a\nreturn #KEYS", "", "numkeys=1"),
        &["declares a list of keys"],
    );
    assert_eq!(names(&check_signed("-- KEYS[1] a\nreturn #KEYS", "", "numkeys=1")), [""; 0]);
}

#[test]
fn return_lines_count_unless_they_read_as_prose() {
    let is_declared = |line| {
        !matches!(check_signed(line, "a", "").contract.unwrap().reply, Some(DeclaredReply::Raw))
    };
    assert_eq!(["-- RETURN u32", "-- RETURN Order", "-- RETURN A = 1"].map(is_declared), [true; 3]);
    assert_eq!(
        ["-- RETURN nothing", "-- RETURN OK", "-- RETURN the count"].map(is_declared),
        [false; 3]
    );
}
