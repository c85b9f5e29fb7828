//! The test kit, used as an application's tests use it.

mod bugs;
mod clients;
mod clock;
mod dump;
mod explore;
mod operations;
mod process;
mod running;
mod trace;
mod unchanged;

use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use redis_script::{FromReply, Value};
use redis_script_testkit::Server;

const MILLISECOND: Duration = Duration::from_millis(1);
const SECOND: Duration = Duration::from_secs(1);
const HOUR: Duration = Duration::from_secs(3600);

/// Runs a command whose words are separated by spaces.
#[track_caller]
fn ask<R: FromReply>(server: &Server, command: &str) -> R {
    server.query(command.split(' ')).unwrap()
}

/// Runs commands that are separated by `; `.
#[track_caller]
fn run_all(server: &Server, commands: &str) {
    for command in commands.split("; ") {
        ask::<Value>(server, command);
    }
}

fn connect(url: &str) -> redis::Connection {
    redis::Client::open(url).unwrap().get_connection().unwrap()
}

/// The message of the panic that `work` must end in.
#[track_caller]
fn panic_of<T>(work: impl FnOnce() -> T) -> String {
    let panic = panic::catch_unwind(AssertUnwindSafe(work)).err().expect("a panic");
    *panic.downcast().unwrap()
}

/// All that the command prints.
fn printed_by(command: &mut std::process::Command) -> String {
    let output = command.output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}
