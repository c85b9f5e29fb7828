//! `redis-script coverage`
//!
//! The test kit's proxy swaps each script for one with counters. This adds up what they counted.

mod counts;
mod lcov;
mod summary;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::{fs, io};

use clap::Args;
use redis_script_testkit::__private::Measurement;

use crate::{Status, print, say, sent};
use counts::Coverage;

const NOT_REACHED: &str = "\
no test reached a server that `coverage` can see, so nothing was measured. \
A test must use the test kit, the server in REDIS_URL, or the port given with --port";

#[derive(Args)]
pub(crate) struct Request {
    /// Also writes the counts to this file, for `genhtml` and other tools
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Fails if less than this share of the lines and branches ran
    #[arg(long, value_name = "PERCENT", value_parser = percent)]
    fail_under: Option<f64>,
    /// The port of the server in `REDIS_URL`, for tests that expect a fixed one
    #[arg(long)]
    port: Option<u16>,
    /// The command that runs the tests
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number| (0.0..=100.0).contains(number));
    number.ok_or("expected a number from 0 to 100")
}

pub(crate) fn run(request: &Request) -> io::Result<Status> {
    let scripts = sent::all()?;
    // An empty file shows a wrong path before the tests run, and leaves no old counts behind.
    request.write_lcov("")?;
    let measurement = Measurement::start(request.port.unwrap_or(0))
        .map_err(|why| io::Error::other(format!("cannot start a server: {why}")))?;
    let mut command = Command::new(&request.command[0]);
    measurement.prepare(command.args(&request.command[1..]));
    let status = command.status().map_err(|error| {
        io::Error::other(format!("cannot run `{}`: {error}", request.command[0].display()))
    })?;

    let verdict = measurement.finish().and_then(|hits| {
        if !hits.is_reached {
            return Err(io::Error::other(NOT_REACHED));
        }
        request.report(&Coverage::of(&scripts, &hits))
    });
    if status.success() {
        return verdict;
    }
    verdict.err().inspect(|error| say(&format!("error: {error}")));
    say(&format!("error: the command ended with {status}"));
    Ok(Status::OfCommand(code(status)))
}

impl Request {
    fn report(&self, coverage: &Coverage) -> io::Result<Status> {
        coverage.notes.iter().for_each(|note| say(&format!("note: {note}")));
        if coverage.files.is_empty() {
            return Err(io::Error::other("there is no Lua that could be measured"));
        }
        print(&summary::text(coverage))?;
        self.write_lcov(&lcov::text(coverage))?;
        let share = coverage.total();
        let Some(least) = self.fail_under.filter(|&least| share.percent() < least) else {
            return Ok(Status::Clean);
        };
        say(&format!("error: {share} of the lines and branches ran, which is under {least}%"));
        Ok(Status::Errors)
    }

    fn write_lcov(&self, text: &str) -> io::Result<()> {
        let Some(path) = &self.lcov else { return Ok(()) };
        fs::write(path, text).map_err(|error| {
            io::Error::other(format!("cannot write `{}`: {error}", path.display()))
        })
    }
}

/// As in a shell, a signal gives 128 and its number.
fn code(status: ExitStatus) -> u8 {
    let code = status.code();
    #[cfg(unix)]
    let code = code.or(std::os::unix::process::ExitStatusExt::signal(&status).map(|it| 128 + it));
    code.and_then(|code| code.try_into().ok()).unwrap_or(1)
}
