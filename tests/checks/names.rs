//! `KEYS.lock` and `ARGV.ttl`: the text that is sent, headers without numbers, and pinned signatures.

use std::path::Path;

use redis_script_analyzer::contract::{DeclaredReply, Signature};
use redis_script_analyzer::declaration::WrittenSignature;
use redis_script_analyzer::{
    Level, Loader, Options, Report, Span, check_file, check_text, check_undeclared,
};

use crate::signature::check_signed;
use crate::{assert_says, check, check_with, folder_of, names, rendered};

fn check_rust(text: &str, signature: &str) -> Report {
    let signature = syn::parse_str::<WrittenSignature>(signature).unwrap().signature();
    check_text(Path::new(""), "test.lua", text, &signature, &Options::default())
}

fn levels(report: &Report) -> Vec<Level> {
    report.findings.iter().map(|(level, _)| *level).collect()
}

#[test]
fn a_name_is_sent_as_its_index_and_nothing_else_changes() {
    for (named, numbered) in [
        ("return {KEYS.a, ARGV.b, ARGV['end']}", "return {KEYS[1], ARGV[1], ARGV[2]}"),
        (
            "return 'KEYS.a', [[ARGV.b]], KEYS.a -- ARGV.b",
            "return 'KEYS.a', [[ARGV.b]], KEYS[1] -- ARGV.b",
        ),
        ("return KEYS --[[x]] . -- y\n a", "return KEYS --[[x]] [ -- y\n 1]"),
        ("return(ARGV).b..ARGV.b:sub(1)", "return(ARGV)[1]..ARGV[1]:sub(1)"),
        ("local t = {KEYS = {}} return t.KEYS.a", "local t = {KEYS = {}} return t.KEYS.a"),
        (
            "local function f() return KEYS.a, KEYS.z end",
            "local function f() return KEYS[1], KEYS.z end",
        ),
    ] {
        for options in ["", "once"] {
            let [named, numbered] =
                [named, numbered].map(|text| check_signed(text, "#a b end", options).sent);
            assert_eq!((named.text(), &named.body_sha1), (numbered.text(), &numbered.body_sha1));
        }
        assert_eq!(check_signed(numbered, "#a b end", "").sent.text(), numbered);
    }
}

#[test]
fn an_include_has_the_names_of_the_script_that_includes_it() {
    let folder = folder_of(&[
        ("a.lua", "-- ARGV.x\n-- ARGV.ttl\n--- @include 'lib'\nreturn {ttl(), ARGV.x}"),
        ("b.lua", "-- ARGV.ttl\n--- @include 'lib'\nreturn ttl()"),
        (
            "lib.lua",
            "local function ttl() return ARGV.ttl end\nlocal function y() return ARGV.y end",
        ),
    ]);
    for (file, sent) in [("a.lua", "return ARGV[2] end"), ("b.lua", "return ARGV[1] end")] {
        let report = check_file(folder.path(), file, &Signature::default(), &Options::default());
        assert_eq!(rendered(&report), "");
        assert!(report.sent.text().contains(sent), "{}", report.sent.text());
    }
}

#[test]
fn a_script_that_may_set_the_field_keeps_its_text_and_fails_only_in_set_3() {
    for text in [
        "ARGV.n = #ARGV return ARGV.n",
        "local function f(t) t.n = 1 end f(ARGV) return ARGV.n",
        "for k in pairs({n = 1}) do ARGV[k] = 1 end return ARGV.n",
        "table.remove(ARGV, 1) return ARGV.n",
        "return ARGV.m",
    ] {
        for (options, level) in [("checks=2", Level::Warn), ("checks=3", Level::Deny)] {
            let report = check_signed(text, "n", options);
            assert_eq!((report.sent.text(), levels(&report)), (text, vec![level]));
        }
        let unnumbered = format!("-- ARGV.k\n-- ARGV.n: u32\nlocal k = ARGV.k {text}");
        assert!(levels(&check_with(&unnumbered, "checks=1")).contains(&Level::Deny), "{text}");
    }
}

#[test]
fn findings_list_the_known_names_and_keep_the_users_spelling() {
    let report = check_signed("return {ARGV.tll, ARGV.token}", "ttl token", "");
    assert_says(&report, &["no argument `tll`", "are `ttl`, `token`", "did you mean `ARGV.ttl`?"]);
    assert_says(&check_signed("return {KEYS[1], lock}", "#lock", ""), &["mean `KEYS.lock`?"]);
    let report = check("-- ARGV.ttl\n-- ARGV.ids..\nreturn ARGV.ids");
    assert_says(&report, &["`ARGV.ttl` is never read"]);
    let report = check("-- ARGV.limit: u32\nreturn ARGV.limit > 5");
    assert_eq!(names(&report), ["types"]);
    assert_says(&report, &["ARGV.limit > 5"]);
    assert!(!rendered(&report).contains("ARGV[1]"));
    assert_says(&check_signed("return ARGV.a", "a b", ""), &["`ARGV.b` is never read"]);
    assert_says(&check_signed("return ARGV[1]", "a b", ""), &["ARGV[2] `b` is never read"]);
    assert_says(&check("-- ARGV.ttl: u32\nreturn ARGV.tll"), &["did you mean `ARGV.ttl`?"]);
}

#[test]
fn a_numbered_header_beside_a_signature_lends_its_names() {
    let text = "-- ARGV[1] jobId\n-- ARGV[2] delay\nreturn {ARGV.jobId, ARGV.id, ARGV.delay}";
    let report = check_signed(text, "id wait", "");
    assert!(report.sent.text().ends_with("{ARGV[1], ARGV[1], ARGV[2]}"), "{}", rendered(&report));
    assert_says(&check_signed(text, "delay id", ""), &["have `delay` in different places"]);
}

#[test]
fn lines_without_numbers_stay_prose_unless_the_lua_uses_one() {
    for (text, parameters) in [
        ("-- ARGV.n: u32\nreturn ARGV[1]", "count"),
        ("-- KEYS[1] key\n-- ARGV.n: u32\nreturn {KEYS[1], ARGV.n}", "#key n"),
        ("-- ARGV.n is the count\nreturn {ARGV.n, ARGV.m}", "m n"),
        ("-- ARGV.n: u32\nlocal function f() return ARGV.n end return 1", ""),
    ] {
        let report = check_signed(text, parameters, "checks=3");
        assert_eq!(rendered(&report), "");
        let contract = report.contract.unwrap();
        assert!(!contract.is_unnumbered && contract.prose.concat().contains("ARGV.n"), "{text}");
    }
    assert_says(&check("-- ARGV.n u32\nreturn ARGV.n"), &["should have ended here"]);
    assert_says(&check("-- KEYS.k?\nreturn KEYS.k"), &["a key cannot be omitted"]);
    assert_says(&check("-- ARGV.a..\n-- ARGV.b\nreturn ARGV.b"), &["`ARGV.b` follows a list"]);
    assert_says(&check("-- ARGV.a?\n-- ARGV.b\nreturn ARGV.b"), &["`ARGV.b` follows an argument"]);
    assert_says(&check("-- ARGV['end']\nreturn ARGV['end']"), &["even a keyword: `ARGV.end`"]);
    assert_says(&check("-- ARGV.a\n-- ARGV.a\nreturn ARGV.a"), &["used twice"]);
}

#[test]
fn a_signature_pins_the_parameters_of_a_header_without_numbers() {
    let text = "-- KEYS.hits = <tenant>:<user: u64>\n-- ARGV.limit\n-- ARGV.ids..: u32\n\
                return {redis.call('GET', KEYS.hits), ARGV.limit, ARGV.ids}";
    for (signature, error) in [
        ("(ids: &[u32], limit: u8, user: u64, tenant: &str)", ""),
        ("(tenant: &str, user: Id, limit: u8, #[args] ids: Vec<u32>)", ""),
        ("(tenant: &str, user: u64, ids: &[u32])", "the signature has no parameter `limit`"),
        ("(tenant: &str, usr: u64, limit: u8, ids: &[u32])", "it has `usr`"),
        ("(tenant: &str, user: u64, limit: u8, ids: &[u32], x: u8)", "header has no parameter `x`"),
        ("(tenant: &str, user: &str, limit: u8, ids: &[u32])", "a `u64` in the header"),
        ("(tenant: &str, user: u64, limit: u8, ids: &[u64])", "a `u32` in the header"),
        ("(tenant: &str, user: u64, #[key] limit: u8, ids: &[u32])", "the mark on `limit`"),
    ] {
        let report = check_rust(text, signature);
        assert_says(&report, &[error]);
        assert_eq!(report.findings.len(), usize::from(!error.is_empty()), "{}", rendered(&report));
        assert_eq!(report.contract.is_some(), error.is_empty());
    }
    let report =
        check_rust("-- ARGV.n\nreturn {ARGV.n, KEYS.k, ARGV.m}", "(#[key] k: &str, n: u8, m: u8)");
    assert_says(&report, &["add `-- KEYS.k`", "add `-- ARGV.m`"]);
    assert_eq!(report.findings.len(), 2, "{}", rendered(&report));
    let template = "-- KEYS.k = a:<id>\nreturn KEYS.k";
    assert_says(&check_rust(template, "(#[key] k: &str)"), &["take its holes instead"]);
    let omittable = "-- ARGV.n?\nreturn ARGV.n";
    assert_says(&check_rust(omittable, "(n: u32)"), &["must be an `Option`"]);
    // The signature's type reaches the checks.
    let unit = "-- KEYS.k\n-- ARGV.t\nreturn redis.call('EXPIRE', KEYS.k, ARGV.t)";
    assert_eq!(names(&check_rust(unit, "(t: Millis, k: &str)")), ["unit"]);
}

#[test]
fn a_library_is_named_after_its_text_with_indices() {
    let library = |body| {
        format!(
            "#!lua name=a\n-- KEYS[1] key\nredis.register_function('f', function(k) return {body} end)"
        )
    };
    for options in ["", "fixed_names"] {
        let [named, numbered] = ["k.key", "k[1]"].map(|it| check_with(&library(it), options).sent);
        assert_eq!((named.text(), &named.suffix), (numbered.text(), &numbered.suffix));
    }
}

#[test]
fn a_shared_callback_must_number_its_names_one_way() {
    let library = |second| {
        format!(
            "#!lua name=a\nlocal function both(keys, args) return {{args.x, args.y}} end\n\
             -- ARGV.x\n-- ARGV.y\nredis.register_function('f', both)\n\
             {second}\nredis.register_function('g', both)"
        )
    };
    assert_eq!(rendered(&check(&library("-- ARGV.x\n-- ARGV.y"))), "");
    let report = check_with(&library("-- ARGV.y\n-- ARGV.x"), "checks=1");
    assert_says(&report, &["number `x` differently", "in the function `g`"]);
    assert!(levels(&report).contains(&Level::Deny));
}

#[test]
fn a_list_that_is_unpacked_whole_is_known_to_be() {
    for (body, expected) in [("{unpack(ARGV.ids)}", true), ("#ARGV.ids", false)] {
        let report = check(&format!("-- ARGV.a\n-- ARGV.ids..\nreturn {{ARGV.a, {body}}}"));
        assert_eq!(report.behaviour.unpacked.argv, expected, "{body}");
    }
}

#[test]
fn the_report_has_every_place_of_a_name() {
    let text =
        "-- KEYS.id_key = a:<id: u64>:id\n-- ARGV.id\nreturn {KEYS.id_key, ARGV.id, ARGV['id']}";
    let report = check(text);
    let [key, id] = &report.names[..] else { panic!("{:?}", report.names) };
    let starts = |spans: &[Span]| spans.iter().map(|span| span.start).collect::<Vec<_>>();
    assert_eq!((starts(&key.declarations), key.uses.len()), (vec![8], 1));
    assert_eq!(starts(&id.declarations), [text.find("id\nreturn").unwrap(), 20]);
    let uses = id.uses.iter().map(|it| (&text[it.whole.range()], &text[it.field.range()]));
    assert_eq!(uses.collect::<Vec<_>>(), [("ARGV.id", "id"), ("ARGV['id']", "'id'")]);
}

#[test]
fn a_pattern_continues_while_a_brace_is_open() {
    let header = "-- RETURN A = {'}', <a: u32>,  -- the first {\n--     -1, {\n--  <b: String>}} -- all\n\
                  -- Some prose.\n-- RETURN B = 0\n";
    let text = format!(
        "{header}if redis.call('DBSIZE') == 0 then return 0 end return {{'}}', 1, -1, {{'b'}}}}"
    );
    let report = check(&text);
    assert_eq!(rendered(&report), "");
    let contract = report.contract.unwrap();
    let Some(DeclaredReply::Enum(cases)) = &contract.reply else { panic!() };
    assert_eq!(cases[0].text, "{'}', <a: u32>, -1, { <b: String>}}");
    assert_eq!((&*cases[0].description, &*contract.prose.concat()), ("all", "Some prose."));
    // Beside a signature, such lines were prose in a release.
    let reply = check_signed(&text, "_a", "").contract.unwrap().reply;
    assert!(matches!(reply, Some(DeclaredReply::Raw)));
    assert_says(&check("-- RETURN {1,\n--   2 3}\nreturn 1"), &["test.lua:2:8", "expected `,`"]);
    assert_says(&check("-- RETURN {1,\n-- prose\nreturn 1"), &["test.lua:1:"]);
}

#[test]
fn a_name_among_numbers_warns_where_nothing_declares_the_script() {
    let undeclared = |text: &str| {
        let loaded = Loader::new(Path::new("")).bytes("test.lua", text.as_bytes());
        check_undeclared(loaded, &Options::default())
    };
    let report = undeclared("return redis.call('EXPIRE', KEYS[1], ARGV.ttl)");
    assert_eq!((names(&report), levels(&report)), (vec!["name"], vec![Level::Warn]));
    for sound in ["return redis.call('GET', KEYS.lock)", "ARGV.n = 5 return {KEYS[1], ARGV.n}"] {
        assert_eq!(rendered(&undeclared(sound)), "");
    }
}
