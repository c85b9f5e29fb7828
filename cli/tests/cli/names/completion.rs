//! Completing a name, and hovering over one.

use lsp_types::{CompletionItem, CompletionTextEdit};

use super::{BLOCK, Scene, edited};

const HEADER: &str =
    "-- KEYS.cart = user:<id: u64>\n-- ARGV.end: u32 -- the last\n-- ARGV.ids..: u64\n";

fn items(files: &[(&str, &str)]) -> Vec<CompletionItem> {
    serde_json::from_value(Scene::of(files).ask("completion").unwrap()).unwrap()
}

fn offered(files: &[(&str, &str)]) -> String {
    items(files).into_iter().map(|item| item.label).collect::<Vec<_>>().join(" ")
}

#[test]
fn names_complete_however_little_of_the_line_is_typed() {
    for (code, expected) in [
        ("KEYS.§", "cart"),
        ("return redis.call('GET', KEYS.§", "cart"),
        ("return redis.call('GET', KEYS.§)", "cart"),
        ("local first = ARGV.§\nredis.call('PING')", "end ids"),
        ("return ARGV.i§", "end ids"),
        ("if ( then\nif ARGV.§\nend end", "end ids"),
        ("return ARGV[1], 'KEYS.§'", ""),
        ("return ARGV[1] -- KEYS.§", ""),
        ("return ARGV[1], redis.§", ""),
        ("return ARGV§.ids", ""),
        ("return ARGV[1], my.KEYS.§", ""),
        ("return ARGV[1] .. KEYS..§", ""),
    ] {
        assert_eq!(offered(&[("a.lua", &format!("{HEADER}{code}"))]), expected, "{code}");
    }
}

#[test]
fn a_keyword_completes_in_brackets() {
    let text = format!("{HEADER}return '😀', ARGV.e§").replace('\n', "\r\n");
    let completed = items(&[("a.lua", &text)]).into_iter().map(|item| {
        let Some(CompletionTextEdit::Edit(edit)) = item.text_edit else { panic!("{item:?}") };
        let edits = item.additional_text_edits.into_iter().flatten().chain([edit]).collect();
        let text = edited(&text.replace('§', ""), edits);
        format!("{} # {}", text.lines().last().unwrap(), item.detail.unwrap())
    });
    let expected = [
        "return '😀', ARGV['end'] # end: u32 -- the last",
        "return '😀', ARGV.ids # ids: u64 (a list)",
    ];
    assert_eq!(completed.collect::<Vec<_>>(), expected);
}

#[test]
fn names_come_from_signatures_includers_and_blocks() {
    let inline =
        r#"#[redis_script] fn a(#[key] lock: &str, ttl: u32) { "f(\"\u{e9}\",\n KEYS.§" }"#;
    assert_eq!(offered(&[("src/lib.rs", inline)]), "lock");
    let includer =
        |name| format!("-- ARGV[1] ttl\n-- ARGV[2] {name}\n--- @include 'part'\nreturn 1");
    let files =
        [("part.lua", "local x = ARGV.§"), ("a.lua", &includer("a")), ("b.lua", &includer("b"))];
    assert_eq!(offered(&files), "ttl a b");
    for typed in ["KEYS.§", "KEYS.d§"] {
        assert_eq!(offered(&[("src/lib.rs", &BLOCK.replace("KEYS.job", typed))]), "due job");
    }
}

#[test]
fn a_callback_completes_the_names_of_its_own_function() {
    let library = "#!lua name=shop\n-- KEYS.other\n\
                   redis.register_function('a', function(k, a) return k.other end)\n\
                   -- KEYS.stock\n-- ARGV.count\n";
    for (code, expected) in [
        ("redis.register_function('b', function(k, a)\n  return k.§\nend)", "stock"),
        ("redis.register_function('b', function(k, a) return a.§ end)", "count"),
        (
            "redis.register_function{function_name = 'b',\ncallback = function(k, a) return a.c§ end}",
            "count",
        ),
        ("local function b(k, a) return k.s§ end\nredis.register_function('b', b)", "stock"),
        ("redis.register_function('b', function(k, a) return KEYS.§ end)", ""),
    ] {
        assert_eq!(offered(&[("a.lua", &format!("{library}{code}"))]), expected, "{code}");
    }
    let module = "#[redis_script(\"a.lua\")] mod shop { fn b(#[key] bin: &str); }";
    let library = "#!lua name=shop\nredis.register_function('b', function(k)\n  return k.§\nend)";
    assert_eq!(offered(&[("a.lua", library), ("src/lib.rs", module)]), "bin");
}

#[test]
fn hovering_over_a_name_shows_its_declaration() {
    let script = |code| ("a.lua", format!("{HEADER}return KEYS.cart, {code}"));
    let method = |code| ("src/lib.rs", BLOCK.replace("KEYS.job", code));
    let library =
        "#!lua name=a\n-- ARGV.n: u8\nredis.register_function('b', function(k, a) return a.§n end)";
    for ((name, text), expected) in [
        (script("KEYS.c§art"), Some("cart = user:<id: u64>")),
        (script("ARGV['§end']"), Some("end: u32\nthe last")),
        (script("#AR§GV.ids"), Some("ids: u64 (a list)")),
        (script("KEYS.i§ds"), None),
        (script("'KEYS.c§art'"), None),
        (("a.lua", library.to_owned()), Some("n: u8")),
        (method("KEYS.d§ue"), Some("due = <self.name>:due")),
        (method("KEYS.j§ob(ARGV.id)"), Some("job(id: &str) = <self.name>:job:<id>")),
    ] {
        let hover = Scene::of(&[(name, &text)]).ask("hover").unwrap();
        assert_eq!(hover["contents"]["value"].as_str(), expected, "{text}");
    }
}
