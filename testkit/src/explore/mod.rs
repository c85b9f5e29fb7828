//! Runs a test on random sequences of steps.

mod quiet;

use std::cell::RefCell;
use std::fmt::{Debug, Write};
use std::hash::{BuildHasher, RandomState};
use std::panic::Location;

use proptest::collection::vec;
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};

use crate::server::Server;

const MOST_STEPS: usize = 32;

/// How often the shortest steps are run again, to see whether they always fail.
const REPEATS: usize = 10;

/// Runs `test` on random sequences of 0 to 32 steps, each on a server that has been reset.
///
/// `step` is a `proptest` strategy for one step. That crate's conventions hold: `PROPTEST_CASES` is the
/// number of sequences, `PROPTEST_RNG_SEED` fixes them, and a failure is saved beside the test's source
/// and tried first from then on.
///
/// ```no_run
/// use redis_script_testkit::explore;
///
/// explore(-5..=5_i64, |server, steps: &[i64]| {
///     for (done, step) in steps.iter().enumerate() {
///         let total: i64 = server.query(["INCRBY", "total", &step.to_string()]).unwrap();
///         assert_eq!(total, steps[..=done].iter().sum::<i64>());
///     }
/// });
/// ```
///
/// # Panics
/// When `test` does. It panics once, with the shortest steps that still fail, their trace, and how to repeat the run.
#[track_caller]
pub fn explore<S: Strategy>(step: S, test: impl FnMut(&Server, &[S::Value])) {
    let mut config = Config { source_file: Some(Location::caller().file()), ..Config::default() };
    assert!(
        !config.fork(),
        "`explore` has one server for all steps, so unset PROPTEST_FORK and PROPTEST_TIMEOUT"
    );
    let seed = match config.rng_seed {
        RngSeed::Fixed(seed) => seed,
        RngSeed::Random => RandomState::new().hash_one(0),
    };
    config.rng_seed = RngSeed::Fixed(seed);
    let saved = config.failure_persistence.as_ref();
    let saved = saved.map_or(0, |it| it.load_persisted_failures2(config.source_file).len());

    let trials = RefCell::new(Trials { server: Server::start(), test, passed: 0, failure: None });
    let outcome = TestRunner::new(config).run(&vec(step, 0..=MOST_STEPS), |steps| {
        if trials.borrow_mut().fails(&steps) { Err(TestCaseError::fail("")) } else { Ok(()) }
    });
    let mut steps = match outcome {
        Ok(()) => return,
        Err(TestError::Abort(why)) => panic!("cannot make the steps: {why}"),
        Err(TestError::Fail(why, steps)) if why.message().is_empty() => steps,
        Err(TestError::Fail(why, _)) => panic!("{why}"),
    };

    let mut trials = trials.into_inner();
    trials.shorten(&mut steps);
    let repeated = (0..REPEATS).filter(|_| trials.fails(&steps)).count();
    let how_to_repeat = if trials.passed < saved {
        "`proptest` saved these steps after an earlier failure, and tries them first on every run"
            .to_owned()
    } else {
        format!("to repeat this run, set PROPTEST_RNG_SEED={seed}")
    };
    let failure = trials.failure.unwrap_or_default();
    panic!("{}\n{failure}\n{}{how_to_repeat}", listing(&steps), doubt(repeated));
}

/// Runs the test, and remembers how it went.
struct Trials<F> {
    server: Server,
    test: F,
    /// How many sequences passed before the first one failed.
    passed: usize,
    /// What to say about the last one that failed.
    failure: Option<String>,
}

impl<F> Trials<F> {
    fn fails<Step>(&mut self, steps: &[Step]) -> bool
    where
        F: FnMut(&Server, &[Step]),
    {
        let outcome = quiet::catch(|| (self.test)(&self.server, steps));
        match &outcome {
            Ok(()) => self.passed += usize::from(self.failure.is_none()),
            Err(panic) => {
                self.failure = Some(format!("the test {panic}\n\n{}", self.server.trace().end()));
            }
        }
        // This also leaves the server no trace to print when it is dropped.
        self.server.reset();
        outcome.is_err()
    }

    /// Removes steps while the rest still fail. `proptest` tries each only once, before it simplifies
    /// the others, and never tries two that undo each other.
    fn shorten<Step>(&mut self, steps: &mut Vec<Step>)
    where
        F: FnMut(&Server, &[Step]),
    {
        loop {
            let count = steps.len();
            let ones = (0..count).map(|at| vec![at]);
            let twos = (0..count).flat_map(|last| (0..last).map(move |first| vec![first, last]));
            let can_go = |places: Vec<usize>| {
                let removed: Vec<_> =
                    places.iter().rev().map(|&at| (at, steps.remove(at))).collect();
                let still_fails = self.fails(steps);
                if !still_fails {
                    removed.into_iter().rev().for_each(|(at, step)| steps.insert(at, step));
                }
                still_fails
            };
            if !ones.chain(twos).any(can_go) {
                return;
            }
        }
    }
}

fn listing(steps: &[impl Debug]) -> String {
    let mut text = match steps.len() {
        0 => "it fails without any step\n".to_owned(),
        1 => "this step fails:\n".to_owned(),
        count => format!("these {count} steps fail:\n"),
    };
    (1..).zip(steps).for_each(|(number, step)| _ = writeln!(text, "{number:4}. {step:?}"));
    text
}

fn doubt(repeated: usize) -> String {
    if repeated == REPEATS {
        return String::new();
    }
    format!(
        "the failure does not always repeat: these steps failed {repeated} of {REPEATS} more times. \
         It depends on something else too, such as the server's own randomness in SPOP\n"
    )
}
