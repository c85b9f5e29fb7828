//! A whole expansion beside `full_moon`'s bare parse, unoptimised, as macros are built.

#[path = "../../macros/src/expand/mod.rs"]
mod expand;

use std::process::Command;

use quote::quote;
use redis_script_tests::measure::{long_script, row, seconds};

/// `expand` reads it from its crate's root.
const HAS_FEATURE_ONCE: bool = true;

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
}
