//! What `explore` runs, and what it says about a failure.

use std::fs;
use std::process::Command;

use redis_script_testkit::{Server, explore};
use tempfile::TempDir;
use test_servers::rerun;

use crate::{HOUR, ask, printed_by, run_all};

fn fails_at_ten(server: &Server, steps: &[u8]) {
    for step in steps {
        assert!(ask::<u32>(server, &format!("INCRBY total {step}")) < 10, "too much");
    }
}

fn unsaved(command: &mut Command) -> &mut Command {
    command.env("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1").env("RUST_BACKTRACE", "0")
}

#[test]
fn the_seed_and_the_number_of_cases_are_proptests() {
    let test = || {
        explore(0..100, |server, steps| {
            assert_eq!(ask::<(u64, u64)>(server, "TIME"), (1_893_456_000, 0));
            assert_eq!(ask::<u32>(server, "INCR runs"), 1);
            server.advance(HOUR);
            eprintln!("steps: {steps:?}");
        });
    };
    let Some(mut command) = rerun(test) else { return };
    let mut steps = |seed| {
        let printed = printed_by(command.env("PROPTEST_CASES", "7").env("PROPTEST_RNG_SEED", seed));
        assert!(printed.contains("ok. 1 passed"), "{printed}");
        printed.lines().filter(|it| it.starts_with("steps")).collect::<Vec<_>>().join("\n")
    };
    let first = steps("1");
    assert_eq!(first.lines().count(), 7);
    assert_eq!(first, steps("1"));
    assert_ne!(first, steps("2"));
}

#[test]
fn a_failure_is_printed_once_with_a_seed_that_repeats_it() {
    let Some(mut command) = rerun(|| explore(0..7_u8, fails_at_ten)) else { return };
    let report = |command: &mut Command| {
        let printed = printed_by(unsaved(command));
        assert_eq!(printed.matches("too much").count(), 1, "{printed}");
        assert!(!printed.contains("does not always repeat"), "{printed}");
        printed[printed.find("these ").unwrap()..].to_owned()
    };
    let first = report(&mut command);
    let seed = first.split("PROPTEST_RNG_SEED=").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(report(command.env("PROPTEST_RNG_SEED", seed)), first);
}

#[test]
fn a_failure_is_saved_and_tried_first() {
    let Some(mut command) = rerun(|| explore(0..7_u8, fails_at_ten)) else { return };
    // `proptest` looks for this file from the working folder, so it finds this copy.
    let folder = TempDir::new().unwrap();
    let source = folder.path().join(file!());
    fs::create_dir_all(source.parent().unwrap()).unwrap();
    fs::write(&source, "").unwrap();
    fs::write(source.with_file_name("main.rs"), "").unwrap();
    assert!(printed_by(command.current_dir(&folder)).contains("set PROPTEST_RNG_SEED="));
    assert!(folder.path().join("testkit/tests/proptest-regressions/explore.txt").is_file());
    let again = printed_by(command.env("PROPTEST_CASES", "0"));
    assert!(again.contains("too much") && again.contains("tries them first"), "{again}");
}

#[test]
fn a_failure_that_does_not_repeat_says_so() {
    let test = || {
        explore(0..1, |server, _| {
            run_all(server, "SADD dice 1 2 3 4 5 6");
            assert_ne!(ask::<u8>(server, "SPOP dice"), 6);
        });
    };
    let Some(mut command) = rerun(test) else { return };
    let printed = printed_by(unsaved(&mut command));
    assert!(printed.contains("the failure does not always repeat"), "{printed}");
}
