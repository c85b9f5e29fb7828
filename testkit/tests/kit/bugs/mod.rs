//! Real fixes from public projects, each restated as small scripts with one invariant.
//!
//! A script takes `mended`, which switches the fix on. `explore` must find the fault without it, and
//! nothing with it.

mod clean_up;
mod races;
mod states;
mod time;

use proptest::strategy::Strategy;
use redis_script_testkit::{Server, explore};
use test_servers::rerun;

use crate::printed_by;

/// Without the fix, `test` fails in at most `most_steps` steps. With it, it passes.
fn assert_finds<S: Strategy>(most_steps: usize, step: S, test: fn(&Server, &[S::Value], bool)) {
    let is_mended = std::env::var("MENDED").is_ok_and(|it| it == "yes");
    let search = || explore(step, |server, steps| test(server, steps, is_mended));
    let Some(mut command) = rerun(search) else { return };
    command.env("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1").env("PROPTEST_RNG_SEED", "1");

    let wrong = printed_by(command.env("MENDED", "no"));
    let is_listed = |number: usize| wrong.contains(&format!("\n{number:4}. "));
    assert!(is_listed(1) && !is_listed(most_steps + 1), "{wrong}");
    assert!(wrong.contains("invariant: "), "{wrong}");

    let mended = printed_by(command.env("MENDED", "yes").env("PROPTEST_CASES", "64"));
    assert!(mended.contains("ok. 1 passed"), "{mended}");
}
