//! Commands that change the state of their connection.

use super::{Command, is_keyword};

/// Each of these outlasts the command, and some change which replies the server sends.
const OTHERS: [&str; 22] = [
    "ASKING",
    "AUTH",
    "DISCARD",
    "EXEC",
    "HELLO",
    "MONITOR",
    "PSUBSCRIBE",
    "PSYNC",
    "PUNSUBSCRIBE",
    "QUIT",
    "READONLY",
    "READWRITE",
    "REPLCONF",
    "RESET",
    "SELECT",
    "SSUBSCRIBE",
    "SUBSCRIBE",
    "SUNSUBSCRIBE",
    "SYNC",
    "UNSUBSCRIBE",
    "UNWATCH",
    "WATCH",
];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StateChange {
    OpensTransaction,
    ClosesTransaction,
    Other,
}

impl Command {
    #[inline]
    pub(crate) fn state_change(&self) -> Option<StateChange> {
        if self.runs().is_some() {
            return None;
        }
        let (name, is_bare) = (self.words().next()?, self.size().0 == 1);
        let is_among = |names: &[&str]| names.iter().any(|one| is_keyword(name, one));
        if is_keyword(name, "MULTI") {
            Some(StateChange::OpensTransaction)
        } else if is_bare && is_among(&["EXEC", "DISCARD", "RESET"]) {
            Some(StateChange::ClosesTransaction)
        } else if is_among(&OTHERS) || self.starts_with(&["CLIENT", "REPLY"]) {
            Some(StateChange::Other)
        } else {
            None
        }
    }

    #[inline]
    pub(crate) fn opens_transaction(&self) -> bool {
        self.state_change() == Some(StateChange::OpensTransaction)
    }
}
