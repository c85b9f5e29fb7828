//! Positions in inline Lua. `compiler/inline.rs` has what needs the compiler or a server.

use std::path::Path;

use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::{Loader, Location, Options, Report, check};

use crate::{assert_says, names, rendered};

/// The literal starts at line 10, column 5.
fn check_literal(literal: &str) -> Report {
    let at = Location { file: "src/lib.rs".to_owned(), line: 10, column: 5 };
    check(
        Loader::new(Path::new("")).inline(literal, at),
        &Signature::default(),
        &Options::default(),
    )
}

#[test]
fn a_finding_is_at_the_rust_line_and_column() {
    for (literal, place) in [
        ("\"return nope\"", "10:13"),
        ("r##\"return nope\"##", "10:16"),
        ("r#\"\n    local a = '\\n'\n    return a, nope\n\"#", "12:15"),
        (r#""local a\n\n\treturn '\u{e9}é\x41' .. nope""#, "10:43"),
        ("\"return \\\n\n   nope\"", "12:4"),
        ("\"\n\n  #!lua\n  return nope\"", "13:10"),
        (r#""-- a\rreturn nope""#, "10:19"),
    ] {
        let report = check_literal(literal);
        assert_says(&report, &["`nope`", &format!("--> src/lib.rs:{place}\n")]);
    }
}

#[test]
fn the_excerpt_shows_the_escapes() {
    let text = rendered(&check_literal(r#""redis.call(\"GETT\", \"k\")""#));
    let excerpt = r#"
10 |     "redis.call(\"GETT\", \"k\")"
   |                 ^^^^^^^^"#;
    assert!(text.contains(excerpt), "{text}");
}

#[test]
fn an_unfinished_script_is_reported_inside_the_literal() {
    for literal in
        ["\"if true then\"", "\"return '\"", "\"x = [[\\n\"", "r\"#!lua\"", "\"\\u{feff}\""]
    {
        let report = check_literal(literal);
        assert_eq!(names(&report), ["syntax"], "{literal}");
        assert_says(&report, &["--> src/lib.rs:10:"]);
    }
}
