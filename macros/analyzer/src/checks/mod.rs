//! The checks: a file each, over the analysis' results.
//!
//! An error must be a proof, so a check that makes errors looks only at [`Reach::Live`] code.

mod commands;
mod context;
mod entries;
mod keys;
mod library;
mod numbers;
mod probes;
mod reply;
mod tables;
mod values;

pub use reply::own_errors::{Raise, RaisedForm};

use crate::analyse::{self, EntryPoint, Reach, Registration};
use crate::contract::{Contract, PerTable};
use crate::lex::Lexed;
use crate::parse::ast::{Chunk, FunctionId};
use crate::parse::{self, Shebang};
use crate::{CheckSet, Diagnostic, Fix, Options, Source, Span};
use context::{Context, is_accidental, is_text_or_default};

pub use entries::proposal::Proposal;

type Found = Vec<Diagnostic>;

/// These need no syntax tree, and so run even when the body does not parse.
const OF_DECLARATION: &[fn(Input<'_>, &mut Found)] = &[
    entries::counts::check,
    entries::swapped::check,
    entries::header_mismatch::check,
    keys::cross_slot::check,
    commands::once::check,
];

const OF_BODY: &[fn(&Context<'_>, &mut Found)] = &[
    entries::no_header::check,
    entries::indices::check,
    library::registration::check,
    library::load_time::check,
    values::global::check,
    commands::unknown_command::check,
    commands::command::check,
    commands::read_only::check,
    commands::version::check,
    values::types::check,
    reply::declared::check,
    reply::reserved_error::check,
    reply::own_errors::check,
    reply::raised_error::check,
    reply::unused_case::check,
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
    entries::misnamed::check,
    commands::combination::check,
    commands::ignored_error::check,
    commands::old_behaviour::check,
    numbers::operand::check,
    numbers::operand_order::check,
    numbers::unit::check,
    numbers::precision::check,
    tables::always_true::check,
    tables::lossy_json::check,
    tables::loops::check,
    tables::table_shape::check,
    tables::unpack::check,
    keys::key_type::check,
    keys::lost_expiry::check,
    keys::same_member::check,
    values::missing_member::check,
    values::nil_test::check,
];

/// What is known before the body is parsed.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) source: &'a Source,
    pub(crate) lexed: &'a Lexed,
    pub(crate) shebang: Option<Shebang>,
    pub(crate) contract: &'a Contract,
    pub(crate) options: &'a Options,
    /// Where the code below the header starts.
    pub(crate) below_header: Option<usize>,
}

impl Input<'_> {
    /// The edit that adds `lines` to the end of the header.
    pub(crate) fn add_to_header(self, lines: &[String]) -> Option<Fix> {
        let code = self.below_header?;
        let line_end = format!("\n{}", self.source.indentation(code).unwrap_or_default());
        Some(Fix::insert(code, lines.join(&line_end) + &line_end))
    }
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
    /// Where it raises errors of its own.
    pub raises: Vec<Raise>,
    /// A library's function has a string that could become the server's `Function not found`.
    pub quotes_not_found: bool,
}

/// What the checks hand to the report.
#[derive(Default)]
pub(crate) struct Verdict {
    pub(crate) found: Found,
    pub(crate) behaviour: Behaviour,
    /// The places that an `allow` comment can cover.
    pub(crate) statements: Vec<Span>,
    /// It reads keys or arguments, and declares none.
    pub(crate) needs_header: bool,
    pub(crate) proposal: Option<Proposal>,
}

/// Analyses and checks a script, whose Lua may not have parsed. It recurses, and so needs a large stack.
pub(crate) fn run(input: Input<'_>, chunk: Option<&Chunk<'_>>) -> Verdict {
    let mut outcome = Verdict::default();
    outcome.behaviour.read_only = input.shebang.is_some_and(|shebang| shebang.no_writes.is_some());
    for check in OF_DECLARATION {
        check(input, &mut outcome.found);
    }
    values::escape::check(input, &mut outcome.found);
    if let Some(chunk) = chunk {
        outcome.statements = chunk.statements.iter().map(|statement| statement.span).collect();
        check_entry_point(input, chunk, EntryPoint::SCRIPT, &mut outcome);
    }
    outcome
}

/// What a library's top level registers.
pub(crate) struct Registered {
    pub(crate) all: Vec<Registration>,
    /// Every name that it registers is among them.
    pub(crate) is_complete: bool,
}

/// What the checks of a library's top level hand on.
pub(crate) struct TopLevel {
    pub(crate) found: Found,
    pub(crate) registered: Registered,
}

/// Analyses and checks a library's top level.
pub(crate) fn run_loading(input: Input<'_>, chunk: &Chunk<'_>) -> TopLevel {
    let mut outcome = Verdict::default();
    values::escape::check(input, &mut outcome.found);
    let facts = check_entry_point(input, chunk, EntryPoint::LOADING, &mut outcome);
    let only_called = chunk.only_called();
    let is_followed = |id| {
        facts.reach(id) == Reach::Dead
            || (only_called.contains(&id) && facts.value(id).is_builtin("redis.register_function"))
    };
    let is_complete = chunk.members_named("register_function").all(is_followed)
        && facts.registrations.iter().all(|registration| registration.name.text.is_some());
    TopLevel {
        found: outcome.found,
        registered: Registered { all: facts.registrations, is_complete },
    }
}

/// Checks a library's function: its declaration and, if that is known, its callback.
pub(crate) fn run_callback(
    input: Input<'_>,
    chunk: &Chunk<'_>,
    callback: Option<FunctionId>,
    callbacks: &[FunctionId],
    outcome: &mut Verdict,
) {
    for check in OF_DECLARATION {
        check(input, &mut outcome.found);
    }
    let facts = callback.map(|function| {
        check_entry_point(
            input,
            chunk,
            EntryPoint { function, callbacks, is_library: true },
            outcome,
        )
    });
    outcome.behaviour.quotes_not_found |=
        (0..chunk.exprs.len()).map(parse::ast::ExprId).any(|id| {
            facts.as_ref().is_none_or(|facts| facts.reach(id) != Reach::Dead)
                && chunk.string(id).is_some_and(quotes_not_found)
        });
}

/// Whether it holds the server's `Function not found`, or ends in the start of that.
fn quotes_not_found(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let mut rests = text.split("Function").skip(1);
    rests.any(|rest| rest.starts_with(" not found") || " not found".starts_with(rest))
}

/// `input` has this entry point's own contract.
fn check_entry_point<'a>(
    input: Input<'a>,
    chunk: &'a Chunk<'a>,
    entry: EntryPoint<'a>,
    outcome: &mut Verdict,
) -> analyse::Facts<'a> {
    let analyse = |set| analyse::run(chunk, entry, input.contract, &input.source.text, set);
    let findings = |cx: &Context<'_>| {
        let mut found = Vec::new();
        for check in OF_BODY {
            check(cx, &mut found);
        }
        found
    };
    let facts = analyse(CheckSet::Third);
    let cx = Context::new(input, chunk, entry, &facts);
    let mut found = findings(&cx);
    if facts.goes_further && found.iter().any(|it| it.set < CheckSet::Third) {
        let older = findings(&Context::new(input, chunk, entry, &analyse(CheckSet::Second)));
        let key = |it: &Diagnostic| (it.check, it.span(), it.set, it.is_proven);
        for finding in &mut found {
            if !older.iter().any(|it| key(it) == key(finding)) {
                finding.set = CheckSet::Third;
            }
        }
    }
    outcome.found.extend(found);
    outcome.needs_header =
        input.contract.declares_nothing() && entries::no_header::reads_any_entry(&facts);
    if input.contract.prose_entries.is_some() {
        outcome.proposal = Proposal::of(&cx);
    }
    outcome.behaviour.resp3 = facts.resp3;
    outcome.behaviour.unpacked = analyse::unpacked(chunk, &facts);
    outcome.behaviour.unreachable = facts.unreachable(chunk);
    outcome.behaviour.raises.extend(reply::own_errors::raises(&cx));
    facts
}
