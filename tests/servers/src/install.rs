//! Finds a server's program, and installs a missing one from conda-forge into `target/servers`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt};

/// A supported server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Release {
    /// Redis 6.2
    Redis6_2,
    /// Redis 7.0, which only the tables need
    Redis7_0,
    /// Redis 7.2
    Redis7_2,
    /// Redis 7.4, which only the tables need
    Redis7_4,
    /// Redis 8.8
    Redis8_8,
    /// Valkey 9.1
    Valkey9_1,
}

impl Release {
    /// Those that the tests run on, oldest first.
    pub const ALL: [Self; 4] = [Self::Redis6_2, Self::Redis7_2, Self::Redis8_8, Self::Valkey9_1];

    /// Those that the tables are generated from, oldest first.
    pub const FOR_TABLES: [Self; 6] = [
        Self::Redis6_2,
        Self::Redis7_0,
        Self::Redis7_2,
        Self::Redis7_4,
        Self::Redis8_8,
        Self::Valkey9_1,
    ];

    fn product_and_version(self) -> (&'static str, &'static str) {
        match self {
            Self::Redis6_2 => ("redis", "6.2"),
            Self::Redis7_0 => ("redis", "7.0"),
            Self::Redis7_2 => ("redis", "7.2"),
            Self::Redis7_4 => ("redis", "7.4"),
            Self::Redis8_8 => ("redis", "8.8"),
            Self::Valkey9_1 => ("valkey", "9.1"),
        }
    }
}

/// A server's executable.
#[derive(Clone, Debug)]
pub struct Program {
    /// `None` for Kvrocks, and for the system's own server, whose version may be any.
    pub release: Option<Release>,
    /// Where it is.
    pub path: PathBuf,
}

impl Program {
    /// One release from conda-forge. Without it, says that the test is skipped, or fails it in CI.
    pub fn of(release: Release) -> Option<Self> {
        Self::or_skip(Self::from_conda(release), &format!("{release:?}"))
    }

    /// Kvrocks 2.14 from conda-forge, or else as for [`of`](Self::of).
    pub fn kvrocks() -> Option<Self> {
        let path = Self::install("kvrocks", "2.14");
        Self::or_skip(path.map(|path| Self { release: None, path }), "Kvrocks")
    }

    fn or_skip(program: Option<Self>, name: &str) -> Option<Self> {
        if program.is_none() {
            skip(&format!(
                "{name} is not installed, and micromamba, mamba or conda could not install it"
            ));
        }
        program
    }

    /// Every supported release or, failing that, the system's server.
    pub fn all() -> Vec<Self> {
        let all: Vec<_> = Release::ALL.into_iter().filter_map(Self::of).collect();
        if all.is_empty() { vec![Self::from_system()] } else { all }
    }

    /// The newest Redis or, failing that, the system's server.
    pub fn newest() -> Self {
        Self::from_conda(Release::Redis8_8).unwrap_or_else(Self::from_system)
    }

    /// The `redis-cli` or `valkey-cli` that came with the server.
    pub fn cli(&self) -> PathBuf {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        self.path.with_file_name(name.replace("-server", "-cli"))
    }

    fn from_conda(release: Release) -> Option<Self> {
        let (product, version) = release.product_and_version();
        let path = Self::install(&format!("{product}-server"), version)?;
        Some(Self { release: Some(release), path })
    }

    /// Returns the package's program, which has its name.
    fn install(package: &str, version: &str) -> Option<PathBuf> {
        let product = package.trim_end_matches("-server");
        let prefix = folder().join(format!("{product}-{version}"));
        // Written last, so that an interrupted installation is made again.
        let complete = prefix.join("complete");
        if !complete.exists() {
            let tool = ["micromamba", "mamba", "conda"].into_iter().find_map(on_path)?;
            let _lock = lock();
            if !complete.exists() {
                say(&format!("installing {product} {version} in {}", prefix.display()));
                _ = fs::remove_dir_all(&prefix);
                let mut create = Command::new(tool);
                create.args([
                    "create",
                    "--yes",
                    "--quiet",
                    "--override-channels",
                    "--channel",
                    "conda-forge",
                ]);
                create.arg("--prefix").arg(&prefix).arg(format!("{package}={version}"));
                succeeds(&mut create).then(|| File::create(&complete).ok())??;
            }
        }
        Some(prefix.join("bin").join(package))
    }

    fn from_system() -> Self {
        let path = on_path("redis-server").or_else(|| on_path("valkey-server"));
        let path =
            path.unwrap_or_else(|| panic!("no Redis server was found. {}", how_to_install()));
        Self { release: None, path }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.display().fmt(f)
    }
}

/// A system package changes the whole machine, so that is left to its owner.
fn how_to_install() -> &'static str {
    if on_path("apt-get").is_some() {
        "Install micromamba, or run: sudo apt-get install redis-server"
    } else if on_path("brew").is_some() {
        "Install micromamba, or run: brew install redis"
    } else {
        "Install micromamba, or put redis-server on PATH"
    }
}

fn succeeds(command: &mut Command) -> bool {
    command.stdout(Stdio::null()).status().is_ok_and(|status| status.success())
}

fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name))
        .find(|path| path.is_file())
}

fn folder() -> PathBuf {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    workspace.expect("this package is two folders deep").join("target/servers")
}

/// Keeps other threads and processes from installing at the same time.
fn lock() -> File {
    fs::create_dir_all(folder()).expect("target/ is writable");
    let file = File::create(folder().join("lock")).expect("target/ is writable");
    file.lock().expect("the file system has locks");
    file
}

/// Says that the running test is skipped, and why. In CI, it fails the test instead.
pub fn skip(why: &str) {
    assert!(env::var_os("CI").is_none(), "CI skips no test: {why}");
    say(&format!("SKIPPED in `{}`: {why}", std::thread::current().name().unwrap_or_default()));
}

/// Unlike `eprintln!`, this is not captured by the test harness.
pub fn say(message: &str) {
    _ = writeln!(io::stderr(), "{message}");
}
