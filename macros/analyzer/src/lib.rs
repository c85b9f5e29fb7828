//! Lua text in, a contract and diagnostics out.
//!
//! This crate is the inside of [`redis-script`](https://docs.rs/redis-script), and its interface may
//! change in any release. Data flows one way: `load`, `parse`, `contract`, `analyse`, `checks`, `report`.

mod analyse;
mod checks;
pub mod contract;
pub mod declaration;
mod diagnostic;
mod lex;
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

pub use diagnostic::{Check, CheckSet, Diagnostic, Fix, Level};
pub use load::{File, LineRun, Loaded, Loader, Location, Source, canonical};
pub use options::{Options, Selector, oldest_server};
pub use package::Package;
pub use server::Version;
pub use span::Span;

use contract::{Contract, PerTable, Signature};
use lex::Lexed;
use parse::Shebang;

/// `full_moon` recurses on nesting and, when it drops a tree, on every link of an `a + b + …` chain.
const BASE_STACK: usize = 64 << 20;
const STACK_PER_TOKEN: usize = 256;

/// All that is known about one script.
#[derive(Debug)]
pub struct Report {
    /// Its text, and the files that it came from.
    pub source: Source,
    /// What it takes and returns, unless an error leaves that unknown.
    pub contract: Option<Contract>,
    /// What its body does that the generated code must know.
    pub behaviour: Behaviour,
    /// The errors and warnings, in the order of the text.
    pub findings: Vec<(Level, Diagnostic)>,
}

/// What a script does, as far as calling it is concerned.
#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    /// The shebang says `no-writes`.
    pub read_only: bool,
    /// It calls `redis.setresp(3)`, after which `false` is returned as 0.
    pub resp3: bool,
    /// It passes the table's whole list to `unpack`.
    pub unpacked: PerTable<bool>,
    /// The stretches of text that no call can reach.
    pub unreachable: Vec<Span>,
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
    if let Some(failure) = failure {
        let findings = vec![(Level::Deny, failure)];
        return Report { source, contract: None, behaviour: Behaviour::default(), findings };
    }
    let mut found = Vec::new();
    let lexed = lex::lex(&source.text);
    let shebang = parse::shebang(&source.text, &mut found);
    let header = contract::header_lines(&source, &lexed);
    // Types go through `syn`, which inside a macro works only on the macro's own thread.
    let contract = contract::build(&header, signature, &mut found);
    let script = Script { source: &source, lexed: &lexed, shebang, contract: &contract, options };

    let stack = BASE_STACK + lexed.tokens.len() * STACK_PER_TOKEN;
    let body = thread::scope(|scope| {
        let worker =
            thread::Builder::new().stack_size(stack).spawn_scoped(scope, || script.check());
        match worker {
            Ok(worker) => worker.join().map_err(|panic| bug(&*panic)),
            Err(error) => Err(format!("no thread could be started: {error}")),
        }
    });
    let body = body.unwrap_or_else(|why| {
        found.push(Diagnostic::unnamed(format!(
            "`{}` could not be checked: {why}",
            source.files[0].name
        )));
        Body::default()
    });
    found.extend(body.found);
    let allowed = report::allow_comments(&source, &lexed, &header, &body.statements, &mut found);
    let findings = report::apply_levels(found, &allowed, options);
    let lacks_header = body.needs_header && findings.iter().any(|&(level, _)| level == Level::Deny);
    let contract = (contract.is_whole() && !lacks_header).then_some(contract);
    Report { source, contract, behaviour: body.behaviour, findings }
}

/// What is known before the body is parsed.
#[derive(Clone, Copy)]
struct Script<'a> {
    source: &'a Source,
    lexed: &'a Lexed,
    shebang: Option<Shebang>,
    contract: &'a Contract,
    options: &'a Options,
}

/// What the thread with the large stack hands back.
#[derive(Default)]
struct Body {
    found: Vec<Diagnostic>,
    behaviour: Behaviour,
    statements: Vec<Span>,
    needs_header: bool,
}

impl Script<'_> {
    fn check(self) -> Body {
        let mut body = Body::default();
        body.behaviour.read_only = self.shebang.is_some_and(|shebang| shebang.no_writes.is_some());
        checks::declaration(self, &mut body.found);
        match parse::chunk(&self.source.text, self.lexed) {
            Ok(chunk) => {
                let facts = analyse::run(&chunk, self.contract);
                checks::body(self, &chunk, &facts, &mut body.found);
                body.needs_header =
                    self.contract.declares_nothing() && checks::reads_any_entry(&facts);
                body.behaviour.resp3 = facts.resp3;
                body.behaviour.unpacked = analyse::unpacked(&chunk, &facts);
                body.behaviour.unreachable = facts.unreachable(&chunk);
                body.statements = chunk.statements.iter().map(|statement| statement.span).collect();
            }
            Err(errors) => body.found.extend(errors),
        }
        body
    }
}
