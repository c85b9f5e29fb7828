//! Sends the server one script at a time, so that the lines in its log are known to be that one's.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::lock::lock;

/// After this long the server answers other clients with `BUSY`, so they must get through.
const LONGEST_TURN: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Turns {
    /// When the current turn began.
    current: Mutex<Option<Instant>>,
    ended: Condvar,
}

/// It ends when it is dropped. One thread takes it and another ends it, which a `MutexGuard` forbids.
pub(super) struct Turn {
    turns: Arc<Turns>,
}

impl Turns {
    /// Waits for the current turn to end. Gives up if that has lasted too long.
    pub(super) fn take(self: &Arc<Self>) -> Option<Turn> {
        let mut current = lock(&self.current);
        while let Some(began) = *current {
            let left = LONGEST_TURN.checked_sub(began.elapsed())?;
            (current, _) =
                self.ended.wait_timeout(current, left).unwrap_or_else(PoisonError::into_inner);
        }
        *current = Some(Instant::now());
        Some(Turn { turns: self.clone() })
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *lock(&self.turns.current) = None;
        self.turns.ended.notify_all();
    }
}
