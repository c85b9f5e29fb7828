//! Lists every script and library for which today's analyzer breaks a promise of the releases.
//! It takes the test cases, those under the given folders and, with `--random`, the fuzzer's programs.
//!
//! `cargo run --bin released -- [--random=COUNT] [FOLDER...]`

use std::path::Path;
use std::process::ExitCode;

use redis_script_tools::released::{Difference, Trial, differences};

fn main() -> ExitCode {
    let mut trials = Trial::cases();
    for argument in std::env::args().skip(1) {
        match argument.strip_prefix("--random=") {
            Some(count) => trials.extend((0..count.parse().expect("a count")).map(Trial::random)),
            None => trials.extend(Trial::all_in(Path::new(&argument))),
        }
    }
    let (corrections, breaks): (Vec<_>, Vec<_>) = match differences(&trials) {
        Ok(differences) => differences.into_iter().partition(Difference::is_correction),
        Err(missing) => {
            eprintln!("{missing}");
            return ExitCode::from(2);
        }
    };
    for difference in &breaks {
        println!("{difference}");
    }
    println!(
        "{} scripts: {} breaks, {} corrections",
        trials.len(),
        breaks.len(),
        corrections.len()
    );
    ExitCode::from(u8::from(!breaks.is_empty()))
}
