//! Holds a server's clock. `preload.c` makes the server read the date from a file, which this writes.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};
use std::{env, thread};

use redis::{Connection, RedisResult, cmd, pipe};

use crate::dump::databases;

/// 2030-01-01T00:00:00Z, counted from 1970.
const START: Duration = Duration::from_secs(1_893_456_000);

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload"));
/// Why `LIBRARY` is empty, if it is.
const BUILD_FAILURE: &str = include_str!(concat!(env!("OUT_DIR"), "/failure"));

/// The server's date, which stands still.
pub(crate) struct Clock {
    file: File,
    /// Which of the file's two slots the server reads.
    current: u8,
    elapsed: Duration,
}

impl Clock {
    /// Writes its files into the folder that the server will start in, or says why it cannot.
    pub(crate) fn prepare(folder: &Path) -> Result<Self, String> {
        if LIBRARY.is_empty() {
            return Err(BUILD_FAILURE.to_owned());
        }
        let prepare = || {
            fs::write(folder.join("preload"), LIBRARY)?;
            let file = File::create(folder.join("clock"))?;
            let mut clock = Self { file, current: 0, elapsed: Duration::ZERO };
            clock.write().map(|()| clock)
        };
        prepare().map_err(|error| format!("its files could not be written: {error}"))
    }

    /// The environment variable that loads the library, and its value.
    pub(crate) fn variable() -> (&'static str, OsString) {
        let name = if cfg!(target_os = "macos") { "DYLD_INSERT_LIBRARIES" } else { "LD_PRELOAD" };
        // The path is relative because the list cannot hold one with a space or a colon.
        let mut list = OsString::from("./preload");
        list.extend(env::var_os(name).into_iter().flat_map(|others| [":".into(), others]));
        (name, list)
    }

    /// The clock, if the server that has just started obeys it.
    pub(crate) fn verify(self, con: &mut Connection) -> Result<Self, String> {
        if self.is_shown_by(con)? {
            // From Redis 7.4 on, the search for expired keys in the background takes them a millisecond earlier than
            // commands do, so a test of that millisecond would fail now and then. `advance` does its work instead.
            _ = cmd("DEBUG").arg("SET-ACTIVE-EXPIRE").arg(0).exec(con);
            return Ok(self);
        }
        Err("the server keeps the real time. A static program ignores the library that sets it, \
             and a wrapper may not pass it on. Set REDIS_SERVER to the dynamically linked program itself"
            .to_owned())
    }

    pub(crate) fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + START + self.elapsed
    }

    pub(crate) fn advance(&mut self, by: Duration, con: &mut Connection) -> Result<(), String> {
        let elapsed = self.elapsed.saturating_add(by);
        if microseconds(elapsed).is_none() {
            return Err(format!("{by:?} from now is later than a server can count"));
        }
        self.set(elapsed, con)?;
        delete_expired(con).map_err(|error| format!("expired keys were not deleted: {error}"))
    }

    pub(crate) fn rewind(&mut self, con: &mut Connection) -> Result<(), String> {
        self.set(Duration::ZERO, con)
    }

    /// Returns once the server shows the new time. Valkey reads the date only once a millisecond.
    fn set(&mut self, elapsed: Duration, con: &mut Connection) -> Result<(), String> {
        self.elapsed = elapsed;
        self.write().map_err(|error| error.to_string())?;
        let started = Instant::now();
        loop {
            let is_last_try = started.elapsed() > Duration::from_secs(1);
            if self.is_shown_by(con)? {
                return Ok(());
            } else if is_last_try {
                return Err("the server's TIME does not follow".to_owned());
            }
            thread::yield_now();
        }
    }

    fn is_shown_by(&self, con: &mut Connection) -> Result<bool, String> {
        let (seconds, microseconds) =
            cmd("TIME").query(con).map_err(|error| format!("TIME failed: {error}"))?;
        let shown = Duration::from_secs(seconds) + Duration::from_micros(microseconds);
        Ok(shown.as_millis() == (START + self.elapsed).as_millis())
    }

    /// The layout is that of `struct clock_file`.
    fn write(&mut self) -> io::Result<()> {
        let time = microseconds(self.elapsed).unwrap_or(i64::MAX);
        self.current ^= 1;
        self.file.seek(SeekFrom::Start(8 * u64::from(self.current)))?;
        self.file.write_all(&time.to_ne_bytes())?;
        self.file.seek(SeekFrom::Start(16))?;
        self.file.write_all(&[self.current])
    }
}

/// `SCAN` deletes each expired key that it meets, and sends its `expired` event.
fn delete_expired(con: &mut Connection) -> RedisResult<()> {
    databases(con)?.into_iter().try_for_each(|database| {
        pipe().cmd("SELECT").arg(database).cmd("SCAN").arg(0).arg("COUNT").arg(i32::MAX).exec(con)
    })
}

/// The date that the server is given. It is a whole millisecond, because Valkey adds up to 999 µs to it.
fn microseconds(elapsed: Duration) -> Option<i64> {
    (START.saturating_add(elapsed).as_millis() * 1000).try_into().ok()
}
