//! Locks that a failing test cannot spoil.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Ignores an earlier panic: `explore` goes on after one, and a trace is printed during one.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
