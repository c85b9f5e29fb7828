//! Catches a panic without printing it.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
    /// What the last panic on this thread would have printed.
    static MESSAGE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `work`. If it panics, the error has the place and the message.
pub(super) fn catch(work: impl FnOnce()) -> Result<(), String> {
    // A process has only one hook, so this one passes on the panics of all other threads.
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if IS_QUIET.get() { MESSAGE.set(Some(panic.to_string())) } else { usual(panic) }
        }));
    });

    let was_quiet = IS_QUIET.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    IS_QUIET.set(was_quiet);
    let message = MESSAGE.take();
    outcome.map_err(|_| message.unwrap_or_else(|| "panicked".to_owned()))
}
