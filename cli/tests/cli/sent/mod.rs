//! `expand` and `list` show what the build embeds.

mod declared;

use std::collections::HashMap;
use std::path::Path;

use declared::{bank, echo, fixed_bank, queue, stamp, stamp_once};
use redis_script::client::{Operation, Redis, Transport};
use test_servers::{Program, Server};

use crate::{Folder, MANIFEST, Run, program, run_in};

fn run(words: &str) -> Run {
    run_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/sent"), words, "")
}

fn sha1(text: &str) -> String {
    redis::Script::new(text).get_hash().to_owned()
}

/// Each entry's name, hash and place.
fn listed(run: &Run) -> Vec<[String; 3]> {
    let entry = |it: serde_json::Value| {
        let [name, sha1, file] = ["name", "sha1", "file"].map(|key| it[key].as_str().unwrap());
        [name.to_owned(), sha1.to_owned(), format!("{file}:{}", it["line"])]
    };
    run.objects().map(entry).collect()
}

/// The text of a library, as a server has it after this call.
fn loaded_by(call: impl Operation) -> String {
    let server = Server::start(&Program::newest());
    Redis(&mut server.connect()).run(call).unwrap();
    let [mut library]: [HashMap<String, redis::Value>; 1] = server.run("FUNCTION LIST WITHCODE");
    redis::from_redis_value(library.remove("library_code").unwrap()).unwrap()
}

#[test]
fn every_kind_of_declaration_has_the_hash_and_the_name_of_the_build() {
    let entries = listed(&run("list --format json"));
    let [versioned, fixed] = [loaded_by(bank::deposit("a")), loaded_by(fixed_bank::deposit("a"))];
    assert_eq!(run("expand bank::deposit").out, versioned);
    let [versioned, fixed] = [sha1(&versioned), sha1(&fixed)];
    for expected @ [name, hash, _] in [
        ["echo", echo::SHA1, "declared.rs:6"],
        ["stamp", stamp::SHA1, "stamp.lua:1"],
        ["stamp_once", stamp_once::SHA1, "stamp.lua:1"],
        ["Queue::pop", queue::pop::SHA1, "declared.rs:35"],
        ["bank", &versioned, "bank.lua:1"],
        [bank::deposit::NAME, &versioned, "bank.lua:5"],
        [fixed_bank::deposit::NAME, &fixed, "bank.lua:5"],
    ] {
        assert!(entries.iter().any(|it| *it == expected), "{expected:?} in {entries:#?}");
        assert_eq!(sha1(&run(&format!("expand {name}")).out), hash, "{name}");
    }
    assert_eq!(run("expand pop").out, queue::pop::SOURCE);
    assert_eq!(run(&format!("expand {}", &stamp::SHA1[..7])).out, stamp::SOURCE);
}

#[test]
fn the_text_for_fred_is_listed_only_where_fred_is_used() {
    let rust = "#[redis_script] fn one() -> u8 { \"return 1\" }";
    let folder = Folder::of(&[("Cargo.toml", MANIFEST), ("src/lib.rs", rust)]);
    assert_eq!(folder.run("list").out, format!("{}  one  src/lib.rs:1\n", sha1("return 1")));

    folder.write("Cargo.lock", "[[package]]\nname = \"fred\"\n");
    let [name, hash, _] = &listed(&folder.run("list --format json"))[1];
    assert_eq!(name, "one (fred)");
    let by_name = program(&folder.path(""), "expand").arg(name).output().unwrap().stdout;
    assert_eq!(sha1(&String::from_utf8(by_name).unwrap()), *hash);
    assert_eq!(sha1(&folder.run(&format!("expand {hash}")).out), *hash);
}

#[test]
fn an_ambiguous_name_gets_the_candidates() {
    let Run { status, out, err } = run("expand stamp.lua");
    assert_eq!((status, &*out), (2, ""));
    assert!(err.contains(stamp::SHA1) && err.contains(stamp_once::SHA1), "{err}");
    let unknown = run("expand stomp");
    assert!(unknown.status == 2 && unknown.err.contains("`stomp` is no file"), "{unknown:?}");
}

#[test]
fn a_file_needs_no_declaration() {
    let library = "#!lua name=a\nredis.register_function('f', function() return 1 end)\n";
    let folder = Folder::of(&[
        ("a.lua", "\u{feff}-- KEYS.lock\r\n--- @include \"b\"\r\nreturn get(KEYS.lock)\r\n"),
        ("b.lua", "local function get(key) return redis.call('GETT', key) end\n"),
        ("library.lua", library),
        ("other.lua", "print('not for Redis')"),
    ]);
    let included = folder.run("expand b.lua").out;
    let text = folder.run("expand a.lua").out;
    assert_eq!(text, format!("-- KEYS.lock\n{included}return get(KEYS[1])\n"));
    assert_eq!(folder.run("expand library.lua").out, library);
    let expected =
        [["a.lua", &sha1(&text), "a.lua:1"], ["library.lua", &sha1(library), "library.lua:1"]];
    assert_eq!(listed(&folder.run("list --format json")), expected);
}

#[test]
fn a_script_that_has_no_text_gets_its_error() {
    let rust = "#[redis_script(\"gone.lua\")] fn gone();\n\
                #[redis_script] fn broken() { \"return (\" }\n\
                #[redis_script] fn whole() { \"return\" }";
    let folder = Folder::of(&[("Cargo.toml", MANIFEST), ("src/lib.rs", rust)]);
    for (name, error) in [("gone", "cannot read `gone.lua`"), ("broken", "src/lib.rs:2:")] {
        let run = folder.run(&format!("expand {name}"));
        assert!(run.status == 1 && run.out.is_empty() && run.err.contains(error), "{run:?}");
    }
    let list = folder.run("list");
    assert!(list.status == 1 && list.out.lines().count() == 1, "{list:?}");
    assert_eq!(Folder::of(&[]).run("list").status, 2);
}
