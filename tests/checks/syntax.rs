//! `syntax` against `SCRIPT LOAD`, and input that is no script at all.

use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::{Check, Diagnostic, Options, Span, check_file};
use test_servers::{Program, Release, Server};

use crate::{assert_says, check, check_with, names};

#[rustfmt::skip]
const SNIPPETS: &[&str] = &[
    "", "return", "return;", "return;;", ";return 1", "local a;;", "local a = 1;",
    "return 1 return 2", "break", "do break end", "while true do break end",
    "while true do break local a end", "while true do local function f() break end end",
    "return 1 local a", "return 1 end local function g()", "goto a", "local goto = 1", "::a::",
    "continue", "return 7//2", "return 1!=2", "return 1&2", "return 1<<2", "return ~1",
    "local a a+=1", "local a <const> = 1", "local é", "print(1,)", "return \"a\":len()",
    "return (\"a\"):len()", "local a (a) = 1", "local a a() = 1", "local a a.b, a[1] = 1, 2",
    "local a a", "return `a`", "return '`' -- `", "return $", "return 1 \0", "return '\0'",
    "return\u{c}1\u{b}", "return \u{a0}1",
    "return 0x10, 0XfF, 0x1p4, .5e1, 5., 1e5, 1E-5, 3.e+2, 007", "return 0x", "return 0x1.8p1",
    "return 0x.8", "return 0x1p-1", "return 0b11", "return 1_000", "return 1LL", "return 1..2",
    "return 1 ..2", "return 0x10..'a'", "return 0xe+1", "return 1e", "return 1and 2",
    "if 1==1then end", "return 1e999", "return 1inf", "return 1.5.2", r#"return "\x41\u{41}\z\d""#,
    r#"return "\255\2555""#, r#"return "\256""#, r#"return "\300""#, "return 'a\\\r\nb'",
    "return 'a\nb'", "return 'a", "return 'a\\", "return 'é\\é'", "return [[a[[b]]",
    "--[[ a [[ b ]]", "return [==[a]]b]=]]==]", "return [=a", "return [[a", "--[[ open",
    "--[==[ ]==] return 1", "--[= no block\nreturn 1", "-- a\rreturn )", "return 1 --",
    "--[[\n--]] return 1", "local f local a=f\n(1)", "local f f\n'x'", "local f f\n{}",
    "local f f --[[\n]] (1)", "local f f:g\n(1)", "local f f(\n1\n)(2)", "local f f[[\n]](1)",
    "local f local a=f;\n(f)(1)", "return ...", "local function f() return ... end",
    "local function f(...) return function() return ... end end", "local function f(..., a) end",
    "local function f(a,) end", "local function f(a, ...) return arg, ... end",
    "return {1; 2, [3] = 4, a = 5,}", "return {,}", "return {1,,2}", "return - - not #'a' ^ -1",
    "for a.b = 1, 2 do end", "for a = 1 do end", "for a, b = 1, 2 do end", "for a in 1, 2 do end",
    "repeat until 1", "repeat break until 1", "if 1 then else else end",
    "if 1 then elseif 2 then end", "function KEYS.a.b:c() end", "function KEYS:a.b() end",
    "local function a.b() end", "local 1", "local", "return 1,", "return ()", "end", "local a = ",
    "local a = {} a:b", "return a.end", "local nil", "#!lua\n", "#!lua", "#!lua\r\nreturn 1",
    "#!lua\tflags=no-writes  flags=allow-oom,allow-oom\nreturn 1", "#!lua flags=\nreturn 1",
    "#!lua flags=\"no-writes\"\nreturn 1", "#!lua flags=no-writes,\nreturn 1",
    "#!lua flags=no-writes, allow-oom\nreturn 1", "#!lua flags=No-Writes\nreturn 1",
    "#!lua title=x\nreturn 1", "#!lua -- c\nreturn 1", "#! lua\nreturn 1",
    "#!/usr/bin/lua\nreturn 1", "#!LUA\nreturn 1", "\n#!lua\nreturn 1", " #!lua\nreturn 1",
    "-- c\n#!lua\nreturn 1", "#!lua flags=no-cluster,allow-stale,allow-cross-slot-keys\n",
    "return.5", "return 1 and.5 or.5e1", "a.5 = 1", "return 'a'..5", "return 1 ...5", "return-.5",
];

/// Each of Lua's limits, at the last size that loads and the first that does not.
fn at_the_limits() -> Vec<String> {
    let nest = |open: &str, middle: &str, close: &str, depth| {
        open.repeat(depth) + middle + &close.repeat(depth)
    };
    let list = |prefix: &str, count: usize| {
        (0..count).map(|index| format!("{prefix}{index}")).collect::<Vec<_>>().join(",")
    };
    let scripts = |more: usize| {
        [
            nest("do ", "", "end ", 199 + more),
            nest("if 1 then ", "", "end ", 199 + more),
            format!("return {}", nest("{", "", "}", 199 + more)),
            format!("return {}", nest("(", "1", ")", 198 + more)),
            format!("return {}1", "not ".repeat(198 + more)),
            format!("return {}1", "1 ..".repeat(198 + more)),
            format!("return {}1", "2^".repeat(198 + more)),
            nest("pcall(function() ", "", "end) ", 99 + more),
            format!("local {}", list("a", 200 + more)),
            format!("local {} for i = 1, 2 do end", list("a", 196 + more)),
            format!("local function f({}, ...) end", list("a", 199 + more)),
            format!(
                "local {0} return function() return function() return {0} end end",
                list("a", 60 + more)
            ),
            format!("return pcall({})", list("", 248 + more)),
            format!("local {} return pcall(1, pcall({}))", list("a", 100), list("", 146 + more)),
            format!("return {}", list("", 249 + more)),
            format!("{} = 1", list("a", 200 + more)),
        ]
    };
    let long = [
        format!("return {{{}}}", list("", 1000)),
        format!("return {}1", "1+".repeat(20_000)),
        "do local a end ".repeat(300),
        format!("local a return {}1", "-a^2 + #a * -1 + ".repeat(500)),
        format!("local a return {}1", "a .. a or not a and ".repeat(500)),
        format!("local a {}", "a = a .. -a:f'a' ".repeat(500)),
        format!("local a {}", "a = a .. a .. a do end ".repeat(500)),
    ];
    scripts(0).into_iter().chain(scripts(1)).chain(long).collect()
}

#[test]
fn the_verdict_is_that_of_script_load() {
    // What only Redis 6.2 refuses is the `version` check's business, and it loads some text that is no Lua.
    let releases = [Release::Redis7_2, Release::Redis8_8, Release::Valkey9_1];
    let Some(programs) = releases.map(Program::of).into_iter().collect::<Option<Vec<_>>>() else {
        return;
    };
    let servers: Vec<_> = programs.iter().map(Server::start).collect();
    let mut wrong = Vec::new();
    for text in SNIPPETS.iter().map(ToString::to_string).chain(at_the_limits()) {
        let loads = servers.iter().any(|server| {
            redis::cmd("SCRIPT").arg("LOAD").arg(&text).exec(&mut server.connect()).is_ok()
        });
        let names = names(&check(&text));
        if loads == names.contains(&Check::Syntax.name()) || names.contains(&"unnamed") {
            wrong.push(format!("{} bytes, loads: {loads}: {:.60}", text.len(), text));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn valid_lua_nested_190_deep_is_analysed_to_the_bottom() {
    for (open, close) in [
        ("if ARGV[1] == 'a' then ", "end "),
        ("for i = 1, 2 do n = n + 1 ", "end "),
        ("local function f() ", "end f() "),
    ] {
        let depth = if open.starts_with("for") { 45 } else { 190 };
        let text =
            format!("local n = 0 {}n = undefined {}", open.repeat(depth), close.repeat(depth));
        assert_eq!(
            names(&check_with(&format!("-- ARGV[1] a\n{text}"), "allow=unused")),
            ["global"],
            "{open}"
        );
    }
}

#[test]
fn absurd_nesting_is_an_error_and_no_overflow() {
    for piece in [
        "(",
        "{",
        "do ",
        "if a then ",
        "not ",
        "- ",
        "a..",
        "a^",
        "a[",
        "f(function() ",
        "repeat ",
        "a..-",
        "a..a+",
        "a.b:c''..",
        "function() end..",
        "{}^",
    ] {
        let start = if piece.starts_with(['d', 'i', 'r']) { "" } else { "return " };
        assert_says(
            &check(&format!("{start}{}", piece.repeat(100_000))),
            &["[syntax]", "200 syntax levels"],
        );
    }
}

#[test]
fn the_deepest_nesting_that_is_parsed_fits_the_stack() {
    for (open, close, depth) in [
        ("if a then ", "end ", 399),
        ("for i = 1, 2 do ", "end ", 399),
        ("a = function() ", "end ", 399),
        ("repeat until function() ", "end ", 399),
        ("a = {a = a or a and a < a + a * function() ", "end} ", 199),
    ] {
        let text = open.repeat(depth) + &close.repeat(depth);
        assert_says(&check(&text), &["200 syntax levels"]);
    }
}

#[test]
fn very_long_flat_chains_are_valid() {
    for link in ["+1", " or 1", ".a", "()"] {
        assert_eq!(
            names(&check(&format!("local a = cjson.decode('1') return a{}", link.repeat(100_000)))),
            [""; 0],
            "{link}"
        );
    }
}

#[test]
fn files_that_are_not_scripts_get_a_clear_error() {
    let folder = tempfile::tempdir().unwrap();
    let check_bytes = |bytes: &[u8]| {
        std::fs::write(folder.path().join("a.lua"), bytes).unwrap();
        check_file(folder.path(), "a.lua", &Signature::default(), &Options::default())
    };
    assert!(check_bytes(b"").contract.is_some());
    assert_says(
        &check_bytes(b"-- ok\r\n-- caf\xe9\r\nreturn 1"),
        &["is not UTF-8", "0xE9", "a.lua:2:7"],
    );
    assert_says(&check_bytes(b"\xff\xfer\0e\0"), &["is not UTF-8", "a.lua:1:1"]);
    assert!(check_bytes(&vec![b' '; 2 << 20]).findings.is_empty());
    assert_says(&check_bytes(&vec![b' '; (2 << 20) + 1]), &["larger than 2 MiB"]);

    let missing =
        check_file(folder.path(), "scripts/b.lua", &Signature::default(), &Options::default());
    assert_says(
        &missing,
        &[&folder.path().join("scripts/b.lua").display().to_string(), "`Cargo.toml`"],
    );
}

#[test]
fn a_message_names_what_is_missing_and_both_ends_of_what_is_open() {
    for (text, title, place, opener) in [
        ("if a then\nf()", "expected `end`, but the script ends", "2:3", "if a"),
        ("repeat\nend", "expected `until`, but found `end`", "2:1", "repeat"),
        ("f(1, g(2)\nlocal a", "expected `)`, but found `local`", "2:1", "f(1"),
        ("f(\nlocal a", "expected `)`, but found `local`", "2:1", "f("),
        ("return (1\nend", "expected `)`, but found `end`", "2:1", "return ("),
        ("return {1,\nend", "expected `}`, but found `end`", "2:1", "return {"),
        ("return a[1\n}", "expected `]`, but found `}`", "2:1", "return a["),
        ("local a =\nlocal b", "expected a value, but found `local`", "2:1", ""),
        ("a.\n'b'", "expected a name, but found a string", "2:1", ""),
        ("if a\nf() end", "expected `then`, but found `f`", "2:1", ""),
        ("do\n) end", "expected a statement, but found `)`", "2:1", ""),
        ("return 1\nreturn 2", "expected the block to end after `return`", "2:1", ""),
        ("while a do break\nf() end", "expected the block to end after `break`", "2:1", ""),
    ] {
        let report = check(text);
        let is_syntax = |it: &&Diagnostic| it.check == Some(Check::Syntax);
        let error = report.findings.iter().map(|(_, it)| it).find(is_syntax).unwrap();
        assert_says(&report, &[title, &format!("test.lua:{place}\n")]);
        let is_open = |(span, label): &(Span, String)| {
            label == "this is still open" && span.start < opener.len()
        };
        assert_eq!(error.labels.iter().any(is_open), !opener.is_empty(), "{text}");
    }
}
