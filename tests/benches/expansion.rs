//! A whole expansion beside `full_moon`'s bare parse, unoptimised, as macros are built.

#[path = "../../macros/src/expand/mod.rs"]
mod expand;

use std::process::Command;

use quote::quote;
use redis_script_analyzer::contract::Signature;
use redis_script_analyzer::{Options, check_text};
use redis_script_tests::measure::{long_script, row, seconds};

/// `expand` reads it from its crate's root.
mod features {
    pub(crate) const FRED: bool = false;
    pub const ONCE: bool = true;
}

/// Scripts whose middle part repeats, with `$` for its number.
const REPEATED: [(&str, [&str; 3]); 8] = [
    (
        "`break`s",
        ["local n = 0 while true do\n", "n = n + ARGV[1] if n > $ then break end\n", "end"],
    ),
    (
        "`return`s",
        ["local function f(n)\n", "if n + $ > 9 then return $ end\n", "end f(ARGV[1] + 0)"],
    ),
    (
        "`elseif`s",
        ["if false then\n", "elseif ARGV[1] + $ > 9 then redis.call('INCR', KEYS[1])\n", "end"],
    ),
    ("keys", ["", "redis.call('SET', KEYS[1] .. $, 1, 'EX', 9)\n", ""]),
    ("table's items", ["local t = {}\n", "t[#t + 1] = $ t.f$ = #t\n", "return t"]),
    ("`allow` comments", ["do end\n", "-- allow(undeclared_key)\nredis.call('GET', 'a')\n", ""]),
    ("includes", ["do end\n", "--- @include 'part$'\n", ""]),
    ("letters of a misspelt name", ["local a = 1 return ", "abcdefghij", ""]),
];

fn main() {
    if !cfg!(debug_assertions) {
        let again = ["bench", "--quiet", "--profile", "dev", "--bench", "expansion"];
        assert!(Command::new(env!("CARGO")).args(again).status().unwrap().success());
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let [_, medium, large] = [(100, 101), (1000, 41), (10_000, 11)].map(|(lines, rounds)| {
        let text = long_script(lines);
        std::fs::write(folder.path().join("a.lua"), &text).unwrap();
        let expand = || {
            expand::expand(
                folder.path(),
                quote!("a.lua", cluster, deny(warnings)),
                quote!(
                    fn a();
                ),
                |_| unreachable!("the script is a file"),
            )
        };
        assert!(!expand().to_string().contains("compile_error"));
        let mut parse = || _ = full_moon::parse_fallible(&text, full_moon::LuaVersion::lua51());
        let times = seconds(rounds, [&mut || _ = expand(), &mut parse]).map(|time| time * 1e3);
        row(&format!("Expansion of {lines} lines"), times, "ms");
        times[0]
    });
    row("Expansion of ten times the lines", [large, medium], "ms");

    let root = folder.path();
    for index in 0..3000 {
        std::fs::write(root.join(format!("part{index}.lua")), "redis.call('PING')\n").unwrap();
    }
    for (name, [start, part, end]) in REPEATED {
        let [mut small, mut large] = [300, 3000].map(|count| {
            let parts: String = (0..count).map(|it| part.replace('$', &it.to_string())).collect();
            let text = format!("-- KEYS[1] key\n-- ARGV[1] n: u32\n{start}{parts}{end}");
            move || {
                _ = check_text(root, "a.lua", &text, &Signature::default(), &Options::default());
            }
        });
        let times = seconds(5, [&mut large, &mut small]).map(|time| time * 1e3);
        row(&format!("Checking ten times the {name}"), times, "ms");
    }
}
