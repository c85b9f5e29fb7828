//! Lists every script whose errors, under the first set of checks, are not the released analyzer's.
//! It takes the test cases, the scripts under the given folders and, with `--random`, the fuzzer's programs.
//!
//! `cargo run --bin released -- [--random=COUNT] [FOLDER...]`

use std::path::Path;
use std::process::ExitCode;

use redis_script_tools::released::{COMMIT, Trial, differences};

fn main() -> ExitCode {
    let mut trials = Trial::cases();
    for argument in std::env::args().skip(1) {
        match argument.strip_prefix("--random=") {
            Some(count) => trials.extend((0..count.parse().expect("a count")).map(Trial::random)),
            None => trials.extend(Trial::all_in(Path::new(&argument))),
        }
    }
    let Some(differences) = differences(&trials) else {
        eprintln!(
            "git cannot find commit {COMMIT}; in a shallow clone, run `git fetch --unshallow`"
        );
        return ExitCode::from(2);
    };
    for difference in &differences {
        println!("{difference}");
    }
    let broken = differences.iter().filter(|difference| !difference.added.is_empty()).count();
    println!("{} scripts: {} differ, {broken} with a new error", trials.len(), differences.len());
    ExitCode::from(u8::from(broken > 0))
}
