//! Which files are scripts, and what each is checked against.

use std::os::unix::fs::symlink;

use crate::{Folder, MANIFEST, MISSPELT, program, run_in};

#[test]
fn ignored_files_are_left_out_unless_they_are_named() {
    let folder = Folder::of(&[
        (".gitignore", "vendor/\n*.gen.lua\n"),
        ("vendor/a.lua", MISSPELT),
        ("src/b.gen.lua", MISSPELT),
        ("src/c.lua", MISSPELT),
        ("target/CACHEDIR.TAG", ""),
        ("target/package/d.lua", MISSPELT),
        ("script.redis", MISSPELT),
    ]);
    assert_eq!(folder.findings(""), ["src/c.lua:1:19 error unknown_command"]);
    assert_eq!(folder.findings("src"), ["src/c.lua:1:19 error unknown_command"]);
    assert_eq!(folder.findings("vendor src/b.gen.lua script.redis").len(), 3);
}

#[test]
fn only_the_projects_own_ignore_files_count() {
    for (top, text) in
        [(".git/HEAD", ""), (".git", "gitdir: x"), ("Cargo.toml", MANIFEST), ("x", "")]
    {
        let folder = Folder::of(&[
            (".gitignore", "*"),
            (".ignore", "*.lua"),
            ("config/git/ignore", "*"),
            (&format!("repo/{top}"), text),
            ("repo/.gitignore", "/src/lua/b.lua\n*.gen.lua"),
            ("repo/src/.gitignore", "!a.gen.lua"),
            ("repo/src/lua/a.gen.lua", MISSPELT),
            ("repo/src/lua/b.lua", MISSPELT),
            ("repo/src/lua/c.gen.lua", MISSPELT),
        ]);
        for words in ["check", "check src", "check src/lua"] {
            let mut check = program(&folder.path("repo"), words);
            check.env("HOME", folder.path("")).env("XDG_CONFIG_HOME", folder.path("config"));
            let out = String::from_utf8(check.output().unwrap().stdout).unwrap();
            assert!(out.contains("a.gen.lua") && out.contains("checked 1 file"), "{top}: {out}");
        }
    }
}

#[test]
fn an_ignore_file_above_the_checkout_does_not_hide_a_linked_folder() {
    let folder =
        Folder::of(&[(".gitignore", "*.lua"), ("app/.git/HEAD", ""), ("common/a.lua", MISSPELT)]);
    symlink("../common", folder.path("app/link")).unwrap();
    assert_eq!(folder.findings("app"), ["common/a.lua:1:19 error unknown_command"]);
}

#[test]
fn linked_folders_are_checked_once_and_loops_end() {
    let folder = Folder::of(&[
        ("app/.gitignore", "ignored"),
        ("common/a.lua", MISSPELT),
        ("other/b.lua", MISSPELT),
        ("cache/CACHEDIR.TAG", ""),
        ("cache/c.lua", MISSPELT),
    ]);
    for (link, target) in [
        ("app/one", "../common"),
        ("app/two", "../common"),
        ("common/back", "../app"),
        ("app/up", ".."),
        ("app/ignored", "../other"),
        ("app/target", "../cache"),
        ("app/broken", "nowhere"),
    ] {
        symlink(target, folder.path(link)).unwrap();
    }
    assert_eq!(folder.findings("app"), ["common/a.lua:1:19 error unknown_command"]);
}

#[test]
fn a_declaration_counts_under_cfg_attr_and_not_in_a_template() {
    let declared = ["a.lua:1:8 error numkeys"];
    for (rust, expected) in [
        (r#"#[cfg_attr(feature = "x", redis_script("a.lua"))] fn a(n: u8);"#, &declared[..]),
        (
            r#"#[cfg_attr(all(a, b), inline, cfg_attr(c, x::redis_script("a.lua"),))] fn a(n: u8);"#,
            &declared,
        ),
        (r#"cfg_if! { if #[cfg(a)] { #[redis_script("a.lua")] fn a(n: u8); } }"#, &declared),
        ("#[cfg_attr(redis_script, inline)] fn a() {}", &[]),
        ("fn f() { quote! { #[redis_script(#path)] fn #name(); } }", &[]),
        (r#"fn f() { syn::parse_quote!(mod m { #[redis_script("gone.lua")] fn a(); }) }"#, &[]),
        (r#"const A: &str = stringify!(#[redis_script("gone.lua")] fn a(););"#, &[]),
        (r#"paste! { #[redis_script("a.lua")] fn [<a b>](); }"#, &[]),
    ] {
        let lua = "return KEYS[1], ARGV[1]";
        let folder = Folder::of(&[("Cargo.toml", MANIFEST), ("src/lib.rs", rust), ("a.lua", lua)]);
        assert_eq!(folder.findings("--allow warnings"), expected, "{rust}");
    }
}

#[test]
fn a_declaration_outside_a_package_is_not_skipped_silently() {
    let folder = Folder::of(&[("a.rs", "#[redis_script] fn a() { \"return x\" }")]);
    assert_eq!(folder.findings("a.rs"), ["a.rs:1:2 warning -"]);
}

#[test]
fn other_lua_is_skipped_and_a_broken_script_is_not() {
    for (text, is_script) in [
        ("local lfs = require 'lfs'\nreturn io.read() // 2", false),
        ("local redis = require 'resty.redis'\nredis.call(ngx.var.x)", false),
        ("red:eval([[return redis.call('GET', KEYS[1])]], 1, key) -- ARGV[1]", false),
        ("KEYS = {'a'}\nredis = {call = stub}\ndofile('a.lua')\nprint(redis.call(KEYS[1]))", false),
        ("#!/usr/bin/env lua\nprint(config.KEYS[1], server.port)", false),
        ("local redis = redis\nreturn redis.call(x)", true),
        ("local json = require 'cjson'\nreturn json.decode(ARGV[1])", true),
        ("if 1 != 2 then return redis.call('PING') end", true),
        ("return server.pcall(x)", true),
        ("\u{feff}#!lua\nreturn x", true),
    ] {
        let folder = Folder::of(&[("a.lua", text)]);
        assert_eq!(folder.run("check").status == 1, is_script, "{text}");
        assert_eq!(folder.run("check a.lua").status, 1, "{text}");
    }
}

#[test]
fn an_included_file_is_checked_through_its_includers_and_once() {
    let script = "local rcall = redis.call\n--- @include 'includes/get'\nreturn get(KEYS[1])";
    let part = "local function get(key)\n  return rcall('GETT', key)\nend\n";
    let folder = Folder::of(&[("a.lua", script), ("b.lua", script), ("includes/get.lua", part)]);
    for words in ["", "a.lua b.lua", "includes", "includes/get.lua"] {
        assert_eq!(
            folder.findings(words),
            ["includes/get.lua:2:16 error unknown_command"],
            "{words}"
        );
    }
    assert!(folder.run("check").out.ends_with("checked 3 files: 1 error, 0 warnings\n"));

    // In a checkout, the includer may be anywhere.
    let far = "local rcall = redis.call\n--- @include '../../lib/deep/get'\nreturn get(KEYS[1])";
    let folder =
        Folder::of(&[(".git/HEAD", ""), ("app/lua/a.lua", far), ("lib/deep/get.lua", part)]);
    let run = run_in(&folder.path("lib/deep"), "check --format json get.lua", "");
    assert_eq!(run.findings(), ["get.lua:2:16 error unknown_command"]);
}

#[test]
fn files_that_only_include_each_other_are_reported() {
    let folder = Folder::of(&[("a.lua", "--- @include 'b'"), ("b.lua", "--- @include 'a'")]);
    assert_eq!(folder.findings(""), ["b.lua:1:1 error syntax"]);
}

#[test]
fn without_a_declaration_a_header_counts_unless_it_is_prose() {
    let body = "return redis.call('RENAME', KEYS[1], KEYS[2])";
    for (header, expected) in [
        ("", None),
        ("-- KEYS[1] the list to rename", None),
        ("-- KEYS[1] from\n-- ARGV[1..n] unused", None),
        ("-- KEYS[1] from: name of it\n-- RETURN what the server says", None),
        ("-- KEYS[1] from", Some("numkeys")),
        ("-- KEYS[1] from: &str\n-- KEYS[2] the new name", Some("syntax")),
        ("-- RETURN Vec<u32>", Some("reply")),
    ] {
        let findings = Folder::of(&[("a.lua", &format!("{header}\n{body}"))]).findings("");
        let checks: Vec<_> = findings.iter().map(|it| it.rsplit(' ').next().unwrap()).collect();
        assert_eq!(checks, Vec::from_iter(expected), "{header}");
    }
}

#[test]
fn declarations_are_found_wherever_the_compiler_finds_them() {
    let rust = r##"
use redis_script::redis_script as lua;
/// #[redis_script("missing.lua")] fn in_a_comment();
mod inner { fn body() { #[::redis_script::redis_script("../../a.lua")] pub(crate) fn a(#[key] k: &str); } }
#[lua(allow(unsued))] #[doc = "x"] fn b() -> u8 { r#"
    return 'é' .. x"# }
macro_rules! declare { ($name:ident) => { #[redis_script] fn $name() { "return y" } }; }
#[redis_script("gone.lua")] fn c();
#[redis_script("../../a.lua", clutser)] fn d();
"##;
    let folder = Folder::of(&[
        ("Cargo.toml", "[workspace]\nmembers = ['crates/app']"),
        ("crates/app/Cargo.toml", MANIFEST),
        ("crates/app/src/lib.rs", &rust.replace('\n', "\r\n")),
        ("a.lua", "return {KEYS[1], KEYS[2]}"),
    ]);
    assert_eq!(folder.findings("a.lua"), ["a.lua:1:18 error numkeys"]);
    let in_rust = ["5:13 warning -", "6:19 error global", "8:16 error -", "9:31 error -"];
    let in_rust = in_rust.iter().map(|it| format!("crates/app/src/lib.rs:{it}"));
    let all: Vec<_> = ["a.lua:1:18 error numkeys".to_owned()].into_iter().chain(in_rust).collect();
    for words in ["", "crates/app/Cargo.toml", "crates/app/src/lib.rs"] {
        assert_eq!(folder.findings(words), all, "{words}");
    }
}

#[test]
fn a_packages_options_count_and_flags_win() {
    let script = "return redis.call('GET', 'a')";
    let folder = Folder::of(&[
        ("Cargo.toml", &format!("{MANIFEST}[package.metadata.redis-script]\ncluster = true")),
        ("src/lib.rs", "#[redis_script(\"own.lua\", cluster = false)] fn own();"),
        ("new.lua", script),
        ("own.lua", script),
    ]);
    let levels = |words| {
        let findings = folder.findings(words);
        findings.iter().map(|it| it.split(' ').nth(1).unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(levels(""), ["error", "warning"]);
    assert_eq!(levels("--cluster"), ["error", "error"]);
    assert_eq!(levels("--cluster=false"), ["warning", "warning"]);

    folder.write("Cargo.toml", format!("{MANIFEST}[package.metadata.redis-script]\nclutser = 1"));
    assert_eq!(folder.findings(""), ["Cargo.toml:1:1 error -"]);
}
