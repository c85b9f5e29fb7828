//! Learns what a command's documentation does not say, by calling it from a script on throw-away servers.

use std::cell::RefCell;

use serde_json::{Value as Json, json};
use test_servers::{Release, Server};

use super::commands::{Sighting, authority};
use super::{has_flag, items};

/// Every type of key. `group` is a stream with a consumer group.
pub(super) const TYPES: [&str; 7] = ["string", "list", "set", "zset", "hash", "stream", "group"];

/// The type of `k1`, `k2` and `k3`, or `none`.
pub(super) type State = [&'static str; 3];

/// A connection to one server.
pub(super) struct Probe {
    pub(super) release: Release,
    con: RefCell<redis::Connection>,
    hash: String,
}

/// Whether it is safe to call with any words: it works on keys, and on this server alone.
pub(super) fn may_try(name: &str, sightings: &[Sighting]) -> bool {
    let info = &authority(sightings).info;
    let is_excluded = ["noscript", "admin"].iter().any(|flag| has_flag(&info[2], flag));
    let has_keys = !items(&info[8]).is_empty() || name == "SCAN";
    has_keys && !is_excluded && !matches!(name, "MIGRATE" | "MOVE")
}

impl Probe {
    pub(super) fn new(server: &Server) -> Self {
        let mut con = server.connect();
        let load = redis::cmd("SCRIPT").arg("LOAD").arg(include_str!("probe.lua")).query(&mut con);
        let release = server.program.release.expect("a supported release");
        Self { release, con: RefCell::new(con), hash: load.expect("the script loads") }
    }

    fn run(&self, job: &Json) -> Vec<Json> {
        let mut call = redis::cmd("EVALSHA");
        let reply: Result<String, _> =
            call.arg(&self.hash).arg(0).arg(job.to_string()).query(&mut self.con.borrow_mut());
        serde_json::from_str(&reply.unwrap_or_else(|error| panic!("{job}: {error}"))).expect("JSON")
    }

    /// From each state: the call's `error`, and the `types` and `ttls` of the keys after it.
    pub(super) fn outcomes(&self, words: &[String], states: &[State], expiring: bool) -> Vec<Json> {
        self.run(&json!({"words": words, "states": states, "expiring": expiring}))
    }

    /// The states, with all keys alike, in which the call succeeds. `none` comes last.
    pub(super) fn accepting(&self, words: &[String]) -> Vec<State> {
        let states: Vec<_> = TYPES.into_iter().chain(["none"]).map(|kind| [kind; 3]).collect();
        // Filling keys that the call does not name would only take time.
        let keys = (1..=3).filter(|key| words.contains(&format!("k{key}"))).count();
        let filled: Vec<_> = states.iter().map(|state| &state[..keys]).collect();
        let outcomes = self.run(&json!({"words": words, "states": filled}));
        let accepted =
            states.into_iter().zip(outcomes).filter(|(_, outcome)| outcome["error"].is_null());
        accepted.map(|(state, _)| state).collect()
    }

    pub(super) fn accepts(&self, words: &[String]) -> bool {
        !self.accepting(words).is_empty()
    }

    /// Whether the call succeeds with each of the tails added.
    pub(super) fn accepts_tails(
        &self,
        words: &[String],
        state: State,
        tails: &[Vec<&str>],
    ) -> Vec<bool> {
        let outcomes = self.run(
            &json!({"words": words, "states": [[state[0]]], "expiring": false, "tails": tails}),
        );
        outcomes.iter().map(|outcome| outcome == true).collect()
    }
}
