//! Lua positions, wording and levels. trybuild strips the positions from its snapshots.

use redis_script_analyzer::Level::{self, Deny, Warn};

use crate::{assert_says, check, check_with, names, rendered};

#[test]
fn a_message_has_the_name_the_position_both_sides_and_a_fix() {
    let report = check("-- KEYS[1] post\nreturn {KEYS[1], redis.call('GET', KEYS[2])}");
    let expected = "\
[numkeys] the script reads KEYS[2] but declares 1 key
 --> test.lua:2:36
  |
1 | -- KEYS[1] post
  |    ------------ the last declared key
2 | return {KEYS[1], redis.call('GET', KEYS[2])}
  |                                    ^^^^^^^ not declared
  |
  = help: add `-- KEYS[2] name` to the header, or correct the index
";
    assert_eq!(rendered(&report), expected);
}

#[test]
fn columns_count_characters_whatever_the_line_ends() {
    assert_says(&check("\u{feff}-- é\r\n\r\n\treturn 'é语' .. nope"), &["test.lua:3:17\n"]);
}

#[test]
fn all_findings_come_at_once_in_the_order_of_the_text() {
    let report = check(
        "-- KEYS[1] a b\n-- ARGV[1] spare\nx = '\\x41'\nredis.call('GETT', KEYS[5])\nreturn ARGV[2]",
    );
    assert_eq!(
        names(&report),
        ["syntax", "unused", "global", "escape", "unknown_command", "numargs"]
    );
}

#[test]
fn the_proposed_header_is_ready_to_paste() {
    for (body, expected) in [
        (
            "local waitKey, b = KEYS[1], 2\nlocal ttl = tonumber(ARGV[2]) or 60\nredis.call('SETEX', waitKey, ttl, ARGV[1])\nreturn {unpack(KEYS)}",
            "-- KEYS[1] wait_key\n-- KEYS[2..] keys\n-- ARGV[1] arg1\n-- ARGV[2] ttl: u32",
        ),
        (
            "return redis.call('SET', KEYS.lock, ARGV.token .. ARGV.token)",
            "-- KEYS.lock\n-- ARGV.token",
        ),
        ("return redis.call('DEL', KEYS.lock, KEYS[1])", "-- KEYS[1] key1\n-- KEYS[2] lock"),
    ] {
        let message = rendered(&check(body));
        let header: Vec<_> =
            message.lines().map(str::trim).filter(|line| line.starts_with("-- ")).collect();
        assert_eq!(header.join("\n"), expected);
        assert_eq!(rendered(&check(&format!("{expected}\n{body}"))), "");
    }
}

#[test]
fn messages_propose_the_likely_fix() {
    for (text, fix) in [
        ("redis.cal('PING')", "did you mean `redis.call`?"),
        ("local total = 1 return totl", "did you mean `total`?"),
        ("return table.unpack({})", "the global `unpack`"),
        ("redis.call('hgetal')", "did you mean `HGETALL`?"),
        ("redis.call('XGROUP', 'CRATE')", "did you mean `CREATE`?"),
        ("redis.call('BRANDNEW')", "`-- allow(unknown_command)`"),
        ("-- ARGV[1] a\nreturn ARGV[1] > 5", "write `tonumber(ARGV[1])`"),
        ("-- ARGV.end\nreturn ARGV.end", "`ARGV['end']`"),
        ("return 1 != 2", "write `~=`"),
        ("local a a += 1", "`x = x + 1`"),
        ("for i = 1, 2 do continue end", "no `goto` or `continue`"),
        ("-- banner\n#!lua\n", "the very first thing"),
        ("#!lua flags=no-write\n", "did you mean `no-writes`?"),
        ("-- KEYS[1] a = k1\n-- KEYS[2] b = k2", "`{k}1` and `{k}2`"),
        ("-- KEYS[1] a = cart:<id>\n-- KEYS[2] b = total:<id>", "`cart:{<id>}` and `total:{<id>}`"),
    ] {
        assert_says(&check_with(text, "cluster"), &[fix]);
    }
}

fn levels(text: &str, options: &str) -> Vec<Level> {
    check_with(text, options).findings.iter().map(|&(level, _)| level).collect()
}

#[test]
fn in_the_second_set_allow_warnings_means_the_same_in_lua_as_in_rust() {
    let (key, guess) =
        ("redis.call('GET', 'a')", "-- KEYS[1] a\nreturn (redis.call('GET', KEYS[1]) or 0) > 1");
    for (text, options, first, second) in [
        (key, "", &[][..], &[][..]),
        (key, "cluster", &[], &[Deny]),
        (key, "deny=undeclared_key", &[], &[Deny]),
        (key, "warn=undeclared_key", &[], &[Warn]),
        (key, "deny=warnings", &[], &[]),
        (guess, "", &[Warn], &[]),
    ] {
        let in_lua = format!("-- allow(warnings)\n{text}");
        assert_eq!(levels(&in_lua, options), first, "{options}");
        assert_eq!(levels(&in_lua, &format!("{options} checks=2")), second, "{options}");
        assert_eq!(levels(text, &format!("{options} checks=2 allow=warnings")), second);
    }
}

#[test]
fn levels_follow_the_options() {
    let text = "redis.call('GET', 'a') x = 1";
    assert_eq!(levels(text, ""), [Warn, Deny]);
    assert_eq!(levels(text, "cluster"), [Deny, Deny]);
    assert_eq!(levels(text, "cluster warn=undeclared_key warn=global"), [Warn, Warn]);
    assert_eq!(levels(text, "deny=warnings allow=global"), [Deny]);
    assert_eq!(levels(text, "warn=undeclared_key deny=warnings"), [Warn, Deny]);
    assert_eq!(levels("redis.pcall('GET', 'a')", "cluster"), [Warn]);
    assert_eq!(levels("return )", "allow=syntax"), [Deny]);
    assert_eq!(levels("-- allow(from_a_later_release)", "deny=warnings"), [Warn]);
    assert_eq!(levels("-- ARGV[1] a\nreturn (redis.call('ECHO', ARGV[1]) or 0) > 1", ""), [Deny]);
    assert_eq!(levels("-- KEYS[1] a\nreturn (redis.call('GET', KEYS[1]) or 0) > 1", ""), [Warn]);
}

#[test]
fn the_same_script_always_gives_the_same_findings() {
    // Whichever of these is analysed first decides whether the other's read counts as tested.
    let text = "-- KEYS[1] key\n-- ARGV[1] name\nlocal actions = {
        probe = function() return redis.call('EXISTS', KEYS[1]) end,
        add = function() return redis.call('GET', KEYS[1]) + 1 end }
        return actions[ARGV[1]]()";
    let all: std::collections::HashSet<_> =
        (0..40).map(|_| crate::rendered(&crate::check(text))).collect();
    assert_eq!(all.len(), 1);
}

#[test]
fn undeclared_keys_are_one_warning_and_stay_errors_each() {
    let allowed = "redis.call('DEL', 'meant') -- allow(undeclared_key)\n";
    let others: String =
        ('a'..='h').map(|key| ["redis.call('DEL', '", &key.to_string(), "')\n"].concat()).collect();
    let script = [allowed, &others].concat();
    let report = crate::check_with(&script, "");
    let [(_, warning)] = &report.findings[..] else { panic!("{}", crate::rendered(&report)) };
    let text = warning.render(&report.source);
    assert_eq!(warning.labels.len(), 8, "{text}");
    assert!(text.contains("also at test.lua:8:19, test.lua:9:19"), "{text}");
    assert!(text.contains("`KEYS.user(id)`") && !text.contains("'meant'"), "{text}");
    for options in ["cluster", "deny=undeclared_key"] {
        assert_eq!(crate::check_with(&script, options).findings.len(), 8);
    }
}
