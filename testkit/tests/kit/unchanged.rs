//! Being traced or measured changes nothing that a script does, on the fuzzer's random programs.

#[path = "../../../tests/tools/src/fuzz/program.rs"]
mod program;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use redis_script::Value;
use redis_script_analyzer::project::{Reports, with_probes};
use redis_script_analyzer::{Loader, Options, Report, Span, check_undeclared};
use redis_script_testkit::{Dump, Server};
use tempfile::TempDir;
use test_servers::{Program, rerun};

use crate::{ask, printed_by, run_all};

const HITS: &str = "REDIS_SCRIPT_COVERAGE";

/// What the fuzzer does not write.
const BY_HAND: [&str; 9] = [
    // Tail calls need no stack, and other calls overflow it in the user's line.
    "local function f(n) if n == 0 then return 0 end return f(n - 1) end return f(30000)",
    "local function f(n)\n n = n or 0\n return 1 +\n f(n)\n end\n return f()",
    "local function two() return 1, 2 end local function on(...) return ... end
     return {select('#', on(two())), select('#', 1 and two()), select('#', nil or on())}",
    "return {tostring(nil and 1), tostring(false and 1), tostring(nil or false), false or nil or 3,
     tostring(1 and nil), 1 and 2 or 3, not 1 or 2 and 3, 1 < 2 and 'a' .. 'b', tostring(-0)}",
    "local t = {} if ARGV[1] == '1' then elseif t.a or t.b then else end;(t.c or\n t.d).e = 1",
    "local n = 0 if ARGV[1]=='a'then n=1 elseif(n)then n=2;else--[[]]n=3 end while n do break end
     if n then if not n then n = 4 else end end if n then if n then return n end end",
    "local function f() error('up', 2) end\nlocal function g()\n f()\n end\n g()",
    "local n = 0 repeat local m = n n = n + 1 until m > 1 or\n m.x return n",
    "local list = {} for i = 1, 7000 do list[i] = i end return redis.call('RPUSH', 'l', unpack(list))",
];

/// Each program, and how many of the eight inputs it gets. `PROGRAMS=1000 cargo test unchanged` runs more.
fn programs() -> impl Iterator<Item = (String, usize)> {
    let count = env::var("PROGRAMS").map_or(25, |count| count.parse().unwrap());
    // This one has room for the trace's probes, but not for counters.
    let names = (0..60).map(|at| format!("v{at}")).collect::<Vec<_>>().join(", ");
    let crowded = format!("local {names} = 1 return (function() return {{{names}}} end)()");
    let by_hand = BY_HAND.map(str::to_owned).into_iter().chain([crowded]);
    (0..count).map(|seed| (random(seed), 8)).chain(by_hand.map(|text| (text, 2)))
}

/// Odd ones call through an alias, and every fourth is squeezed so that calls touch.
fn random(seed: u64) -> String {
    let text = program::generate(&mut fastrand::Rng::with_seed(seed))
        + "\nlocal function plain(value) return type(value) == 'table' and #value or value end\n\
           return {plain(a), plain(b), plain(c), plain(d), redis.call('SCARD', 'passed')}";
    match seed % 4 {
        0 => text.replace("); redis.call", ")redis.call"),
        2 => text,
        _ => {
            text.replace("redis.call", "call").replacen("local", "local call = redis.call local", 1)
        }
    }
}

/// A package that declares each program, which is what makes the kit trace it.
fn declare_programs(folder: &Path) {
    let mut declarations = String::new();
    for (seed, (text, _)) in programs().enumerate() {
        fs::write(folder.join(format!("{seed}.lua")), text).unwrap();
        writeln!(declarations, "#[redis_script(\"{seed}.lua\")] fn program_{seed}();").unwrap();
    }
    fs::write(folder.join("lib.rs"), declarations).unwrap();
    fs::write(folder.join("Cargo.toml"), "[package]\nname = 'programs'\n[workspace]").unwrap();
}

/// The reply or the error with its line, and all that was written.
fn outcome(server: &Server, text: &str, inputs: usize) -> (String, Dump) {
    server.reset();
    run_all(server, ["SET k 7", "SET k x", "SADD k x", "SADD other x"][inputs / 2]);
    let reply = server.query::<Value>(["EVAL", text, "1", "k", ["1", "a"][inputs % 2], "2"]);
    let reply = reply.map_err(|error| format!("{error:?} {:?}", error.redis_error()));
    let reply = format!("{reply:?}").replace(&sha1_smol::Sha1::from(text).digest().to_string(), "");
    // `tostring` of a table has its address.
    let parts = reply.split("0x").map(|it| it.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
    (parts.collect(), server.dump())
}

/// The line of each mark, by the number of its counter.
fn counted_marks(text: &str) -> BTreeMap<String, usize> {
    let lua = Loader::new("".as_ref()).bytes("a.lua", text.as_bytes());
    let Report { sent, source, .. } = check_undeclared(lua, &Options::default());
    let counters =
        with_probes(&sent, &source, Reports::Both).map(|it| it.counters.all).unwrap_or_default();
    let is_mark = |span: &Span| {
        text[span.start..].trim_start_matches("redis.").starts_with("call('SADD', 'passed'")
    };
    let marks = (1_u32..).zip(counters).filter(|(_, (_, span))| is_mark(span));
    marks.map(|(number, (_, span))| (number.to_string(), source.position(span).1)).collect()
}

fn compare() {
    let server = Server::start();
    let (mut runs, mut failures, mut commands) = (0, 0, 0);
    for (seed, (text, count)) in programs().enumerate() {
        let measured = env::var_os(HITS).map(|file| (file, counted_marks(&text)));
        for inputs in 0..count {
            let traced = outcome(&server, &text, inputs);
            let trace = server.trace().to_string();
            assert!(
                trace.starts_with("program_") && !trace.contains("(not traced"),
                "{trace}\n{text}"
            );
            // Each mark names its own line.
            for line in trace.lines().filter(|line| line.contains("SADD 'passed'")) {
                let number = line.split(':').nth(1).unwrap();
                assert!(line.contains(&format!("'passed' {number} ->")), "{line}");
            }
            // The marks that were counted are those that ran.
            if let Some((file, marks)) = &measured {
                let hits = fs::read_to_string(file).unwrap();
                let counted = hits.split_whitespace().filter_map(|it| marks.get(it).copied());
                let passed: Vec<usize> = ask(&server, "SMEMBERS passed");
                assert_eq!(BTreeSet::from_iter(passed), counted.collect(), "{text}");
                fs::write(file, "").unwrap();
            }

            // With one more blank the kit does not know it.
            let plain = outcome(&server, &format!("{text} "), inputs);
            assert!(server.trace().to_string().contains("(not traced"));
            assert_eq!(traced, plain, "seed {seed}, inputs {inputs}\n{text}");
            runs += 1;
            failures += u64::from(plain.0.contains("user_script:"));
            commands += trace.matches(" -> ").count();
        }
    }
    println!("{runs} runs, {failures} errors with a line, {commands} commands");
    assert!(0 < failures && failures < runs);
}

#[test]
fn random_programs_reply_fail_and_write_as_without_probes() {
    let Some(mut command) = rerun(compare) else { return };
    let package = TempDir::new().unwrap();
    declare_programs(package.path());
    command.env("CARGO_MANIFEST_DIR", package.path());
    let hits = package.path().join("hits");
    fs::write(&hits, "").unwrap();
    for program in Program::all() {
        command.env("REDIS_SERVER", &program.path);
        for printed in [printed_by(command.env_remove(HITS)), printed_by(command.env(HITS, &hits))]
        {
            println!("on {program}: {printed}");
            assert!(printed.contains("ok. 1 passed"));
        }
    }
}
