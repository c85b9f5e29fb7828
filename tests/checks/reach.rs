//! How far the analysis follows a script, which set reports what it finds there, and where it gives up.

use redis_script_analyzer::{Level, Limit};

use crate::{check, check_with, names, rendered};

const HEADER: &str = "-- allow(unused)\n-- KEYS[1] key\n-- ARGV[1] n: u32\n";

fn levels(body: &str, options: &str) -> Vec<Level> {
    let report = check_with(&[HEADER, body].concat(), options);
    report.findings.iter().map(|&(level, _)| level).collect()
}

#[test]
fn what_the_released_analysis_gave_up_on_is_an_error_only_in_the_third_set() {
    let nested = format!(
        "local t = {{}} {}local n = t + 1 t = {{}}{}",
        "for _ = 1, 2 do ".repeat(4),
        " end".repeat(4)
    );
    for body in [
        "local M = {} function M.over(n) return n > 5 end return M.over(ARGV[1])",
        "local M = {LIMIT = 5} function M:limit() return self.LIMIT end return ARGV[1] > M:limit()",
        "local M = {name = function() return 'GETT' end} return redis.call(M.name(), KEYS[1])",
        "local function never() return _G end return missing",
        "local function never() return loadstring('') end return ARGV[2]",
        "local a, b, c, s = 1, 1, 1, 'x' for _ = 1, 9 do a, b, c, s = b, c, 'x', 'y' end return s > 1",
        &nested,
    ] {
        assert_eq!(levels(body, "checks=2 deny=warnings"), [Level::Warn], "{body}");
        assert_eq!(levels(body, "checks=3"), [Level::Deny], "{body}");
    }
}

#[test]
fn an_error_that_was_found_before_keeps_its_set() {
    let body = "local M = {} function M.f() return redis.call('GETT', KEYS[1]) end return M.f()";
    assert_eq!(levels(body, "checks=1"), [Level::Deny]);
}

#[test]
fn a_module_field_that_may_change_is_not_trusted() {
    for change in [
        "M.get = function() return 1 end",
        "local other = M other.get = function() return 1 end",
        "M[ARGV[1]] = function() return 1 end",
        "function M:swap() self.get = function() return 1 end end M:swap()",
        "function M.swap(t) t.get = function() return 1 end end M:swap()",
        "rawset(M, 'get', function() return 1 end)",
    ] {
        let body = format!(
            "local M = {{}} function M.get() return 'text' end {change} return M.get() > 0"
        );
        assert_eq!(levels(&body, "checks=3"), [], "{change}");
    }
}

#[test]
fn a_late_branch_counts_like_an_early_one() {
    let arms =
        (1..12).map(|n| format!("elseif ARGV[1] == '{n}' then redis.call('SET', KEYS[1], {n})\n"));
    let script = |last: &str| {
        let arms: String = arms.clone().collect();
        format!(
            "{HEADER}if ARGV[1] == '0' then redis.call('SET', KEYS[1], 0)\n{arms}else {last} end return redis.call('TTL', KEYS[1])"
        )
    };
    assert_eq!(rendered(&check(&script("redis.call('SETEX', KEYS[1], 9, 1)"))), "");
    assert_eq!(names(&check(&script("redis.call('SET', KEYS[1], 1)"))), ["lost_expiry"]);
}

#[test]
fn the_report_says_where_the_analysis_gave_up() {
    let doubling = (1..30)
        .map(|n| format!("local function f{n}() f{0}() f{0}() return 1 + 1 end ", n - 1))
        .collect::<Vec<_>>()
        .concat();
    for (body, limit, place) in [
        ("return _G[ARGV[1]]", Limit::Globals, "_G"),
        ("table.remove(ARGV, 1)", Limit::Entries, "table.remove(ARGV, 1)"),
        ("local t = {} t[1] = function() end", Limit::Callers, "function() end"),
        ("redis.call(ARGV[1])", Limit::Command, "redis.call(ARGV[1])"),
        (&format!("local function f0() return 1 end {doubling} f29()"), Limit::Effort, "f28()"),
        (&format!("return 1{}", " + 1".repeat(1100)), Limit::Depth, "1 + 1"),
    ] {
        let report = check(&[HEADER, body].concat());
        let mut places = report.gave_up.iter().filter(|it| it.1 == limit);
        assert!(places.any(|it| report.source.text[it.0.range()].starts_with(place)), "{limit:?}");
    }
    assert_eq!(
        check("local M = {} function M.f() end local function g() return _G end M.f()").gave_up,
        []
    );
}

#[test]
fn a_callback_in_a_module_is_checked_against_its_header_in_the_third_set() {
    let library = |body: &str| {
        format!(
            "#!lua name=l\nlocal M = {{}}\nfunction M.f(keys) {body} end\n-- KEYS[1] key\nredis.register_function('f', M.f)"
        )
    };
    for (body, older) in
        [("return {keys[1], keys[2]}", Level::Warn), ("redis.call('GETT', keys[1])", Level::Deny)]
    {
        for (options, expected) in [("checks=2 deny=warnings", older), ("checks=3", Level::Deny)] {
            let findings = check_with(&library(body), options).findings;
            assert_eq!(
                findings.iter().map(|it| it.0).collect::<Vec<_>>(),
                [expected],
                "{body} {options}"
            );
        }
    }
}
