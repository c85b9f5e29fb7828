//! Throw-away servers on loopback, for the tests, the examples and the benchmarks.
//!
//! Everything here panics when a server cannot be had or does not answer.
#![expect(clippy::missing_panics_doc, clippy::must_use_candidate, reason = "test support")]

mod cluster;
mod install;
mod rerun;
mod server;

use std::thread;
use std::time::{Duration, Instant};

pub use cluster::Cluster;
pub use install::{Program, Release, say, skip};
pub use redis::Cmd;
pub use rerun::{rerun, with_each_program};
pub use server::Server;

/// Polls until `done`, and panics after a minute.
pub fn wait_until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !done() {
        assert!(Instant::now() < deadline, "timed out waiting until {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Runs `test` on a new server of each supported release.
pub fn on_each_server(mut test: impl FnMut(&mut Server)) {
    for program in Program::all() {
        println!("on {program}");
        test(&mut Server::start(&program));
    }
}

/// The server that an example runs on: the one at `REDIS_URL`, or else a throw-away one.
pub struct Example {
    /// Connects to it.
    pub client: redis::Client,
    _server: Option<Server>,
}

impl Example {
    /// Starts a server unless `REDIS_URL` is set.
    ///
    /// # Errors
    /// When `REDIS_URL` is not a Redis URL.
    pub fn start() -> redis::RedisResult<Self> {
        if let Ok(url) = std::env::var("REDIS_URL") {
            return Ok(Self { client: redis::Client::open(url)?, _server: None });
        }
        let server = Server::start(&Program::newest());
        Ok(Self { client: server.client(), _server: Some(server) })
    }
}
