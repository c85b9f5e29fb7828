//! Renaming a key or an argument.

use serde_json::{Value, json};

use super::{BLOCK, Scene, expecting};

#[track_caller]
fn renames(new: &str, files: &[(&str, &str)]) {
    let (mut scene, expected) = expecting(files);
    scene.cursor["newName"] = json!(new);
    let edit = serde_json::from_value(scene.ask("rename").unwrap()).unwrap();
    assert_eq!(scene.apply(edit), expected);
}

#[track_caller]
fn refusal(new: &str, files: &[(&str, &str)]) -> String {
    let mut scene = Scene::of(files);
    scene.cursor["newName"] = json!(new);
    scene.ask("rename").unwrap_err().message
}

#[test]
fn the_header_and_the_code_change_and_other_text_does_not() {
    let text = "\u{feff}-- Takes an id.\r\n-- KEYS.id = id:<«id|user»: u64> -- the id\r\n\
                -- ARGV.«id|user»\r\n-- RETURN {<id: u64>, _, _, _}\r\n\
                local id, args = '😀 ARGV.id', ARGV -- ARGV.id\r\n\
                return {tonumber(args.«id|user»), '😀' .. ARGV.«i§d|user», ARGV«[ \"id\" ]|.user», KEYS.id .. id}";
    renames("user", &[("a.lua", text)]);
    // A template's own name is not its hole.
    renames("cart", &[("a.lua", "-- KEYS[1] «§id|cart» = a:<id>\nreturn KEYS.«id|cart»")]);
}

#[test]
fn keywords_get_the_spelling_that_each_language_needs() {
    let inline = |parameter, field| {
        format!(
            r#"/* 😀 */ #[redis_script] fn a({parameter}: u32) {{ "return {{\"\u{{e9}}\",\n ARGV{field}}}" }}"#
        )
    };
    for (new, parameter, field) in [
        ("end", "«last|end»", "«.§last|['end']»"),
        ("type", "«§last|r#type»", "«.last|.type»"),
        ("r#while", "«r#type|r#while»", "«.§type|['while']»"),
        ("größe", "«size|größe»", "«.§size|['größe']»"),
        ("last", "«end|last»", r#"«[\"§\x65nd\"]|.last»"#),
        ("end", "«last|end»", "«.|['end']» --[[why]] «§last|»"),
        ("last", "«end|last»", "«['§end']|.last »or 1"),
    ] {
        renames(new, &[("src/lib.rs", &inline(parameter, field))]);
    }
}

#[test]
fn every_signature_of_a_file_follows() {
    let pinned = "#[redis_script(\"a.lua\", once)] fn a(n: u8, «lock|mutex»: &str);\r\n\
                  #[redis_script(\"a.lua\")] fn b(«lock|mutex»: &str, n: u8);\r\n\
                  #[redis_script] fn c(#[key] lock: &str) { \"return KEYS.lock\" }";
    let lua =
        "-- KEYS.«§lock|mutex»\n-- ARGV.n\nreturn redis.call('SET', KEYS.«lock|mutex», ARGV.n)";
    renames("mutex", &[("a.lua", lua), ("src/lib.rs", pinned)]);
    let hole = "#[redis_script(\"a.lua\")] fn a(user: u64);";
    let lua = "-- KEYS.«user|home» = u:<user>\nreturn KEYS.«§user|home»";
    renames("home", &[("a.lua", lua), ("src/lib.rs", hole)]);
}

#[test]
fn a_name_changes_in_all_the_scripts_that_share_it_through_includes() {
    let files = [
        ("a.lua", "-- ARGV.«ttl|life»\n--- @include 'one'\nreturn one() + ARGV.«§ttl|life»"),
        ("one.lua", "local function one() return ARGV.«ttl|life» end"),
        (
            "b.lua",
            "-- ARGV.«ttl|life»\n--- @include 'one'\n--- @include 'two'\nreturn one() + two()",
        ),
        ("two.lua", "local function two() return ARGV.«ttl|life» end"),
        (
            "src/lib.rs",
            "#[redis_script] fn c(«ttl|life»: u8) { \"--- @include 'two'\nreturn two()\" }",
        ),
        ("never_calls.lua", "--- @include 'one'\nreturn redis.call('PING')"),
        ("apart.lua", "-- ARGV.ttl\nreturn ARGV.ttl"),
    ];
    renames("life", &files);
}

#[test]
fn a_library_renames_in_one_function_and_in_those_that_share_its_callback() {
    let library = "#!lua name=shop\nlocal function get(k) return k.«§bin|stock» end\n\
                   -- KEYS.«bin|stock»\nredis.register_function('Get', get)\n\
                   redis.register_function('peek', get)\n\
                   -- KEYS.bin\nredis.register_function('own', function(k) return k.bin end)";
    let module =
        "#[redis_script(\"a.lua\")] mod shop { fn get(«bin|stock»: &str); fn own(bin: &str);
                  #[script(rename = \"peek\")] fn look(#[key] «bin|stock»: &str); }";
    renames("stock", &[("a.lua", library), ("src/lib.rs", module)]);
}

#[test]
fn a_method_renames_what_is_its_own() {
    renames("text", &[("src/lib.rs", &BLOCK.replace("body", "«body|text»").replace(".«", ".«§"))]);
    for (new, [old, typed], reason) in [
        (
            "task",
            ["KEYS.job", "KEYS.§job"],
            "`job` is a method of the block, which Rust code may call",
        ),
        (
            "n",
            ["id: &str, body", "§id: &str, body"],
            "`id` fills the hole `<id>` of one of the block's keys",
        ),
    ] {
        assert_eq!(refusal(new, &[("src/lib.rs", &BLOCK.replace(old, typed))]), reason);
    }
}

#[test]
fn a_bad_name_a_taken_name_and_a_change_of_meaning_are_refused() {
    let script =
        "-- KEYS.cart = a:<id>\n-- ARGV.n\n-- ARGV.m\nlocal _ = KEYS.cart, ARGV.m, ARGV.§n\n";
    for bad in ["", "1st", "a b", "a'b", "self", "_"] {
        assert_eq!(
            refusal(bad, &[("a.lua", script)]),
            format!("`{bad}` cannot be a parameter's name")
        );
    }
    for taken in ["m", "id"] {
        assert_eq!(
            refusal(taken, &[("a.lua", script)]),
            format!("the name `{taken}` is taken in `a.lua`")
        );
    }
    let changes = "that could change what the script in `a.lua` does";
    for text in [
        format!("{script}local function f(t) t.x = 1 end f(ARGV)"),
        script.replace("a:<id>", "'a:< n>'"),
    ] {
        assert_eq!(refusal("x", &[("a.lua", &text)]), changes, "{text}");
    }
    assert!(
        refusal("x", &[("a.lua", &format!("{script}f(ARGV.n,"))]).starts_with("first mend a.lua:5")
    );

    let shared = |other| {
        let first = ("b.lua", "-- ARGV.n\n--- @include 'part'\nreturn ARGV.§n");
        refusal("x", &[first, ("part.lua", "local _ = ARGV.n"), ("a.lua", other)])
    };
    assert_eq!(
        shared("-- ARGV.n\n-- ARGV.x\n--- @include 'part'"),
        "the name `x` is taken in `a.lua`"
    );
    assert_eq!(shared("-- ARGV.n\n--- @include 'part'\nif ( then\nif ( then"), changes);
}

#[test]
fn only_a_name_is_offered_for_renaming() {
    let prepare = |code| {
        Scene::of(&[("a.lua", &format!("-- ARGV.end\n{code}"))]).ask("prepareRename").unwrap()
    };
    assert_eq!(prepare("return ARGV['e§nd']")["placeholder"], "end");
    assert_eq!(prepare("local §n = ARGV['end']"), Value::Null);
}
