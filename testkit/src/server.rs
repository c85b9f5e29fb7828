//! The server that a test holds.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use redis::{Client, Cmd, Connection};
use redis_script::client::{Assume, Operation, Redis, Topology, Transport};
use redis_script::{FromReply, Result};

use crate::clock::Clock;
use crate::dump::Dump;
use crate::lock::lock;
use crate::process::{Process, find_program};
use crate::proxy::{Proxy, Session};
use crate::scripts::read_sources;
use crate::trace::{History, Trace};

/// A private Redis or Valkey server on loopback, whose clock stands still until the test moves it.
///
/// The server and its files go away with this value, or with the test's process, however that ends.
/// When a test panics, or ends after a failed operation, it prints the end of its [`Trace`].
pub struct Server {
    url: String,
    /// For `run` and `query`. One thread alone always gets the same connection.
    idle: Mutex<Vec<Session>>,
    /// The last operation failed, so the test is probably ending through `?`.
    has_failed: AtomicBool,
    control: Mutex<Control>,
    proxy: Proxy,
    _process: Process,
}

/// What the kit itself works with, apart from the test's connections.
struct Control {
    con: Connection,
    /// The clock, or why the server has none that can be held.
    clock: Result<Clock, String>,
}

/// What a server is started for.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    /// One test, which moves the clock.
    Test,
    /// All the tests that `coverage` runs, in real time. The port 0 is any free one.
    Coverage { port: u16 },
}

impl Server {
    /// Starts the program in `REDIS_SERVER`, or else `redis-server` or `valkey-server` on `PATH`.
    ///
    /// # Panics
    /// When there is no such program, or it does not start.
    #[must_use]
    #[track_caller]
    pub fn start() -> Self {
        Self::start_with([""; 0])
    }

    /// Starts a server with these command-line options, such as `["--maxmemory", "1mb"]`.
    ///
    /// Options for its address, its folder and its log have no effect.
    ///
    /// # Panics
    /// As for [`start`](Self::start). The message quotes what the server said about a wrong option.
    #[must_use]
    #[track_caller]
    pub fn start_with(options: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let program = or_panic(find_program(), "cannot start a server");
        let options: Vec<_> = options.into_iter().map(|it| it.as_ref().to_owned()).collect();
        let process = or_panic(Process::new(), "cannot prepare a server's folder");
        let server = Self::launch(process, &program, &options, Role::Test);
        or_panic(server, &format!("cannot start `{}`", program.display()))
    }

    pub(crate) fn launch(
        mut process: Process,
        program: &Path,
        options: &[OsString],
        role: Role,
    ) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let (clock, proxy_port) = match role {
            Role::Test => (Clock::prepare(process.folder()), 0),
            Role::Coverage { port } => (Err("it keeps the real time".to_owned()), port),
        };
        let variable = clock.is_ok().then(Clock::variable);
        let port = process.launch(program, options, variable.as_ref())?;
        let password = options.windows(2).rfind(|pair| pair[0] == "--requirepass");
        let password = password.map(|pair| pair[1].as_encoded_bytes());
        let mut con = Client::open(url(port, password))?.get_connection()?;
        let clock = clock.and_then(|clock| clock.verify(&mut con));
        let proxy = Proxy::start(proxy_port, port, password, History::new(&process.log())?)?;
        Ok(Self {
            url: url(proxy.port, password),
            idle: Mutex::default(),
            has_failed: AtomicBool::new(false),
            control: Mutex::new(Control { con, clock }),
            proxy,
            _process: process,
        })
    }

    /// Its `redis://` URL, for the application's own client.
    #[must_use]
    pub fn url(&self) -> String {
        read_sources();
        self.url.clone()
    }

    /// Runs a call, a batch, or any other operation.
    ///
    /// # Errors
    /// As for that operation's `invoke`.
    pub fn run<O: Operation>(&self, operation: O) -> Result<O::Output> {
        let mut session = lock(&self.idle).pop().unwrap_or_else(|| self.proxy.session());
        let result = Assume(Topology::Single, Redis(&mut session)).run(operation);
        lock(&self.idle).push(session);
        self.has_failed.store(result.is_err(), Ordering::Relaxed);
        result
    }

    /// Runs a plain command: `server.query::<u64>(["ZCARD", "due"])`.
    ///
    /// # Errors
    /// When the server gives an error, or its reply is no `R`.
    pub fn query<R: FromReply>(
        &self,
        words: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<R> {
        let mut command = Cmd::new();
        for word in words {
            command.arg(word.as_ref());
        }
        self.run(redis_script::__private::plain(&command))
    }

    /// The server's time. It starts at 2030-01-01T00:00:00Z.
    ///
    /// # Panics
    /// When this server's clock cannot be held. The message says why.
    #[must_use]
    #[track_caller]
    pub fn now(&self) -> SystemTime {
        let now = lock(&self.control).clock.as_ref().map(Clock::now).map_err(String::clone);
        or_panic(now, "cannot hold the server's clock")
    }

    /// Moves the clock forward. `TIME`, every expiry, and streams' ids and idle times follow it to the
    /// millisecond. A blocking command times out only when the clock is moved past its timeout.
    ///
    /// # Panics
    /// As for [`now`](Self::now).
    #[track_caller]
    pub fn advance(&self, duration: Duration) {
        let Control { con, clock } = &mut *lock(&self.control);
        let clock = or_panic(clock.as_mut(), "cannot hold the server's clock");
        or_panic(clock.advance(duration, con), "cannot move the server's clock");
        lock(self.proxy.history()).clock_moved(duration);
    }

    /// Deletes all data and the trace, and puts the clock back to its start. Scripts, libraries and settings stay.
    ///
    /// # Panics
    /// When the server does not obey.
    #[track_caller]
    pub fn reset(&self) {
        lock(&self.idle).retain(|session| session.is_as_new);
        let Control { con, clock } = &mut *lock(&self.control);
        // Alone, `FLUSHALL` waits for a background thread, which takes four times as long. But a server that is over
        // its `maxmemory` refuses a transaction.
        let flushed = redis::pipe().atomic().cmd("FLUSHALL").exec(con);
        or_panic(flushed.or_else(|_| redis::cmd("FLUSHALL").exec(con)), "cannot empty the server");
        lock(self.proxy.history()).clear();
        if let Ok(clock) = clock {
            or_panic(clock.rewind(con), "cannot move the server's clock");
        }
    }

    /// Every key, with its type, its lifetime and its contents.
    ///
    /// # Panics
    /// When the server does not answer.
    #[must_use]
    #[track_caller]
    pub fn dump(&self) -> Dump {
        or_panic(Dump::read(&mut lock(&self.control).con), "cannot read the server's keys")
    }

    /// What each script has done since the start or the last reset, through any client.
    #[must_use]
    pub fn trace(&self) -> Trace {
        lock(self.proxy.history()).trace()
    }

    pub(crate) fn read_log(&self) {
        lock(self.proxy.history()).read_log();
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.read_log();
        if std::thread::panicking() || *self.has_failed.get_mut() {
            eprint!("{}", self.trace().end());
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("url", &self.url).finish_non_exhaustive()
    }
}

fn url(port: u16, password: Option<&[u8]>) -> String {
    let escape = |text: String, byte| text + &format!("%{byte:02X}");
    let login = password.map(|bytes| bytes.iter().fold(":".to_owned(), escape) + "@");
    format!("redis://{}127.0.0.1:{port}/", login.unwrap_or_default())
}

/// The panic points at the test's own line.
#[track_caller]
fn or_panic<T>(result: Result<T, impl fmt::Display>, what: &str) -> T {
    match result {
        Ok(value) => value,
        Err(why) => panic!("{what}: {why}"),
    }
}
