//! Lua text in, a contract and diagnostics out.
//!
//! This crate is the inside of [`redis-script`](https://docs.rs/redis-script), and its interface may
//! change in any release. Data flows one way: `load`, `parse`, `contract`, `analyse`, `checks`, `report`.

mod analyse;
mod checks;
pub mod contract;
pub mod declaration;
mod diagnostic;
mod kinds;
mod lex;
mod library;
mod load;
mod options;
mod package;
mod parse;
mod report;
mod server;
mod span;

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::thread;

pub use checks::{Behaviour, Raise, RaisedForm};
pub use diagnostic::{Check, CheckSet, Diagnostic, Fix, Level};
pub use library::{Callback, Library, LibraryFunction, Request, check_library, is_library};
pub use load::{File, LineRun, Loaded, Loader, Location, Source, canonical};
pub use options::{Options, Selector, oldest_server};
pub use package::Package;
pub use server::Version;
pub use span::Span;

use contract::{Contract, Signature};

/// `full_moon` recurses on nesting and, when it drops a tree, on every link of an `a + b + …` chain.
const BASE_STACK: usize = 64 << 20;
const STACK_PER_TOKEN: usize = 256;

/// All that is known about one script or library.
#[derive(Debug)]
pub struct Report {
    /// Its text, and the files that it came from.
    pub source: Source,
    /// What it takes and returns, unless an error leaves that unknown.
    pub contract: Option<Contract>,
    /// What its body does that the generated code must know.
    pub behaviour: Behaviour,
    /// For a library, its functions, unless an error leaves them unknown.
    pub library: Option<Library>,
    /// The errors and warnings, in the order of the text.
    pub findings: Vec<(Level, Diagnostic)>,
}

/// Checks the script at `path`, which is relative to `root`.
#[must_use]
pub fn check_file(root: &Path, path: &str, signature: &Signature, options: &Options) -> Report {
    check(Loader::new(root).file(path), signature, options)
}

/// Checks `text` as if it were the file at `path`.
#[must_use]
pub fn check_text(
    root: &Path,
    path: &str,
    text: &str,
    signature: &Signature,
    options: &Options,
) -> Report {
    check(Loader::new(root).bytes(path, text.as_bytes()), signature, options)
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

/// Checks a script that has been loaded.
#[must_use]
pub fn check(
    Loaded { source, failure }: Loaded,
    signature: &Signature,
    options: &Options,
) -> Report {
    if let Some(failure) = failure.or_else(|| is_library(&source).then(|| not_a_script(&source))) {
        let (behaviour, findings) = (Behaviour::default(), vec![(Level::Deny, failure)]);
        return Report { source, contract: None, behaviour, library: None, findings };
    }
    let mut found = Vec::new();
    let lexed = lex::lex(&source.text);
    let shebang = parse::shebang(&source.text, &mut found);
    let header = contract::header_lines(&source, &lexed);
    // Types go through `syn`, which inside a macro works only on the macro's own thread.
    let contract = contract::build(&header, signature, &mut found);
    let input =
        checks::Input { source: &source, lexed: &lexed, shebang, contract: &contract, options };

    let body = on_large_stack(&source, &lexed, || checks::run(input)).unwrap_or_else(|error| {
        found.push(error);
        checks::Outcome::default()
    });
    found.extend(body.found);
    let allowed = report::allow_comments(&source, &lexed, &header, &body.statements, &mut found);
    let findings = report::apply_levels(found, &allowed, options);
    let lacks_header = body.needs_header && findings.iter().any(|&(level, _)| level == Level::Deny);
    let contract = (contract.is_whole() && !lacks_header).then_some(contract);
    Report { source, contract, behaviour: body.behaviour, library: None, findings }
}

fn not_a_script(source: &Source) -> Diagnostic {
    let shebang = Span::new(0, source.text.find('\n').unwrap_or(source.text.len()));
    let file = if source.files[0].is_inline() { "library.lua" } else { &source.files[0].name };
    Diagnostic::syntax(shebang, "`name=` makes this a library of functions, and no script")
        .help(format!("declare a library as a module:\n#[redis_script({file:?})]\nmod name {{}}"))
}

/// Runs the stages that recurse.
fn on_large_stack<T: Send>(
    source: &Source,
    lexed: &lex::Lexed,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Diagnostic> {
    let stack = BASE_STACK + lexed.tokens.len() * STACK_PER_TOKEN;
    let result = thread::scope(|scope| {
        match thread::Builder::new().stack_size(stack).spawn_scoped(scope, work) {
            Ok(worker) => worker.join().map_err(|panic| bug(&*panic)),
            Err(error) => Err(format!("no thread could be started: {error}")),
        }
    });
    let file = &source.files[0].name;
    result.map_err(|why| Diagnostic::unnamed(format!("`{file}` could not be checked: {why}")))
}
