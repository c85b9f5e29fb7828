//! `--- @include`.

use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::{Options, Report, check_file};

use crate::{assert_says, folder_of, names};

/// Checks the first file.
fn check_files(files: &[(&str, &str)]) -> Report {
    check_file(folder_of(files).path(), files[0].0, &Signature::default(), &Options::default())
}

#[test]
fn each_file_is_inserted_once_where_it_is_first_included() {
    let report = check_files(&[
        (
            "lua/main.lua",
            "-- ARGV[1] a\n--- @include \"lib/one\"\n-- @include 'lib/two.lua';\nreturn one(ARGV[1])\n",
        ),
        (
            "lua/lib/one.lua",
            "\u{feff}-- ARGV[7] is no part of the header\r\n--- @include \"../lib/two\"\r\nlocal one = two",
        ),
        ("lua/lib/two.lua", "local two = tostring\n"),
    ]);
    let expected = "-- ARGV[1] a\n-- ARGV[7] is no part of the header\nlocal two = tostring\nlocal one = two\n\nreturn one(ARGV[1])\n";
    assert_eq!((names(&report), report.source.text.as_str()), (vec![], expected));
}

#[test]
fn only_a_comment_at_the_start_of_a_line_is_a_directive() {
    let text = "--[[\n--- @include \"a\"\n]]\nlocal s = [[\n--- @include \"a\"\n]] --- @include \"a\"\n-- @include is how Bull does it\n";
    let report = check_files(&[("main.lua", text)]);
    assert_eq!((names(&report), report.source.text.as_str()), (vec![], text));
}

#[test]
fn a_finding_names_the_included_file_and_its_own_line() {
    let report = check_files(&[
        ("main.lua", "-- KEYS[1] a\n--- @include \"lib/get\"\n\nreturn get(KEYS[1]) + nope"),
        (
            "lib/get.lua",
            "-- A helper.\n\nlocal function get(key)\n  return redis.call('STRLEN', KEYS[2]) + #key\nend",
        ),
    ]);
    assert_says(&report, &["--> lib/get.lua:4:31", "main.lua:1:4", "--> main.lua:4:23"]);
}

#[test]
fn a_cycle_or_a_missing_file_shows_the_chain() {
    let cycle = check_files(&[
        ("a.lua", "--- @include 'b'"),
        ("b.lua", "\n--- @include 'c'"),
        ("c.lua", "\n\n--- @include 'b'"),
    ]);
    assert_says(
        &cycle,
        &["`b.lua` includes itself", "c.lua:3:1", "a.lua -> b.lua -> c.lua -> b.lua"],
    );
    let missing =
        check_files(&[("a.lua", "--- @include 'lib/b'"), ("lib/b.lua", "\n--- @include 'gone'")]);
    assert_says(
        &missing,
        &["cannot read `lib/gone.lua`", "lib/b.lua:2:1", "a.lua -> lib/b.lua -> lib/gone.lua"],
    );
    assert_says(&check_files(&[("a.lua", "--- @include \"b")]), &["malformed", "a.lua:1:1"]);
}

#[test]
fn the_size_limit_is_on_the_expanded_text() {
    let half = " ".repeat(1 << 20);
    let report = check_files(&[
        ("a.lua", "--- @include 'b'\n--- @include 'c'\nreturn 1"),
        ("b.lua", &half),
        ("c.lua", &half),
    ]);
    assert_says(&report, &["larger than 2 MiB"]);
}

#[test]
fn a_header_of_ones_own_declares_a_vendored_script() {
    let vendored = "-- KEYS[1] is the list; see KEYS[9]\nreturn redis.call('LLEN', KEYS[1])\n";
    let findings = |reply: &str| {
        let own =
            format!("-- KEYS[1] jobs = q:<queue: u32>\n-- RETURN {reply}\n--- @include 'lib/len'");
        names(&check_files(&[("own.lua", &own), ("lib/len.lua", vendored)]))
    };
    assert_eq!([findings("u64"), findings("Done = 'done'")], [vec![], vec!["reply"]]);
}

#[test]
fn an_included_scripts_shebang_moves_to_the_first_line() {
    let vendored = ("lib.lua", "#!lua flags=no-writes\nreturn #KEYS[1]\n");
    let header = "-- KEYS[1] jobs\n";
    for above in ["", "#!lua  flags=no-writes\n"] {
        let own = format!("{above}{header}--- @include 'lib'\n");
        let report = check_files(&[("own.lua", &own), vendored]);
        let first = if above.is_empty() { "#!lua flags=no-writes\n" } else { above };
        assert_eq!(report.source.text, format!("{first}{header}return #KEYS[1]\n"));
        assert!(report.findings.is_empty() && report.behaviour.read_only);
        let last = report.sent.line_runs(&report.source).pop().unwrap();
        assert_eq!((last.start, last.file, last.line), (3, "lib.lua", 2));
    }
    let differs = check_files(&[("own.lua", "#!lua\n--- @include 'lib'"), vendored]);
    assert_says(&differs, &["two different shebangs", "lib.lua:1:1", "own.lua:1:1"]);
    let wrong = check_files(&[("own.lua", "\n--- @include 'lib'"), ("lib.lua", "#!lua flags=x\n")]);
    assert_says(&wrong, &["not a shebang flag", "lib.lua:1:13"]);
}

#[cfg(unix)]
#[test]
fn a_named_pipe_is_refused_without_waiting_for_it() {
    let folder = folder_of(&[("a.lua", "--- @include 'pipe'")]);
    let made = std::process::Command::new("mkfifo").arg(folder.path().join("pipe.lua")).status();
    assert!(made.unwrap().success());
    for name in ["pipe.lua", "a.lua"] {
        let report = check_file(folder.path(), name, &Signature::default(), &Options::default());
        assert_says(&report, &["cannot read `pipe.lua`: it is not a regular file"]);
    }
}
