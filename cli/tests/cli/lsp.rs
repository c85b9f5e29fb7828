//! `lsp`, over the real protocol.

use lsp_types::{CodeAction, Position};
use serde_json::{Value, json};

use crate::editor::Editor;
use crate::{Folder, MANIFEST, MISSPELT};

const NONE: [&str; 0] = [];

fn at(editor: &Editor, name: &str, line: u32, character: u32) -> Value {
    let position = Position::new(line, character);
    json!({
        "textDocument": { "uri": editor.uri(name) },
        "position": position,
        "range": { "start": position, "end": position },
        "context": { "diagnostics": [] },
    })
}

fn hover(editor: &mut Editor, name: &str, line: u32, character: u32) -> Option<String> {
    let answer = editor.request("textDocument/hover", at(editor, name, line, character)).unwrap();
    answer["contents"]["value"].as_str().map(str::to_owned)
}

/// Each quick fix on a line: its title, and the text after it.
fn fixes(editor: &mut Editor, name: &str, text: &str, line: u32) -> Vec<(String, String)> {
    let answer = editor.request("textDocument/codeAction", at(editor, name, line, 0)).unwrap();
    let offset = |Position { line, character }| {
        let start: usize = text.split_inclusive('\n').take(line as usize).map(str::len).sum();
        let units: Vec<_> = text[start..].encode_utf16().take(character as usize).collect();
        start + String::from_utf16(&units).unwrap().len()
    };
    let apply = |action: CodeAction| {
        let edit = &action.edit.unwrap().changes.unwrap()[&editor.uri(name)][0];
        let (before, after) = (&text[..offset(edit.range.start)], &text[offset(edit.range.end)..]);
        (action.title, [before, &edit.new_text, after].concat())
    };
    serde_json::from_value::<Vec<CodeAction>>(answer).unwrap().into_iter().map(apply).collect()
}

#[test]
fn findings_follow_the_unsaved_text() {
    let folder = Folder::of(&[("a b.lua", "return 1")]);
    let mut editor = Editor::start(&folder.path(""));
    for name in ["a b.lua", "new/é.lua", "untitled:Untitled-1"] {
        editor.open(name, MISSPELT);
        assert_eq!(editor.shown(name), ["0:18-24 unknown_command"], "{name}");
        editor.change(name, &MISSPELT.replace("GETT", "GET"));
        assert_eq!(editor.shown(name), NONE);
        editor.change(name, MISSPELT);
        assert_eq!(editor.shown(name).len(), 1);
        editor.notify(
            "textDocument/didClose",
            json!({ "textDocument": { "uri": editor.uri(name) } }),
        );
        assert_eq!(editor.shown(name), NONE);
    }
    editor.open("init.lua", "vim.opt.number = true");
    assert_eq!(editor.shown("init.lua"), NONE);
    assert_eq!(editor.quit(), Some(0));
}

#[test]
fn positions_count_utf16_units_whatever_the_line_ends() {
    let folder = Folder::of(&[]);
    let mut editor = Editor::start(&folder.path(""));
    for (before, expected) in [
        ("--[[é😀]] ", "0:28-34"),
        ("\u{feff}", "0:19-25"),
        ("-- 一\r\n\r\n\tlocal _ = '😀' ", "2:34-40"),
        ("-- a\r-- b\r", "2:18-24"),
    ] {
        editor.open("a.lua", &format!("{before}{MISSPELT}"));
        assert_eq!(editor.shown("a.lua"), [format!("{expected} unknown_command")]);
    }
}

#[test]
fn an_edit_to_an_included_file_updates_its_includers() {
    let script = "local rcall = redis.call\n--- @include 'includes/get'\nreturn get(KEYS[1])";
    let part = "local function get(key)\n  return rcall('GET', key)\nend\n";
    let folder = Folder::of(&[("a.lua", script), ("includes/get.lua", part)]);
    let mut editor = Editor::start(&folder.path(""));
    editor.open("includes/get.lua", part);
    assert_eq!(editor.shown("includes/get.lua"), NONE);
    editor.change("includes/get.lua", &part.replace("get", "fetch"));
    assert_eq!(editor.shown("a.lua"), ["2:7-10 global"]);
    editor.change("includes/get.lua", &part.replace("GET", "GETT"));
    assert_eq!(editor.shown("a.lua"), NONE);
    assert_eq!(editor.shown("includes/get.lua"), ["1:15-21 unknown_command"]);

    editor.open("a.lua", script);
    editor.change("a.lua", "return redis.call('PING')");
    assert_eq!(editor.shown("includes/get.lua"), NONE);
}

#[test]
fn the_packages_options_and_declarations_count() {
    let script = "return redis.call('RENAME', KEYS[1], 'b')";
    let declare = |parameters| format!("#[redis_script(\"a.lua\")] fn a({parameters});");
    let folder = Folder::of(&[
        ("Cargo.toml", MANIFEST),
        ("src/lib.rs", &declare("count: u8")),
        ("a.lua", script),
    ]);
    let mut editor = Editor::start(&folder.path(""));
    editor.open("a.lua", script);
    assert_eq!(
        editor.shown("a.lua"),
        ["0:0-6 unused", "0:28-35 numkeys", "0:37-40 undeclared_key"]
    );

    // These change on the disk, and the editor does not say so.
    folder.write("src/lib.rs", declare("#[key] from: &str"));
    folder
        .write("Cargo.toml", format!("{MANIFEST}metadata.redis-script.allow = ['undeclared_key']"));
    editor.change("a.lua", script);
    assert_eq!(editor.shown("a.lua"), NONE);
    assert_eq!(hover(&mut editor, "a.lua", 0, 30).unwrap(), "from: &str");

    editor.open("src/lib.rs", &declare("#[key] from: &str"));
    assert_eq!(editor.shown("a.lua"), NONE);
    editor.change("src/lib.rs", &declare("#[key] from: &str, #[key] to: &str"));
    assert_eq!(editor.shown("a.lua"), ["0:0-6 unused"]);
}

#[test]
fn quick_fixes_mend_allow_and_add_the_header() {
    let text =
        "#!lua\r\nlocal name = KEYS[1]\r\n\tlocal _ = '😀' .. redis.call(\"GETT\", name)\r\n";
    let folder = Folder::of(&[]);
    let mut editor = Editor::start(&folder.path(""));
    editor.open("a.lua", text);
    let expected = [
        ("Change to `\"GET\"`", text.replace("GETT", "GET")),
        ("Allow `unknown_command` here", text.replace('\t', "\t-- allow(unknown_command)\r\n\t")),
        ("Add the header", text.replace("local name", "-- KEYS[1] name\r\nlocal name")),
    ];
    assert_eq!(
        fixes(&mut editor, "a.lua", text, 2),
        expected.map(|(title, text)| (title.to_owned(), text))
    );
    assert_eq!(fixes(&mut editor, "a.lua", text, 1).len(), 1);
}

#[test]
fn quick_fixes_come_only_if_their_kind_is_asked_for() {
    let folder = Folder::of(&[]);
    let mut editor = Editor::start(&folder.path(""));
    editor.open("a.lua", MISSPELT);
    for (only, count) in [
        (json!(["source.fixAll"]), 0),
        (json!(["refactor", "quickfix.other"]), 0),
        (json!(["refactor", "quickfix"]), 3),
        (json!([""]), 3),
    ] {
        let mut request = at(&editor, "a.lua", 0, 0);
        request["context"]["only"] = only.clone();
        let actions = editor.request("textDocument/codeAction", request).unwrap();
        assert_eq!(actions.as_array().unwrap().len(), count, "{only}");
    }
}

#[test]
fn only_lua_and_rust_are_checked() {
    let folder = Folder::of(&[]);
    let mut editor = Editor::start(&folder.path(""));
    for (language, name, is_checked) in [
        ("markdown", "notes.md", false),
        ("python", "untitled:1", false),
        ("rust", "untitled:2", false),
        ("", "app.py", false),
        ("", "a.lua", true),
        ("jinja", "a.lua", false),
        ("Lua", "script.redis", true),
    ] {
        editor.open_as(language, name, MISSPELT);
        editor.change(name, MISSPELT);
        assert_eq!(!editor.shown(name).is_empty(), is_checked, "{language} {name}");
    }
}

#[test]
fn inline_lua_is_checked_and_mended_in_its_rust_file() {
    let text =
        "/* 😀 */ #[redis_script] fn a() { \"return redis.call(\\\"GETT\\\", KEYS[1], ARGV[1])\" }";
    let folder = Folder::of(&[("Cargo.toml", MANIFEST), ("src/lib.rs", "")]);
    let mut editor = Editor::start(&folder.path(""));
    editor.open("src/lib.rs", text);
    assert_eq!(editor.shown("src/lib.rs"), ["0:53-61 unknown_command", "0:63-70 numkeys"]);
    let fixes = fixes(&mut editor, "src/lib.rs", text, 0);
    assert_eq!(fixes[0].1, text.replace("GETT", "GET"));
    let with_header = text.replace("return", "-- KEYS[1] key1\n-- ARGV[1] arg1\nreturn");
    assert_eq!(fixes[2], ("Add the header".to_owned(), with_header));
}

#[test]
fn hovering_shows_the_name_and_the_type() {
    let text = "\
-- KEYS[1] cart = user:<id: u64>:cart
-- KEYS[2..] others: &str
-- ARGV[1?] count: u32 -- how *many*
local _ = '😀', KEYS[1], KEYS[ 3 ], ARGV[1], ARGV[2], MYKEYS[1], (";
    let folder = Folder::of(&[]);
    let mut editor = Editor::start(&folder.path(""));
    editor.open("a.lua", text);
    for (character, expected) in [
        (15, None),
        (16, Some("cart = user:<id: u64>:cart")),
        (33, Some("others: &str (in a list)")),
        (41, Some("count: u32 (may be left out)\nhow *many*")),
        (46, None),
        (58, None),
    ] {
        assert_eq!(hover(&mut editor, "a.lua", 3, character).as_deref(), expected, "{character}");
    }
}

#[test]
fn half_typed_code_and_malformed_messages_do_not_end_it() {
    let folder = Folder::of(&[("Cargo.toml", MANIFEST), ("src/lib.rs", "")]);
    let lua =
        include_str!("../../../examples/scripts/vote.lua").replace("local", "--[[é😀]] local");
    let rust = "#[redis_script(allow(scan))] fn a(#[key] k: &str) -> u8 { \"return '\\u{e9}' .. KEYS[2]\" }";
    let mut editor = Editor::start(&folder.path(""));
    for (name, text) in [("a.lua", &*lua), ("src/lib.rs", rust)] {
        editor.open(name, "");
        for (end, _) in text.char_indices() {
            // Typed from the top, and with one character still missing.
            for typed in [
                text[..end].to_owned(),
                text[..end].chars().chain(text[end..].chars().skip(1)).collect(),
            ] {
                editor.change(name, &typed);
                let line = u32::try_from(text[..end].matches('\n').count()).unwrap();
                fixes(&mut editor, name, &typed, line);
                hover(&mut editor, name, line, 5);
                assert!(
                    name != "a.lua" || !editor.shown(name).iter().any(|it| it.ends_with(" -")),
                    "{typed}"
                );
            }
        }
    }
    editor.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    assert_eq!(editor.request("textDocument/hover", json!(7)).unwrap_err().code, -32602);
    assert_eq!(hover(&mut editor, "never opened.lua", 999, 999), None);
    assert_eq!(editor.quit(), Some(0));
}

#[test]
fn a_librarys_functions_have_their_own_entries_and_headers() {
    let text = "\
#!lua name=shop
-- KEYS[1] stock: &str
redis.register_function('get', function(k) return {k[1], k[2]} end)
redis.register_function('echo', function(k, a) return {k[1], a[1]} end)";
    let folder = Folder::of(&[]);
    let mut editor = Editor::start(&folder.path(""));
    editor.open("a.lua", text);
    assert_eq!(editor.shown("a.lua"), ["2:57-61 numkeys"]);
    assert_eq!(hover(&mut editor, "a.lua", 2, 52).unwrap(), "stock: &str");
    assert_eq!(hover(&mut editor, "a.lua", 3, 56), None);
    let fixes = fixes(&mut editor, "a.lua", text, 2);
    assert_eq!(fixes[0].1, text.replace("&str\n", "&str\n-- KEYS[2] key2\n"));
    let with_header = text.replace("end)\n", "end)\n-- KEYS[1] key1\n-- ARGV[1] arg1\n");
    assert_eq!(fixes[2], ("Add the header of `echo`".to_owned(), with_header));
}
