//! Keeps deep recursion and panics from bringing the compiler down.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::thread;

use crate::{Diagnostic, Source, lex};

/// Enough for the deepest nesting that is parsed.
const BASE_STACK: usize = 64 << 20;
/// `a + b + c + …` has no limit, and makes a tree as deep as it is long.
const STACK_PER_TOKEN: usize = 256;

thread_local! {
    /// How much of this thread's stack the stages may use.
    static OWN_STACK: Cell<usize> = const { Cell::new(0) };
}

/// Lets the stages use this much of the calling thread's stack, in place of a new thread for each script.
pub fn lend_stack(bytes: usize) {
    OWN_STACK.set(bytes);
}

/// Runs `work`, and turns a panic in it into a message.
///
/// # Errors
/// When it panics.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|panic| bug(&*panic))
}

fn bug(panic: &(dyn Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    format!("this is a bug in redis-script ({text})")
}

/// Runs `work` on a stack that is large enough for this script. A panic in it becomes a finding.
pub(crate) fn on_large_stack<T: Send>(
    source: &Source,
    lexed: &lex::Lexed,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Diagnostic> {
    let stack = BASE_STACK + lexed.tokens.len() * STACK_PER_TOKEN;
    let result = thread::scope(|scope| {
        if stack <= OWN_STACK.get() {
            return guarded(work);
        }
        match thread::Builder::new().stack_size(stack).spawn_scoped(scope, work) {
            Ok(worker) => worker.join().map_err(|panic| bug(&*panic)),
            Err(error) => Err(format!("no thread could be started: {error}")),
        }
    });
    let file = &source.files[0].name;
    result.map_err(|why| Diagnostic::unnamed(format!("`{file}` could not be checked: {why}")))
}
