//! Libraries: where headers are found, what a module may ask for, and how findings are told.

use std::path::Path;

use redis_script_analyzer::{Level, Loader, Options, Report, RequestedFunction, check_library};

use crate::signature::signature;
use crate::{assert_says, check, names, rendered};

/// Each request is a name and then the words of a signature.
fn check_requested(text: &str, requests: &[&str]) -> Report {
    let request = |words: &&str| {
        let (name, parameters) = words.split_once(' ').unwrap_or((words, ""));
        RequestedFunction { name: name.to_owned(), signature: signature(parameters) }
    };
    let loaded = Loader::new(Path::new("")).bytes("test.lua", text.as_bytes());
    check_library(loaded, &requests.iter().map(request).collect::<Vec<_>>(), &Options::default())
}

/// Each function as `name(parameters) prose`.
fn functions(report: &Report) -> Vec<String> {
    assert_eq!(rendered(report), "");
    let describe = |function: &redis_script_analyzer::LibraryFunction| {
        let parameters: Vec<_> = function.contract.parameters.iter().map(|it| &*it.name).collect();
        format!("{}({}) {}", function.name, parameters.join(", "), function.contract.prose.concat())
    };
    report.library.as_ref().unwrap().functions.iter().map(describe).collect()
}

const PLACES: &str = "#!lua name=places
-- About the file.

-- First.
-- KEYS[1] a
redis.register_function('a', function(k) return k[1] end) -- about that line
--[[ Second.
     ARGV[1] b ]]

local function second(_, args) return args[1] end
-- Only a remark.
redis.register_function('b', second)
redis.register_function{
\tfunction_name = 'c',
\t-- Третья.
\t-- ARGV[1] c
\tcallback = function(_, args) return args[1] end,
}
-- It has no annotation, and so no header.
redis.register_function('d', function(keys) return keys[9] end)
";

#[test]
fn a_header_stands_above_the_registration_or_the_callback_however_the_file_is_saved() {
    for text in [PLACES.to_owned(), format!("\u{feff}{}", PLACES.replace('\n', "\r\n"))] {
        assert_eq!(functions(&check(&text)), ["a(a) First.", "b(b) Second.", "c(c) Третья."]);
    }
}

#[test]
fn a_signature_is_held_against_its_function() {
    assert_eq!(functions(&check_requested(PLACES, &["B", "a #a"])).len(), 2);
    let report = check_requested(PLACES, &["d #one"]);
    assert_says(
        &report,
        &["reads KEYS[9] but declares 1 key", "in the function `d`", "test.lua:20"],
    );
    assert_says(&check_requested(PLACES, &["d"]), &["paste this above its registration"]);
    assert_eq!(names(&check_requested(PLACES, &["a #a #extra"])), ["numkeys", "unused"]);
}

#[test]
fn a_name_that_is_not_registered_is_an_error_unless_names_are_computed() {
    let report = check_requested(PLACES, &["e"]);
    assert_eq!(report.findings[0].0, Level::Deny);
    assert_says(&report, &["registers no function `e`", "it registers `a`, `b`, `c`, `d`"]);

    for code in [
        "local prefix = 'q' redis.register_function(prefix .. '_' .. 'e', f)",
        "redis.register_function(('Q_E'):lower(), f)",
        "local names = {'q_e'} for i = 1, #names do redis.register_function(names[i], f) end",
        "local t = {add = redis.register_function} t.add('q_e', f)",
        "local t = {} function t.add(name) redis.register_function(name, f) end t.add('q_e')",
        "local function add(api) api.register_function('q_e', f) end add(({redis})[1])",
        "local spec = {callback = f} spec.function_name = 'q_e' redis.register_function(spec)",
        "local add; add = redis.register_function; add('q_e', f)",
        "local function add(...) redis.register_function(...) end add('q_e', f)",
        "local function add(n) if n > 0 then add(n - 1) else redis.register_function('q_e', f) end end add(3)",
    ] {
        let text = format!(
            "#!lua name=l\nlocal function f() end\nredis.register_function('a', f)\n{code}"
        );
        assert_eq!(functions(&check_requested(&text, &["q_e"])), ["q_e() "], "{code}");
    }
}

/// No server is asked: Redis 7.0, Redis 8.8 and Valkey 9.1 exit on this text.
#[test]
fn names_that_differ_only_in_letter_case_are_one_name() {
    let text = "#!lua name=l
        redis.register_function('push', function() return 1 end)
        redis.register_function('PUSH', function() return 2 end)";
    let report = check(text);
    assert_eq!((names(&report), report.findings[0].0), (vec!["registration"], Level::Deny));
}

#[test]
fn a_finding_in_a_shared_helper_is_reported_once() {
    let text = "#!lua name=l
        local function helper() return redis.call('PINGG') end
        redis.register_function('a', function() return helper() end)
        redis.register_function('b', function() return helper() end)";
    assert_eq!(names(&check(text)), ["unknown_command"]);
}

#[test]
fn a_write_that_a_helper_may_skip_only_warns() {
    let text = "#!lua name=l
        local function get(key, options)
            if options.renew then redis.call('EXPIRE', key, 60) end
            return redis.call('GET', key)
        end
        local function f(keys) return get(keys[1], {}) end
        redis.register_function{function_name = 'f', callback = f, flags = {'no-writes'}}";
    let report = check(text);
    assert_eq!((names(&report), report.findings[0].0), (vec!["read_only"], Level::Warn));
}

#[test]
fn an_error_case_that_could_be_the_servers_or_could_not_arrive_is_refused() {
    for (pattern, words) in [
        ("A = {err = 'ERR'}", "not the script's"),
        ("A = {err = 'NOPERM go away'}", "start with `NOPERM`"),
        ("A = {err = ''}", "no error reaches the client"),
        ("A = {err = 'a\\nb'}", "no error reaches the client"),
        ("A = {err = <text>}", "in quotes"),
        ("A = {err = 'a', 1}", "expected `}`"),
        ("A = {1, {err = 'a'}}", "a whole case"),
        ("{err = 'a'}", "with a name"),
    ] {
        assert_says(&check(&format!("-- RETURN {pattern}\nreturn 1")), &[words]);
    }
}

#[test]
fn what_a_siblings_setresp_used_to_hide_is_in_the_third_set() {
    let text = "#!lua name=l
        redis.register_function('a', function() redis.setresp(3) end)
        redis.register_function('b', function(keys) return redis.call('GET', keys[1]) > 1 end)";
    let levels = ["checks=2 deny=warnings", "checks=3"].map(|options| {
        let findings = crate::check_with(text, options).findings;
        let finding =
            findings.iter().find(|it| it.1.check == Some(redis_script_analyzer::Check::Types));
        finding.unwrap().0
    });
    assert_eq!(levels, [redis_script_analyzer::Level::Warn, redis_script_analyzer::Level::Deny]);
}
