//! The header language.

use redis_script_analyzer::contract::{DeclaredReply, Form, Piece};

use crate::{assert_says, check, check_with, names};

const CLEAN: &str = "\
-- Counts a vote.
-- KEYS[1] marker = user:<user: u64>:{<article: u64>} -- waits
-- ARGV[1] weight: u32
-- RETURN Counted = {200, <total: u64>}
return {200, redis.call('INCRBY', KEYS[1], ARGV[1])}
";

/// The parameters and the reply, in a line.
fn summary(text: &str) -> String {
    let report = check_with(text, "allow=unused allow=missing_return");
    assert_eq!(crate::rendered(&report), "", "{text}");
    let contract = report.contract.unwrap();
    let parameters = contract.parameters.iter().map(|parameter| {
        let form = match parameter.form {
            Form::List => "..",
            Form::Omittable => "?",
            _ => "",
        };
        format!("{}{form}: {}", parameter.name, parameter.ty.as_ref().map_or("_", |ty| &ty.text))
    });
    let reply = match contract.reply.unwrap() {
        DeclaredReply::Raw => "raw".to_owned(),
        DeclaredReply::Type(ty, _) => ty.text,
        DeclaredReply::Struct(case) => case.text,
        DeclaredReply::Enum(cases) => cases
            .iter()
            .map(|case| format!("{} {}", case.name, case.text))
            .collect::<Vec<_>>()
            .join(" | "),
    };
    format!("{} -> {reply}", parameters.collect::<Vec<_>>().join(", "))
}

#[test]
fn a_script_as_people_save_and_type_it_is_the_same_script() {
    let (header, body) = CLEAN.split_at(CLEAN.find("return").unwrap());
    let undashed = header.replace("\n-- ", "\n  ").replacen("-- ", "", 1);
    let same_text =
        [format!("\u{feff}{CLEAN}"), CLEAN.replace('\n', "\r\n"), CLEAN.replace('\n', "\r")];
    let same_contract = [
        CLEAN.replace(' ', "\t"),
        CLEAN.replace("-- ", "--"),
        CLEAN.replace("-- ", "   --- "),
        CLEAN.replace('\n', "  \n\n"),
        header.replace(' ', "\u{a0}") + body,
        CLEAN.replacen("KEYS[1] ", "keys[1]: ", 1).replacen("ARGV[1] ", "Argv[ 1 ] -> ", 1),
        CLEAN.replacen("KEYS[1] ", "KEYS[1] - ", 1),
        format!("#!lua\n{CLEAN}"),
        format!(
            "-----------\n-- 版权所有 © Ünïcode, مرحبا --\n-- keys[1] is the marker, in prose\n---@type string\n-----------\n{CLEAN}"
        ),
        format!("--[[\n{undashed}]]\n{body}"),
        format!("--[==[ {}--]==]\n{body}", undashed.replace("\n  ", "\n * ")),
        format!("{CLEAN}-- ARGV[2] below_the_first_statement\n"),
    ];
    let expected = "user: u64, article: u64, weight: u32 -> Counted {200, <total: u64>}";
    for text in same_text.iter().chain(&same_contract) {
        assert_eq!(summary(text).replace(char::is_whitespace, " "), expected, "{text}");
    }
    for text in &same_text {
        assert_eq!(check(text).source.text, CLEAN);
    }
}

#[test]
fn parameters_are_keys_or_their_holes_and_then_arguments() {
    let header = "
        -- ARGV[2] id
        -- ARGV[1] type: Json<Vec<(u8, &'static str)>> -- lines may come in any order
        -- ARGV[3..] pairs: (f64, &str)
        -- KEYS[1] plain
        -- KEYS[2] user = <tenant>:user:<id: UserId>
        -- KEYS[3] again = <id>:<tenant: &str>
        -- RETURN Option<std::string::String> -- a name";
    let expected = "plain: _, tenant: &str, id: UserId, type: Json<Vec<(u8, &'static str)>>, pairs..: (f64, &str) -> Option<std::string::String>";
    assert_eq!(summary(header), expected);
    assert_eq!(
        summary("-- ARGV[1?] größe: u8\n-- ARGV[2?] b\n-- RETURN ()"),
        "größe?: u8, b?: _ -> ()"
    );
    assert_eq!(
        summary("-- RETURN {<a: bool>, 'x--y', {_, nil},} -- note"),
        " -> {<a: bool>, 'x--y', {_, nil},}"
    );
    assert_eq!(summary("-- RETURNS nothing\n-- return 1 if it worked"), " -> raw");
}

#[test]
fn a_quoted_template_holds_spaces_and_angle_brackets() {
    let pieces = |template: &str| {
        let contract =
            check(&format!("-- KEYS[1] key = {template}\nreturn KEYS[1]")).contract.unwrap();
        let Form::Template(pieces) = &contract.tables.keys.entries[0].form else { panic!() };
        let spell = |piece: &Piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Hole(name, _) => format!("({name})"),
        };
        pieces.iter().map(spell).collect::<String>()
    };
    assert_eq!(pieces("a--b>c%s{} -- note"), "a--b>c%s{}");
    assert_eq!(pieces("\"my key:<id: u8> -- text\" -- note"), "my key:(id) -- text");
    assert_eq!(pieces("'a<b < c > d'"), "a<b < c > d");
    assert_eq!(pieces(r#""\<id> \"\\""#), r#"<id> "\"#);
}

#[test]
fn a_bad_annotation_names_its_cause_and_place() {
    let long_type = format!("ARGV[1] a: {}u8{}", "Vec<".repeat(50_000), ">".repeat(50_000));
    let deep_pattern = format!("RETURN {}", "{".repeat(50_000));
    for (header, place, cause) in [
        ("KEYS[1] the wait list", "1:16", "should have ended here"),
        ("KEYS[1]", "1:11", "expected a name"),
        ("KEYS[n] a", "1:9", "expected an index"),
        ("KEYS[0] a", "1:4", "counts from 1"),
        ("KEYS[1?] a", "1:4", "cannot be omitted"),
        ("ARGV[1...] a", "1:12", "expected `]`"),
        ("ARGV[1] a：u32", "1:13", "U+FF1A"),
        ("ARGV[1] a: the count", "1:15", "`the count` is not a Rust type"),
        ("ARGV[1] a: it's \"x", "1:15", "is not a Rust type"),
        (&long_type, "1:15", "is not a Rust type"),
        ("ARGV[1] a = b", "1:4", "only a single key"),
        ("KEYS[1] a = b<c", "1:19", "expected `>`"),
        ("KEYS[1] a = 'b", "1:16", "not closed"),
        ("KEYS[1] a = <b: Option<u8>>", "1:4", "the hole `b` cannot be"),
        ("KEYS[1] a = <b: u8>\n-- ARGV[1] b: u16", "2:4", "both a `u8` and a `u16`"),
        ("KEYS[1] a = <b>\n-- ARGV[1..] b", "2:4", "exactly one value"),
        ("KEYS[1] a\n-- ARGV[1] a", "2:4", "`a` is used twice"),
        ("KEYS[1] a\n-- KEYS[3] b", "2:4", "KEYS[2] is not declared"),
        ("KEYS[1] a\n-- KEYS[1] b", "2:4", "declared twice"),
        ("ARGV[1..] a\n-- ARGV[2] b", "2:4", "follows a list"),
        ("ARGV[1?] a\n-- ARGV[2] b", "2:4", "may be left out"),
        ("RETURN 1 if it worked", "1:13", "should have ended here"),
        ("RETURN A = 1.5", "1:15", "expected a pattern"),
        ("RETURN {<a: u8>, <a: u8>}", "1:11", "two holes named `a`"),
        ("RETURN A = 1\n-- RETURN A = 2", "2:11", "two cases named `A`"),
        ("RETURN A = 1\n-- RETURN u32", "2:11", "each needs a name"),
        (&deep_pattern, "1:43", "nests too deep"),
    ] {
        let report = check_with(
            &format!("-- {header}\nreturn {{KEYS[1], ARGV[1]}}"),
            "allow=warnings allow=numkeys allow=numargs",
        );
        assert_eq!(names(&report), ["syntax"], "{header:.40}");
        assert_says(&report, &[&format!("test.lua:{place}\n"), cause, "help: "]);
        assert!(report.contract.is_none());
    }
}

#[test]
fn only_a_list_that_is_unpacked_whole_is_limited() {
    let copy = "local t = {} for i = 1, #ARGV do t[#t + 1] = ARGV[i] end";
    for (body, is_limited) in [
        ("redis.call('DEL', unpack(ARGV))", true),
        (
            "local args, spread = ARGV, table.unpack or unpack; return {spread(args, 2, #args)}",
            true,
        ),
        ("table.remove(ARGV, 1) return {unpack(ARGV)}", true),
        ("local function all(t) return unpack(t) end return {all(ARGV)}", true),
        (&format!("{copy} return {{unpack(t)}}"), true),
        (
            "local t = {} for _, v in ipairs(ARGV) do table.insert(t, v) end return {unpack(t)}",
            true,
        ),
        (
            "for i = 1, #ARGV, 5000 do redis.call('DEL', unpack(ARGV, i, math.min(i + 4999, #ARGV))) end",
            false,
        ),
        ("return {unpack(ARGV, 1, 3)}", false),
        ("local t = {} for i = 1, #ARGV, 2 do t[#t + 1] = ARGV[i] end return {unpack(t)}", false),
        (
            "local t = {} for _, v in ipairs(ARGV) do if v ~= '' then t[#t + 1] = v end end return {unpack(t)}",
            false,
        ),
        (&format!("{copy} return #t"), false),
    ] {
        assert_eq!(
            check(&format!("-- ARGV[1..] items\n{body}")).behaviour.unpacked.argv,
            is_limited,
            "{body}"
        );
    }
}
