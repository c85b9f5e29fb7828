//! One server process.

use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Child, Command};

use redis::{Client, Connection, FromRedisValue};
use tempfile::TempDir;

use crate::{Program, Release, wait_until};

/// A server on a free loopback port. Dropping it stops it.
pub struct Server {
    /// What it runs.
    pub program: Program,
    /// Where it listens.
    pub port: u16,
    options: Vec<String>,
    folder: TempDir,
    process: Option<Child>,
}

impl Server {
    /// Starts an empty server.
    pub fn start(program: &Program) -> Self {
        Self::start_with(program, &[])
    }

    /// Starts a server with more command-line options.
    pub fn start_with(program: &Program, options: &[&str]) -> Self {
        let mut server = Self {
            program: program.clone(),
            port: 0,
            options: options.iter().map(ToString::to_string).collect(),
            folder: TempDir::new().expect("a temporary folder"),
            process: None,
        };
        // Another process can take the port between the check and the start.
        let started = (0..20).any(|_| {
            server.port = free_port();
            server.launch()
        });
        assert!(started, "{program} did not start:\n{}", server.log());
        server
    }

    /// Whether it is that release.
    pub fn is(&self, release: Release) -> bool {
        self.program.release == Some(release)
    }

    /// Whether it has shebangs and the `_RO` commands, as all but Redis 6.2 do.
    pub fn has_shebangs(&self) -> bool {
        !self.run::<String>("INFO server").contains("redis_version:6.")
    }

    /// Its `redis://` URL.
    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}/", self.port)
    }

    /// A RESP2 client.
    pub fn client(&self) -> Client {
        Client::open(self.url()).expect("a valid URL")
    }

    /// A RESP3 client.
    pub fn resp3_client(&self) -> Client {
        Client::open(self.url() + "?protocol=resp3").expect("a valid URL")
    }

    /// A new RESP2 connection.
    pub fn connect(&self) -> Connection {
        self.client().get_connection().expect("the server is up")
    }

    /// Runs a command whose words are separated by spaces.
    pub fn run<T: FromRedisValue>(&self, command: &str) -> T {
        let words: Vec<_> = command.split(' ').collect();
        let reply = redis::Cmd::new().arg(words).query(&mut self.connect());
        reply.unwrap_or_else(|error| panic!("{command}: {error}"))
    }

    /// How often a command, in lower case, has been called.
    pub fn calls(&self, command: &str) -> u64 {
        let stats: String = self.run("INFO commandstats");
        let counter = stats.split_once(&format!("cmdstat_{command}:calls="));
        counter.and_then(|(_, rest)| rest.split(',').next()?.parse().ok()).unwrap_or(0)
    }

    /// Deletes its keys, scripts, functions and statistics.
    pub fn empty(&self) {
        let con = &mut self.connect();
        for words in [&["FLUSHALL"][..], &["SCRIPT", "FLUSH"], &["CONFIG", "RESETSTAT"]] {
            redis::Cmd::new().arg(words).exec(con).expect("the server is a primary");
        }
        // This fails on Redis 6.2, which has no functions.
        _ = redis::cmd("FUNCTION").arg("FLUSH").exec(con);
    }

    /// Makes it drop a client instead of sending it a reply of more than a megabyte.
    pub fn limit_output(&self) {
        let mut set = redis::cmd("CONFIG");
        set.arg(&["SET", "client-output-buffer-limit", "normal 1mb 0 0"]);
        set.exec(&mut self.connect()).expect("the server is up");
    }

    /// Kills it, as a crash would.
    pub fn stop(&mut self) {
        if let Some(mut process) = self.process.take() {
            _ = process.kill();
            _ = process.wait();
        }
    }

    /// Kills it if it runs, and starts `program` again on the same port and files.
    pub fn restart(&mut self) {
        self.stop();
        wait_until("the server restarts", || self.launch());
    }

    fn launch(&mut self) -> bool {
        let storage: &[&str] =
            if self.program.path.ends_with("kvrocks") { &["--dir", "."] } else { &["--save", ""] };
        let log = self.folder.path().join("log");
        let process = Command::new(&self.program.path)
            .args(["--bind", "127.0.0.1", "--port", &self.port.to_string()])
            .args(storage)
            .args(&self.options)
            .current_dir(&self.folder)
            .stdout(File::create(&log).expect("the folder is writable"))
            .spawn();
        let client = self.client();
        let process = self.process.insert(process.expect("the server's program runs"));
        // The log tells when it is ready. A PING might reach another process that took the port.
        let mut exited = false;
        wait_until("the server listens", || {
            exited = process.try_wait().is_ok_and(|status| status.is_some());
            exited || fs::read_to_string(&log).is_ok_and(|log| log.contains("Ready to accept"))
        });
        !exited && client.get_connection().is_ok()
    }

    fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A cluster node also listens 10,000 ports higher, and Redis 6.2 cannot be told otherwise.
fn free_port() -> u16 {
    let bind = |port| TcpListener::bind(("127.0.0.1", port)).ok()?.local_addr().ok();
    let pair = || {
        let port = bind(0)?.port();
        bind(port.checked_add(10_000)?).map(|_| port)
    };
    (0..10_000).find_map(|_| pair()).expect("a free port")
}
