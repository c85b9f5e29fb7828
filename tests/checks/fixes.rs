//! The edits that an editor offers.

use redis_script_analyzer::tooling::AllowFixes;
use redis_script_analyzer::{Check, Fix, Report};

use crate::{check, check_with, names};

fn apply(report: &Report, fix: &Fix) -> String {
    let mut text = report.source.text.clone();
    text.replace_range(fix.span.range(), &fix.replacement);
    text
}

/// `«old→new»` marks the edit.
#[test]
fn a_fix_mends_its_finding() {
    for marked in [
        "if 1 «!=→~=» redis.call('DBSIZE') then return 1 end",
        "local a = redis.call('PING') return a«&&→ and »a",
        "return («!→not »redis.call('PING'))",
        "if redis.call('DBSIZE') «=→==» 1 then return 1 end",
        "#!lua flags=«no-write→no-writes»\nreturn 1",
        "local total = 1 return «totl→total»",
        "local total = 1 «totl→total» = 2 return total",
        "«→local »function helper() end",
        "return «null→nil»",
        "return «table.unpack→unpack»({1})",
        "return math.«flor→floor»(1)",
        "return redis.call('«PNIG→PING»')",
        "return redis.call('CLUSTER', \"«KEYSLT→KEYSLOT»\", 'a')",
        "return '«\\x41→\\065»1'",
        "-- ARGV[1] «a→_a»: u32\nreturn 1",
        "-- ARGV[1] a\n«→-- ARGV[2] argument2\n»return ARGV[1] .. ARGV[2]",
        "-- ARGV[1?] a\n«→-- ARGV[2?] argument2\n»return ARGV[1] or ARGV[2]",
        "-- Echoes.\n  «→-- KEYS[1] name\n  »local name = KEYS[1] return name",
        "-- ARGV[1] a: u32\nreturn «ARGV[1]→tonumber(ARGV[1])» > 5",
        "-- ARGV[1] a: u32\n-- ARGV[2] b: u32\nreturn «ARGV[1] < ARGV[2]→tonumber(ARGV[1]) < tonumber(ARGV[2])»",
        "local n = redis.pcall('DBSIZE') return «n.err→(type(n) == 'table' and n.err or nil)» ~= nil",
        "local a, b = «redis.call('TIME')→unpack(redis.call('TIME'))» return {a, b}",
    ] {
        let [before, old, new, after] = marked.split(['«', '→', '»']).collect::<Vec<_>>()[..]
        else {
            panic!("{marked}")
        };
        let report = check(&[before, old, after].concat());
        let fix = report.findings[0].1.fix.as_ref().unwrap_or_else(|| panic!("{marked}"));
        assert_eq!(apply(&report, fix), [before, new, after].concat());
        assert_eq!(names(&check(&apply(&report, fix))), [""; 0], "{marked}");
    }
}

#[test]
fn over_all_cases_a_fix_keeps_the_syntax_and_an_allow_silences_its_finding() {
    // One warning of `undeclared_key` may have many places, of which an `allow` covers one.
    let count = |report: &Report, check| -> usize {
        let findings = report.findings.iter().filter(|it| it.1.check == check);
        findings.map(|it| it.1.labels.len().max(1)).sum()
    };
    for case in redis_script_tools::cases::all() {
        let report = check_with(&case.text, &case.options);
        for (_, finding) in
            report.findings.iter().filter(|_| count(&report, Some(Check::Syntax)) == 0)
        {
            let allow = AllowFixes::new(&report).of(finding);
            for (fix, is_allow) in [(finding.fix.as_deref(), false), (allow.as_ref(), true)] {
                let Some(text) = fix.map(|fix| apply(&report, fix)) else { continue };
                let after = check_with(&text, &case.options);
                assert_eq!(count(&after, Some(Check::Syntax)), 0, "{case}: {fix:?} in\n{text}");
                let is_silenced = count(&after, finding.check) < count(&report, finding.check);
                assert!(is_silenced || !is_allow, "{case}: {fix:?} in\n{text}");
            }
        }
    }
}

#[test]
fn an_allow_covers_no_more_than_its_statement() {
    for first in
        ["a = 1", "a = 1 -- allow(scan)", "do a = 1 end", "do end a = 1; a = 2", "do end\na = {\n}"]
    {
        let report = check(&format!("{first}\nb = 2"));
        let fix = AllowFixes::new(&report).of(&report.findings[0].1).unwrap();
        let text = apply(&report, &fix);
        assert_eq!(check(&text).findings.len(), report.findings.len() - 1, "{text}");
    }
}

#[test]
fn no_fix_repeats_reorders_or_cuts_what_is_sent() {
    for body in [
        "return redis.pcall('SET', KEYS[1], ARGV[1], 'NX').err",
        "return redis.pcall('INCRBY', KEYS[1], ARGV[1]).err",
        "local ok, why = redis.call('INCRBY', KEYS[1], ARGV[1]) return {ok, why}",
        "local function words() return ARGV[1], 'GET' end
         redis.call('EXPIRE', KEYS[1], 9) redis.call('SET', KEYS[1], words())",
        "return redis.call('GET', KEYS[1] .. ARGV[1]) == {}",
        "redis.call('ZRANGEBYSCORE', KEYS[1], 9 + redis.call('ZCARD', KEYS[1]), -redis.call('ZCARD', KEYS[1]))",
    ] {
        let report = check(&format!("-- allow(unused)\n-- KEYS[1] key\n-- ARGV[1] n: u32\n{body}"));
        assert!(!report.findings.is_empty(), "{body}");
        assert!(report.findings.iter().all(|(_, finding)| finding.fix.is_none()), "{body}");
    }
}

#[test]
fn a_fix_keeps_the_grouping_and_the_number_of_values() {
    for (body, mended) in [
        ("return 'n' .. tonumber(ARGV[1] or 0)", "return 'n' .. (ARGV[1] or 0)"),
        ("return assert(ARGV[1], 'no') > 5", "return tonumber((assert(ARGV[1], 'no'))) > 5"),
    ] {
        let report = check(&format!("-- ARGV[1] id: u64\n{body}"));
        let text = apply(&report, report.findings[0].1.fix.as_ref().unwrap());
        assert!(text.ends_with(mended), "{text}");
    }
}
