//! The action that turns a numbered script into a named one.

use lsp_types::CodeAction;
use redis_script_analyzer::project::{Files, declarations_in};
use serde_json::json;

use super::{Scene, expecting};

const DECLARED: (&str, &str) = ("src/lib.rs", "#[redis_script(\"a.lua\")] fn a();");

fn action(scene: &mut Scene) -> Option<CodeAction> {
    scene.cursor["context"] = json!({ "diagnostics": [], "only": ["refactor"] });
    serde_json::from_value::<Vec<CodeAction>>(scene.ask("codeAction").unwrap()).unwrap().pop()
}

/// What the build would send for each declaration, without comments.
fn sent(scene: &Scene) -> Vec<String> {
    let (path, files, mut lines) = (scene.folder.path("src/lib.rs"), Files::on_disk(), Vec::new());
    for meaning in declarations_in(&path, &files).into_iter().map(|it| it.meaning.unwrap()) {
        let sent = meaning.check(meaning.load(&path, &files), &meaning.options).sent;
        assert_ne!(sent.text(), "");
        lines.extend(sent.text().lines().map(|line| line.split("--").next().unwrap().to_owned()));
    }
    lines
}

#[track_caller]
fn converts(files: &[(&str, &str)]) {
    let (mut scene, expected) = expecting(files);
    let (before, action) = (sent(&scene), action(&mut scene).expect("it is offered"));
    assert_eq!(scene.apply(action.edit.unwrap()), expected);
    assert_eq!(sent(&scene), before);
}

#[test]
fn the_code_and_the_header_lose_their_numbers() {
    let text = "-- §«KEYS[1] cart|KEYS.cart» = user:<id: u64> -- not KEYS[2]\r\n\
                -- «ARGV[1]: end|ARGV.end»: u32\r\n-- «ARGV[2?] step|ARGV.step?»: u32\r\n\
                return {'😀 KEYS[1]', KEYS«[1]|.cart»..':x', ARGV«[1]|['end']», ARGV«[2]|.step»} -- ARGV[1]";
    converts(&[("a.lua", text), DECLARED]);
    converts(&[("a.lua", text), ("src/lib.rs", "#[redis_script(\"a.lua\", once)] fn a();")]);
    let inline =
        r#"#[redis_script] fn a(#[key] lock: &str) { "return {\"\u{e9}\",\n §KEYS«[1]|.lock»}" }"#;
    converts(&[("src/lib.rs", inline)]);
    let library = "#!lua name=shop\n-- «KEYS[1] bin|KEYS.bin»\n\
                   redis.register_function('a', function(k, a) return §k«[1]|.bin» end)\n\
                   -- «ARGV[1] n|ARGV.n»\nredis.register_function('b', function(k, a) return a«[1]|.n» end)";
    converts(&[
        ("a.lua", library),
        ("src/lib.rs", "#[redis_script(\"a.lua\", fixed_names)] mod shop {}"),
    ]);
    let (mut versioned, expected) = expecting(&[("a.lua", library)]);
    let edit = action(&mut versioned).unwrap().edit.unwrap();
    assert_eq!(versioned.apply(edit), expected);
}

#[test]
fn the_header_keeps_the_numbers_that_still_matter() {
    for text in [
        "-- ARGV[1] n\n-- ARGV[2..] ids\nreturn {§ARGV«[1]|.n», ARGV[2], unpack(ARGV, 3)}",
        "-- ARGV[2] b\n-- ARGV[1] a\nreturn {§ARGV«[1]|.a», ARGV«[2]|.b»}",
    ] {
        converts(&[("a.lua", text), DECLARED]);
    }
}

#[test]
fn an_include_changes_only_if_all_its_includers_agree() {
    let own = "-- «ARGV[1] n|ARGV.n»\n--- @include 'part'\nreturn §x + ARGV«[1]|.n»";
    let other = |name| {
        format!(
            "{}\n#[redis_script] fn b({name}: u8) {{ \"--- @include 'part'\nreturn x\" }}",
            DECLARED.1
        )
    };
    converts(&[
        ("a.lua", own),
        ("part.lua", "local x = ARGV«[1]|.n»"),
        ("src/lib.rs", &other("n")),
    ]);
    let own = own.replace("«ARGV[1] n|ARGV.n»", "ARGV[1] n");
    converts(&[("a.lua", &own), ("part.lua", "local x = ARGV[1]"), ("src/lib.rs", &other("m"))]);
}

#[test]
fn nothing_is_offered_where_other_code_would_be_sent() {
    for text in [
        "return §KEYS[1]",
        "-- ARGV[1] n\nreturn §ARGV.n, (",
        "-- ARGV[1..] ids\nreturn §ARGV[1]",
        "-- ARGV[1] n\n§ARGV[1] = tonumber(ARGV[1])",
        "-- ARGV[1] n\ntable.remove(ARGV, 1)\nreturn §ARGV[1]",
        "-- ARGV[1] n\nlocal function f(ARGV) return §ARGV[1] end\nreturn f({7})",
        "-- ARGV[1] n\nreturn §ARGV[1], (",
    ] {
        assert_eq!(action(&mut Scene::of(&[("a.lua", text)])), None, "{text}");
    }
}
