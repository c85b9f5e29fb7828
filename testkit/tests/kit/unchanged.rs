//! Being traced changes nothing that a script does, on the fuzzer's random programs.

#[path = "../../../tests/tools/src/fuzz/program.rs"]
mod program;

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use redis_script::Value;
use redis_script_testkit::{Dump, Server};
use tempfile::TempDir;
use test_servers::{Program, rerun};

use crate::{printed_by, run_all};

/// `PROGRAMS=1000 cargo test unchanged` runs more.
fn count() -> u64 {
    env::var("PROGRAMS").map_or(25, |count| count.parse().unwrap())
}

/// Odd ones call through an alias, and every fourth is squeezed so that calls touch.
fn text(seed: u64) -> String {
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
    for seed in 0..count() {
        fs::write(folder.join(format!("{seed}.lua")), text(seed)).unwrap();
        writeln!(declarations, "#[redis_script(\"{seed}.lua\")] fn program_{seed}();").unwrap();
    }
    fs::write(folder.join("lib.rs"), declarations).unwrap();
    fs::write(folder.join("Cargo.toml"), "[package]\nname = 'programs'\n[workspace]").unwrap();
}

/// The reply or the error with its line, and all that was written.
fn outcome(server: &Server, text: &str, inputs: usize) -> (String, Dump) {
    server.reset();
    run_all(server, ["SET k 7", "SET k x", "SADD k x", "SADD other x"][inputs % 4]);
    let reply = server.query::<Value>(["EVAL", text, "1", "k", ["1", "a"][inputs / 4], "2"]);
    let reply = reply.map_err(|error| format!("{error:?} {:?}", error.redis_error()));
    let reply = format!("{reply:?}").replace(&sha1_smol::Sha1::from(text).digest().to_string(), "");
    // `tostring` of a table has its address.
    let parts = reply.split("0x").map(|it| it.trim_start_matches(|c: char| c.is_ascii_hexdigit()));
    (parts.collect(), server.dump())
}

fn compare() {
    let server = Server::start();
    let (mut failures, mut commands) = (0, 0);
    for (seed, inputs) in (0..count()).flat_map(|seed| (0..8).map(move |inputs| (seed, inputs))) {
        let text = text(seed);
        let traced = outcome(&server, &text, inputs);
        let trace = server.trace().to_string();
        assert!(trace.starts_with("program_") && !trace.contains("(not traced"), "{trace}\n{text}");
        // Each mark names its own line.
        for line in trace.lines().filter(|line| line.contains("SADD 'passed'")) {
            let number = line.split(':').nth(1).unwrap();
            assert!(line.contains(&format!("'passed' {number} ->")), "{line}");
        }

        // With one more blank the kit does not know it.
        let plain = outcome(&server, &format!("{text} "), inputs);
        assert!(server.trace().to_string().contains("(not traced"));
        assert_eq!(traced, plain, "seed {seed}, inputs {inputs}\n{text}");
        failures += u64::from(plain.0.contains("user_script:"));
        commands += trace.matches(" -> ").count();
    }
    println!("{} runs, {failures} errors with a line, {commands} commands", 8 * count());
    assert!(0 < failures && failures < 8 * count());
}

#[test]
fn random_programs_reply_fail_and_write_as_without_probes() {
    let Some(mut command) = rerun(compare) else { return };
    let package = TempDir::new().unwrap();
    declare_programs(package.path());
    command.env("CARGO_MANIFEST_DIR", package.path());
    for program in Program::all() {
        let printed = printed_by(command.env("REDIS_SERVER", &program.path));
        println!("on {program}: {printed}");
        assert!(printed.contains("ok. 1 passed"));
    }
}
