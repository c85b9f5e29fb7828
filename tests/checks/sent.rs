//! The text that is sent: it loads wherever the user's own Lua does, or a finding says why not.

use std::path::Path;
use std::time::Duration;

use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::{Level, Loader, Location, Options, Report};
use test_servers::Server;

use crate::{assert_says, check, check_with, rendered};

fn names(count: usize) -> String {
    (0..count).map(|index| format!("a{index}")).collect::<Vec<_>>().join(", ")
}

fn nested(depth: usize, code: &str) -> String {
    format!("{}{code} {}", "do ".repeat(depth), "end ".repeat(depth))
}

fn once() -> Options {
    Options { once: Some(Duration::from_secs(1)), ..Options::default() }
}

fn check_once(text: &str) -> Report {
    redis_script_analyzer::check_text(
        Path::new(""),
        "test.lua",
        text,
        &Signature::default(),
        &once(),
    )
}

fn loads(server: &Server, text: &str) -> bool {
    let is_library = text.contains("register_function");
    let words = if is_library { "FUNCTION LOAD REPLACE" } else { "SCRIPT LOAD" };
    let mut command = redis::Cmd::new();
    command.arg(words.split(' ').collect::<Vec<_>>()).arg(text).exec(&mut server.connect()).is_ok()
}

fn with_functions(mut test: impl FnMut(&Server)) {
    test_servers::on_each_server(|server| {
        if server.has_shebangs() {
            test(server);
        }
    });
}

const REGISTER: &str = "redis.register_function('f', function() return 7 end)";

#[test]
fn a_library_at_luas_limits_loads_and_runs() {
    let bodies = [
        format!("local {} = redis.LOG_DEBUG\n{REGISTER}", names(200)),
        format!(
            "local {} local r = redis.register_function r('f', function() return 7 end)",
            names(199)
        ),
        format!("local {0} local function all() {REGISTER} return {0} end all()", names(60)),
        format!(
            "local {} local function f(...) end {REGISTER} f({})",
            names(100),
            ["1"; 147].join(",")
        ),
        format!("{REGISTER} {}", nested(198, "")),
    ];
    with_functions(|server| {
        for body in &bodies {
            let text = format!("#!lua name=l\n{body}");
            let report = check_with(&text, "allow=warnings");
            assert_eq!(rendered(&report), "");
            assert!(loads(server, &text) && loads(server, report.sent.text()), "{body}");
            let suffix = report.sent.suffix.unwrap();
            assert_eq!(server.run::<i64>(&format!("FCALL f{suffix} 0")), 7);
        }
    });
}

#[test]
fn a_script_with_once_at_luas_limits_loads() {
    with_functions(|server| {
        for text in [format!("local {} -- and so on...", names(200)), nested(198, "")] {
            let report = check_once(&text);
            assert_eq!(rendered(&report), "");
            assert!(loads(server, report.sent.text()), "{text}");
        }
    });
}

#[test]
fn lua_that_leaves_no_room_at_all_is_reported() {
    let library = |body: String| format!("#!lua name=l\n{body}");
    let deep = "local r = redis.register_function r('f', f)";
    let cases = [
        (library(format!("local function f() end {}", nested(198, deep))), "levels"),
        // The added code needs the global `type`.
        (library(format!("local type, {} {REGISTER}", names(199))), "200 local"),
        (nested(199, ""), "levels"),
        (format!("local {} return ...", names(200)), "200 local"),
    ];
    with_functions(|server| {
        for (text, limit) in &cases {
            let report = if text.starts_with("#!") { check(text) } else { check_once(text) };
            assert!(loads(server, text) && !loads(server, report.sent.text()), "{text}");
            assert_says(&report, &[limit, "the Lua alone is within", "`checks = 3`", "test.lua:"]);
            assert!(report.findings.iter().all(|(level, _)| *level == Level::Warn));
        }
    });
}

#[test]
fn only_a_library_that_can_read_a_registered_table_has_a_suffix_of_its_own() {
    for (body, is_plain) in [
        ("local t = {function_name = 'f', callback = f} redis.register_function(t)", true),
        ("local t = {callback = f} t.function_name = 'f' redis.register_function(t)", true),
        (
            "local r = redis.register_function r{function_name = t.function_name, callback = f}",
            true,
        ),
        ("redis.register_function(t.function_name, function() pairs(t) end)", true),
        ("redis.register_function(t) local name = t.Function_Name", false),
        ("local r = redis.register_function r(t) local function g() pairs(t) end", false),
        ("t.add = redis.register_function t.add(t) local field = 'callback'", false),
    ] {
        let text = format!("#!lua name=l\nlocal t, f = {{}}, function() end\n{body}");
        let plain = format!("_{:.16}", sha1_smol::Sha1::from(&text).digest().to_string());
        assert_eq!(check(&text).sent.suffix.unwrap() == plain, is_plain, "{body}");
    }
}

#[test]
fn a_rust_string_keeps_its_line_ends_and_its_lines() {
    let at = Location { file: "lib.rs".to_owned(), line: 10, column: 1 };
    let literal = "\"local a\\r\\nlocal b\\r\\\n local c\\n\\rreturn 1\"";
    let loaded = Loader::new(Path::new("")).inline(literal, at);
    let report = redis_script_analyzer::check(loaded, &Signature::default(), &once());
    let start = "local body = function() local a\r\nlocal b\rlocal c\n\rreturn 1\nend\n";
    assert!(report.sent.text().starts_with(start), "{:?}", report.sent.text());
    let runs = report.sent.line_runs(&report.source);
    let runs: Vec<_> = runs.iter().map(|run| (run.start, run.line)).collect();
    assert_eq!(runs, [(1, 10), (2, 10), (4, 11)]);
}

#[test]
#[rustfmt::skip]
fn a_shebang_is_read_as_the_server_reads_it() {
    let libraries = [
        "name=l", "name=\"l\"", "name='l'", "\"name=l\"", "NAME=l", "name=a\"b\"", "name=\"\\x6c\\4\"",
        " \x0cname=l \x0b", "name=\"l", "name=l\"", "name='l\"", "name='\"l\"'", "name=\"l\\\"",
        "name=\"a b\"", "name='\\l'", "name=\"\\n\"", "name=", "name=\"\"", "name=l name=l", "name=l\x0c",
    ];
    let scripts = [
        "flags=\"no-writes", "flags=no-'writes'", "\"flags=no\\-writes\"", "flags='no-writes\"",
        "flags=\"no-writes, allow-oom\"", "flags=no-writes\x0cflags=allow-oom", "\"\"",
    ];
    let libraries = libraries.map(|words| format!("#!lua {words}\n{REGISTER}"));
    let scripts = scripts.map(|words| format!("#!lua {words}\nreturn 1"));
    with_functions(|server| {
        for text in libraries.iter().chain(&scripts) {
            server.empty();
            let (report, is_loaded) = (check(text), loads(server, text));
            assert_eq!(report.findings.is_empty(), is_loaded, "{text:?}");
            if let (Some(library), true) = (&report.library, is_loaded) {
                let mut load = redis::cmd("FUNCTION");
                let name: String =
                    load.arg("LOAD").arg(report.sent.text()).query(&mut server.connect()).unwrap();
                assert_eq!(name, library.name.clone() + report.sent.suffix.as_ref().unwrap());
            }
        }
    });
    // This one has always built.
    let open_quote = format!("#!lua name=\"l\n{REGISTER}");
    let levels = ["", "checks=3"].map(|options| check_with(&open_quote, options).findings[0].0);
    assert_eq!(levels, [Level::Warn, Level::Deny]);
}

#[test]
fn a_hosts_own_flag_builds_and_a_typo_of_it_does_not() {
    assert_eq!(rendered(&check("#!lua flags=allow-key-locking,no-writes\nreturn 1")), "");
    let function =
        "{function_name = 'f', callback = function() end, flags = {'allow-key-locking'}}";
    assert_eq!(rendered(&check(&format!("#!lua name=l\nredis.register_function{function}"))), "");
    let typo = check("#!lua flags=allow-key-lockng\nreturn 1");
    assert_says(&typo, &["did you mean `allow-key-locking`?"]);
    assert_eq!(typo.findings[0].0, Level::Deny);
}
