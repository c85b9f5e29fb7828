//! One half-typed line hides none of the file's other findings, and causes none.

use redis_script_analyzer::Report;
use redis_script_tests::app::workspace;

use crate::{check_with, names, rendered};

fn check(text: &str) -> Report {
    check_with(text, "checks=3")
}

const ABOVE: &str =
    "-- KEYS[1] list\n-- ARGV[1] n: u32\n-- RETURN i64\nlocal a = redis.call('GETT', KEYS[1])";
const BELOW: &str = "local b = nope\nlocal c = {} + 1\nreturn KEYS[2]";

#[test]
fn the_findings_above_and_below_stay() {
    for broken in [
        "local x =",
        "local x = redis.call('GET', KEYS[1]",
        "local x = redis.call('GE",
        "local x = ARGV[",
        "x",
        "if a != 1 then return 1 end",
        "local x = `a`",
        "if a then",
        "if a ==\n    return 1\nend",
        "if a then\n    return redis.error_reply(\nend",
        "if a then\n    a = 1\nelseif a ==\n    a = 2\nend",
        "if a then\n    return 1\nen",
        "for i = 1,\n    if i > 1 then break end\nend",
        "local function f(x) local y =\n    return {x}\nend\nf(1)",
        "pcall(function(x) local y =\n    return {x}\nend)",
        "local t = {\n    x = ,\n    y = 2,\n}",
    ] {
        let report = check(&format!("{ABOVE}\n{broken}\n{BELOW}"));
        let expected = ["unknown_command", "syntax", "global", "types", "numkeys"];
        let mut found = names(&report);
        // A missing `end` is noticed only where the script ends.
        found.sort_by_key(|name| expected.iter().position(|it| it == name));
        assert_eq!(found, expected, "{broken}\n{}", rendered(&report));
    }
}

#[test]
fn nothing_that_follows_from_the_line_is_reported() {
    for text in [
        "-- ARGV[1] n: u32\nlocal n = tonumber(ARGV[\nreturn n",
        "local in\nreturn index",
        "local a,\nreturn b",
        "locl n = 1 +\nreturn n",
        "local n\nn = 1 +\nreturn n + 1",
        "local n\nif redis.call('PING') then\n    n = (\nend\nreturn n + 1",
        "local result\nres\nreturn #result",
        "local t = {}\ntable.insert(t,\nreturn t[1] + 1",
        "local string = 'a' ..\nreturn string .. 'b'",
        "-- RETURN i64\nif redis.call('DBSIZE') > 0 then return 1 end\nretu",
        "-- KEYS[1] k\nlocal v = redis.call('GET', KEYS[1])\nif not v the return 0 end\nreturn v + 1",
        "-- KEYS[1] k\nredis.call('SET', KEYS[1], 1)\nredis.call('DEL', KEYS[\nredis.call('LPUSH', KEYS[1], 1)",
        "#!lua name=l\n-- KEYS[1] k\nredis.register_function('f', function(keys\n    return tonumber(keys[1])\nend)",
    ] {
        let report = check(text);
        assert_eq!(names(&report), ["syntax"], "{text}\n{}", rendered(&report));
    }
}

#[test]
fn a_library_keeps_its_other_functions() {
    let report = check(
        "#!lua name=l\n-- KEYS[1] k\nredis.register_function('f', function(keys)\n    return keys[1] ..\nend)\n\
         -- RETURN i64\nredis.register_function('g', function() return redis.call('PINGG') end)",
    );
    assert_eq!(names(&report), ["syntax", "unknown_command"]);
    assert_eq!(report.library.unwrap().functions.len(), 2);
}

#[test]
fn no_line_of_the_examples_draws_a_finding_while_it_is_typed() {
    let mut broken = 0;
    for file in std::fs::read_dir(workspace().join("examples/scripts")).unwrap() {
        let text = std::fs::read_to_string(file.unwrap().path()).unwrap();
        // One has no header, and is declared by a signature.
        if !check(&text).findings.is_empty() {
            continue;
        }
        let is_code = |at: usize| !text[..at].rsplit('\n').next().unwrap().contains(['#', '-']);
        for (at, _) in text.char_indices().step_by(3).filter(|&(at, _)| is_code(at)) {
            let typed = format!("{}{}", &text[..at], text[at..].trim_start_matches(|c| c != '\n'));
            let report = check(&typed);
            if report.sent.text().is_empty() {
                assert_eq!(names(&report), ["syntax"], "{typed}\n{}", rendered(&report));
                broken += 1;
            }
        }
    }
    assert!(broken > 400, "{broken}");
}
