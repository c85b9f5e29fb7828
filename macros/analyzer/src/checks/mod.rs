//! The checks: a file each, over the analysis' results.
//!
//! An error must be a proof, so a check that makes errors looks only at [`Reach::Live`] code.

mod commands;
mod context;
mod entries;
mod keys;
mod reply;
mod values;

use crate::analyse::{self, EntryPoint};
use crate::contract::{Contract, PerTable};
use crate::lex::Lexed;
use crate::parse::{self, Shebang};
use crate::{Diagnostic, Options, Source, Span};
use context::{Context, is_accidental, is_text_or_default};

type Found = Vec<Diagnostic>;

/// These need no syntax tree, and so run even when the body does not parse.
const OF_DECLARATION: &[fn(Input<'_>, &mut Found)] = &[
    entries::counts::check,
    entries::swapped::check,
    entries::header_mismatch::check,
    keys::cross_slot::check,
    values::escape::check,
];

const OF_BODY: &[fn(&Context<'_>, &mut Found)] = &[
    entries::no_header::check,
    entries::indices::check,
    values::global::check,
    commands::unknown_command::check,
    commands::command::check,
    commands::read_only::check,
    commands::version::check,
    values::types::check,
    reply::declared::check,
    reply::reserved_error::check,
    keys::undeclared_key::check,
    keys::key_as_value::check,
    entries::unused::check,
    values::constant_condition::check,
    values::missing_value::check,
    values::text_order::check,
    reply::lossy_reply::check,
    values::extra_value::check,
    commands::scan::check,
    commands::native_cas::check,
    keys::aliased_key::check,
];

/// What is known before the body is parsed.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) source: &'a Source,
    pub(crate) lexed: &'a Lexed,
    pub(crate) shebang: Option<Shebang>,
    pub(crate) contract: &'a Contract,
    pub(crate) options: &'a Options,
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

/// What the checks hand to the report.
#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) found: Found,
    pub(crate) behaviour: Behaviour,
    /// The places that an `allow` comment can cover.
    pub(crate) statements: Vec<Span>,
    /// It reads keys or arguments, and declares none.
    pub(crate) needs_header: bool,
}

/// Parses, analyses and checks a script. It recurses, and so needs a large stack.
pub(crate) fn run(input: Input<'_>) -> Outcome {
    let mut outcome = Outcome::default();
    outcome.behaviour.read_only = input.shebang.is_some_and(|shebang| shebang.no_writes.is_some());
    for check in OF_DECLARATION {
        check(input, &mut outcome.found);
    }
    match parse::chunk(&input.source.text, input.lexed) {
        Ok(chunk) => {
            outcome.statements = chunk.statements.iter().map(|statement| statement.span).collect();
            check_entry_point(input, &chunk, EntryPoint::SCRIPT, &mut outcome);
        }
        Err(errors) => outcome.found.extend(errors),
    }
    outcome
}

/// `input` has this entry point's own contract.
fn check_entry_point(
    input: Input<'_>,
    chunk: &parse::ast::Chunk<'_>,
    entry: EntryPoint<'_>,
    outcome: &mut Outcome,
) {
    let facts = analyse::run(chunk, entry, input.contract);
    let cx = Context::new(input, chunk, &facts);
    for check in OF_BODY {
        check(&cx, &mut outcome.found);
    }
    outcome.needs_header =
        input.contract.declares_nothing() && entries::no_header::reads_any_entry(&facts);
    outcome.behaviour.resp3 = facts.resp3;
    outcome.behaviour.unpacked = analyse::unpacked(chunk, &facts);
    outcome.behaviour.unreachable = facts.unreachable(chunk);
}
