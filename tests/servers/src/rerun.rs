//! Runs a test again in a process of its own. The test kit takes its program from the environment,
//! which a test cannot safely change for itself.

use std::process::Command;
use std::{env, thread};

use crate::Program;

const MARK: &str = "IS_RERUN";

/// A command that runs only the current test. In that process this runs `inner` and returns `None`.
pub fn rerun(inner: impl FnOnce()) -> Option<Command> {
    if env::var_os(MARK).is_some() {
        inner();
        return None;
    }
    let mut command = Command::new(env::current_exe().expect("the test's program"));
    let name = thread::current().name().expect("a test's thread has its name").to_owned();
    command.args([&name, "--exact", "--nocapture"]).env(MARK, "1");
    Some(command)
}

/// Runs `test` once for each supported release, with that in `REDIS_SERVER`.
pub fn with_each_program(test: impl FnOnce()) {
    let Some(mut command) = rerun(test) else { return };
    for program in Program::all() {
        let output = command.env("REDIS_SERVER", &program.path).output().expect("the test runs");
        let [printed, errors] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(printed.contains("ok. 1 passed"), "on {program}:\n{printed}{errors}");
    }
}
