//! Collects a server's trace.

use std::collections::VecDeque;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use redis_script_analyzer::project::Reports;

use super::Trace;
use super::call::Call;
use super::log::Log;
use crate::hits;
use crate::resp::Frame;

/// A long test keeps only the end of its trace.
const MOST_BYTES: usize = 16 << 20;

pub(crate) struct History {
    log: Log,
    events: VecDeque<Arc<str>>,
    bytes: usize,
    forgotten: usize,
}

impl History {
    /// `log` is the file that the server prints to.
    pub(crate) fn new(log: &Path) -> io::Result<Self> {
        Ok(Self { log: Log::open(log)?, events: VecDeque::new(), bytes: 0, forgotten: 0 })
    }

    pub(crate) fn trace(&self) -> Trace {
        Trace { events: self.events.iter().cloned().collect(), forgotten: self.forgotten }
    }

    pub(crate) fn clear(&mut self) {
        self.events.clear();
        (self.bytes, self.forgotten) = (0, 0);
    }

    /// Reads what calls that got no reply have left in the log.
    pub(crate) fn read_log(&mut self) {
        self.log.new_runs();
    }

    pub(crate) fn clock_moved(&mut self, by: Duration) {
        self.push(format!("the clock moves {by:?}\n"));
    }

    /// Records calls with their replies. The log's new lines are theirs only if they `ran_alone`.
    pub(crate) fn calls_ended(&mut self, mut calls: Vec<(Call, Option<Frame>)>, ran_alone: bool) {
        let runs = if ran_alone { self.log.new_runs() } else { Vec::new() };
        if hits::reports() == Reports::Coverage {
            return;
        }
        calls.retain(|(call, reply)| !reply.as_ref().is_some_and(|reply| call.was_missing(reply)));
        // Runs can be paired with calls only if there are as many: a call that the server refused logs nothing.
        let is_clear = runs.len() == calls.iter().filter(|(call, _)| call.has_probes()).count();
        let ran_nothing = ran_alone && runs.is_empty();
        let mut runs = runs.into_iter().filter(|_| is_clear);
        for (call, reply) in calls {
            let run = if call.has_probes() { runs.next() } else { None };
            let was_refused = ran_nothing && reply.as_ref().is_some_and(|it| it.kind() == b'-');
            if let Some(text) = call.describe(run.or(was_refused.then(Default::default)), reply) {
                self.push(text);
            }
        }
    }

    fn push(&mut self, text: String) {
        self.bytes += text.len();
        self.events.push_back(text.into());
        while self.bytes > MOST_BYTES {
            self.bytes -= self.events.pop_front().map_or(self.bytes, |text| text.len());
            self.forgotten += 1;
        }
    }
}
