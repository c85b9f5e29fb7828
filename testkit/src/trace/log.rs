//! Reads what the probes wrote to the server's log. The analyzer's `probes.lua` and `counters.lua` write it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use crate::hits;

const TAG: &str = " redis-script-probe ";

/// The file is emptied when it has grown to this.
const MOST_BYTES: usize = 1 << 20;

/// The commands of one run of a script.
#[derive(Default)]
pub(super) struct Run {
    pub(super) commands: Vec<Command>,
    /// It ran more commands than the probes report.
    pub(super) has_more: bool,
}

pub(super) struct Command {
    /// The number of its probe.
    pub(super) place: usize,
    pub(super) words: String,
    /// `None` if it raised an error.
    pub(super) reply: Option<String>,
}

pub(super) struct Log {
    file: File,
    bytes_read: usize,
}

impl Log {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::options().read(true).write(true).open(path)?, bytes_read: 0 })
    }

    /// The runs since the last call of this. The server writes their lines before it replies.
    ///
    /// It passes on the hits of their counters.
    pub(super) fn new_runs(&mut self) -> Vec<Run> {
        let mut bytes = Vec::new();
        self.bytes_read += self.file.read_to_end(&mut bytes).unwrap_or_default();
        if self.bytes_read > MOST_BYTES && self.file.set_len(0).is_ok() {
            _ = self.file.rewind();
            self.bytes_read = 0;
        }

        let text = String::from_utf8_lossy(&bytes);
        let (mut runs, mut hit) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        for line in text.lines() {
            let Some((_, report)) = line.split_once(TAG) else { continue };
            let (what, rest) = report.split_once(' ').unwrap_or((report, ""));
            if let ("hit", Some((id, counter))) = (what, rest.split_once(' ')) {
                hit.entry(id).or_default().push(counter);
                continue;
            }
            // A library that registers its functions in an unusual way reports no start.
            if what == "start" || runs.is_empty() {
                runs.push(Run::default());
            }
            runs.last_mut().and_then(|run| run.add(what, rest));
        }
        for (id, counters) in hit {
            hits::note(id, &counters.join(" "));
        }
        runs
    }
}

impl Run {
    fn add(&mut self, what: &str, rest: &str) -> Option<()> {
        match what {
            "command" => {
                let (place, words) = rest.split_once(' ').unwrap_or((rest, ""));
                let (place, words) = (place.parse().ok()?, words.to_owned());
                self.commands.push(Command { place, words, reply: None });
            }
            "reply" => self.commands.last_mut()?.reply = Some(rest.to_owned()),
            "more" => self.has_more = true,
            _ => {}
        }
        Some(())
    }
}
