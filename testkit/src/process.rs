//! Starts the server's program, and sees to it that neither it nor its files outlive the test.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

const NO_PROGRAM: &str = "\
there is no `redis-server` or `valkey-server` on PATH. Install one, as with \
`sudo apt-get install redis-server` or `brew install redis`, or set REDIS_SERVER to its path";

/// The user's options may change these. The allocator's thread would take its timeouts from our clock.
const DEFAULTS: [&str; 4] = ["--save", "", "--jemalloc-bg-thread", "no"];

/// The clock needs `DEBUG`. Redis 6.2 always allows that command, and refuses this option.
const ALLOW_DEBUG: [&str; 2] = ["--enable-debug-command", "local"];

/// These come after the user's options, and so win. The log goes to the standard output.
const FIXED: [&str; 10] = [
    "--bind",
    "127.0.0.1",
    "--daemonize",
    "no",
    "--dir",
    ".",
    "--logfile",
    "",
    "--loglevel",
    "notice",
];

const START_LIMIT: Duration = Duration::from_secs(60);

/// The program in `REDIS_SERVER`, or else one on `PATH`.
pub(crate) fn find_program() -> Result<PathBuf, String> {
    let on_path = |name: &Path| {
        let folders = env::var_os("PATH")?;
        let name = name.with_extension(env::consts::EXE_EXTENSION);
        env::split_paths(&folders).map(|folder| folder.join(&name)).find(|path| path.is_file())
    };
    let found = match env::var_os("REDIS_SERVER").filter(|it| !it.is_empty()).map(PathBuf::from) {
        Some(named) if named.is_file() => named,
        Some(named) => on_path(&named)
            .ok_or_else(|| format!("REDIS_SERVER is `{}`, which is no file", named.display()))?,
        None => ["redis-server", "valkey-server"]
            .into_iter()
            .find_map(|name| on_path(name.as_ref()))
            .ok_or(NO_PROGRAM)?,
    };
    // The server starts in another folder.
    path::absolute(found).map_err(|error| error.to_string())
}

/// A server's process and its temporary folder.
pub(crate) struct Process {
    server: Option<Child>,
    /// A shell that waits until its input ends, as it does when the test's process dies in any way. It
    /// then deletes the folder and kills its own process group, which the server has joined.
    watchdog: Option<Child>,
    folder: TempDir,
}

impl Process {
    /// Makes the folder. Nothing runs in it yet.
    pub(crate) fn new() -> io::Result<Self> {
        let folder = TempDir::with_prefix("redis-script-")?;
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-c", r#"read -r line; rm -rf -- "$1"; kill -s KILL 0"#, "sh"])
            .arg(folder.path());
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, it survives a Ctrl-C and a test runner's kill of the test's group.
        let watchdog = cfg!(unix).then(|| in_group(&mut shell, 0).spawn()).transpose()?;
        Ok(Self { server: None, watchdog, folder })
    }

    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The file that has all that the server prints.
    pub(crate) fn log(&self) -> PathBuf {
        self.folder().join("log")
    }

    /// Starts the server, and returns its port once it listens.
    pub(crate) fn launch(
        &mut self,
        program: &Path,
        options: &[OsString],
        variable: Option<&(&str, OsString)>,
    ) -> io::Result<u16> {
        let (deadline, mut allow_debug) = (Instant::now() + START_LIMIT, &ALLOW_DEBUG[..]);
        loop {
            let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
            let output = File::options().create(true).append(true).open(self.log())?;
            output.set_len(0)?;
            let mut command = Command::new(program);
            command
                .args(DEFAULTS)
                .args(allow_debug)
                .args(options)
                .args(FIXED)
                .args(["--port", &port.to_string()]);
            command.envs(variable.cloned()).current_dir(self.folder());
            command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
            let group = self.watchdog.as_ref().map_or(0, Child::id);
            let log = self.log();
            let server = self.server.insert(in_group(&mut command, group).spawn()?);
            match wait_until_ready(server, &log, deadline) {
                // Another process took the port before the server did.
                Err(error)
                    if error.to_string().contains("already in use")
                        && Instant::now() < deadline => {}
                Err(error)
                    if error.to_string().contains("enable-debug-command")
                        && !allow_debug.is_empty() =>
                {
                    allow_debug = &[];
                }
                outcome => return outcome.map(|()| port),
            }
        }
    }
}

/// Only the log can tell: a PING might reach another process that took the port.
fn wait_until_ready(server: &mut Child, log: &Path, deadline: Instant) -> io::Result<()> {
    loop {
        let status = server.try_wait()?;
        let printed = String::from_utf8_lossy(&fs::read(log)?).into_owned();
        let what_happened = match status {
            Some(status) => format!("it ended with {status}"),
            None if printed.contains("Ready to accept") => return Ok(()),
            None if Instant::now() > deadline => format!("it was not ready after {START_LIMIT:?}"),
            None => {
                thread::sleep(Duration::from_millis(1));
                continue;
            }
        };
        return Err(io::Error::other(format!("{what_happened}, and printed:\n{printed}")));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(server) = &mut self.server {
            _ = server.kill();
            _ = server.wait();
        }
        // If the program was a wrapper, the real server is still there for the watchdog to kill.
        if let Some(watchdog) = &mut self.watchdog {
            _ = watchdog.stdin.take().map(|mut input| input.write_all(b"\n"));
            _ = watchdog.wait();
        }
    }
}

/// Puts the new process into the process group `id`. With 0 it starts a new group.
#[cfg(unix)]
fn in_group(command: &mut Command, id: u32) -> &mut Command {
    std::os::unix::process::CommandExt::process_group(command, id.cast_signed())
}

#[cfg(not(unix))]
fn in_group(command: &mut Command, _: u32) -> &mut Command {
    command
}
