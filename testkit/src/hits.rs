//! The file in which the servers of all test processes note what ran, under `redis-script coverage`.
//!
//! A line has the id of a script's counters and the number of each that was hit. Every line is appended
//! at once, so a process that is killed loses nothing.

use std::collections::{HashMap, HashSet};
use std::env;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::OnceLock;

use redis_script_analyzer::project::Reports;

/// The environment variable that holds the file's path.
pub(crate) const VARIABLE: &str = "REDIS_SCRIPT_COVERAGE";

/// Stands in place of an id, before the hash of a script that has no source here.
const UNKNOWN: &str = "unknown";

/// The file, if coverage is measured, and what this process's scripts report.
static FILE: OnceLock<Option<(File, Reports)>> = OnceLock::new();

/// What the tests ran.
#[derive(Debug, Default)]
pub struct Hits {
    /// Whether any of them used a server that notes its hits.
    pub is_reached: bool,
    /// How often each counter was hit, by the id of a script's counters and then by its number.
    pub counts: HashMap<String, HashMap<usize, u64>>,
    /// The hashes of the scripts that were sent, and have no source here.
    pub unknown: HashSet<String>,
}

/// Makes the file, in the process that measures. Nobody reads a trace there.
pub(crate) fn create(path: &Path) -> io::Result<()> {
    let file = File::options().create(true).append(true).open(path)?;
    FILE.set(Some((file, Reports::Coverage)))
        .map_err(|_| io::Error::other("this process has a server already"))
}

fn file() -> Option<&'static (File, Reports)> {
    let open = || File::options().append(true).open(env::var_os(VARIABLE)?).ok();
    FILE.get_or_init(|| Some((open()?, Reports::Both))).as_ref()
}

pub(crate) fn reports() -> Reports {
    file().map_or(Reports::Commands, |&(_, reports)| reports)
}

pub(crate) fn note_client() {
    note("", "");
}

pub(crate) fn note_unknown(sha1: &str) {
    note(UNKNOWN, sha1);
}

/// `counters` are numbers with blanks between them.
pub(crate) fn note(id: &str, counters: &str) {
    if let Some(mut file) = file().map(|(file, _)| file) {
        _ = file.write_all(format!("{id} {counters}\n").as_bytes());
    }
}

pub(crate) fn read(path: &Path) -> io::Result<Hits> {
    let mut hits = Hits::default();
    for line in BufReader::new(File::open(path)?).lines() {
        hits.is_reached = true;
        match line?.split_once(' ') {
            None | Some(("", _)) => {}
            Some((UNKNOWN, sha1)) => _ = hits.unknown.insert(sha1.to_owned()),
            Some((id, counters)) => {
                let counts = hits.counts.entry(id.to_owned()).or_default();
                for counter in counters.split(' ').flat_map(str::parse) {
                    *counts.entry(counter).or_default() += 1;
                }
            }
        }
    }
    Ok(hits)
}
