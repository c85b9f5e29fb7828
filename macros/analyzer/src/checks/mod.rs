//! The checks. Each is a function from the analysis' facts to findings.
//!
//! An error must be a proof, so a check that makes errors looks only at [`Reach::Live`] code.

pub(crate) mod across;
mod commands;
mod context;
mod entries;
mod keys;
mod library;
mod numbers;
mod probes;
mod reply;
mod sets;
mod tables;
mod unpacked;
mod values;

pub use reply::own_errors::{Raise, RaisedForm};

use std::collections::HashMap;

use crate::analyse::{EntryPoint, Facts, Habits, Limit, Outline, Reach, Registration};
use crate::contract::{Contract, PerTable};
use crate::lex::Lexed;
use crate::parse::Shebang;
use crate::parse::ast::{Chunk, ExprId, FunctionId, StmtId};
use crate::{CheckSet, Diagnostic, Fix, Options, Source, Span};
use context::{Context, is_accidental, is_text_or_default};

pub use across::KeyUsage;
pub use entries::proposal::Proposal;
pub(crate) use keys::same_key::same_key;
pub(crate) use sets::Analyses;

type Found = Vec<Diagnostic>;

/// These need no syntax tree, and so run even when the body does not parse.
const OF_DECLARATION: &[fn(Input<'_>, &mut Found)] = &[
    entries::counts::check,
    entries::swapped::check,
    entries::header_mismatch::check,
    keys::cross_slot::check,
    keys::same_key::check,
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
    reply::hidden_case::check,
    keys::undeclared_key::check,
    keys::key_as_value::check,
    keys::key_as_number::check,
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
    numbers::built_key::check,
    tables::always_true::check,
    tables::lossy_json::check,
    tables::loops::check,
    tables::table_shape::check,
    tables::unpack::check,
    keys::key_type::check,
    keys::lost_expiry::check,
    keys::same_member::check,
    values::missing_member::check,
    values::missing_member::check_entries,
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
    /// In a script, the statements that no call can reach.
    pub unreachable: Vec<Span>,
    /// Where it raises errors of its own.
    pub raises: Vec<Raise>,
    /// A library's function has a string that could make its own error read `Function not found`. The runtime must
    /// not take that for a missing library, and run the function again.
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
    pub(crate) gave_up: Vec<(Span, Limit)>,
    pub(crate) key_usage: KeyUsage,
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
        values::shadowed::check(chunk, &mut outcome.found);
        let outline = Outline::of(chunk, &input.source.text);
        let mut analyses = Analyses::new(&outline, &[]);
        let (cx, _) = check_entry_point(input, &mut analyses, EntryPoint::SCRIPT, &mut outcome);
        let is_dead = |&id: &StmtId| cx.facts.statement_reach(id) == Reach::Dead;
        let dead = (0..chunk.statements.len()).map(StmtId).filter(is_dead);
        outcome.behaviour.unreachable = dead.map(|id| chunk[id].span).collect();
    }
    outcome
}

/// What a library's top level registers.
pub(crate) struct Registered {
    pub(crate) all: Vec<Registration>,
    /// Every name that it registers is among them.
    pub(crate) is_complete: bool,
    /// Each callback that the newest analysis knows, by its registration's `call` and `outer_call`.
    pub(crate) callbacks: HashMap<[ExprId; 2], FunctionId>,
    /// The strings that could become the server's `Function not found`.
    quoting: Vec<ExprId>,
}

/// Analyses and checks a library's top level.
pub(crate) fn run_loading(input: Input<'_>, outline: &Outline<'_>) -> (Verdict, Registered) {
    let (mut outcome, mut analyses) = (Verdict::default(), Analyses::new(outline, &[]));
    values::escape::check(input, &mut outcome.found);
    values::shadowed::check(outline.chunk, &mut outcome.found);
    let (cx, released) = check_entry_point(input, &mut analyses, EntryPoint::LOADING, &mut outcome);
    let is_followed = |id| {
        released.reach(id) == Reach::Dead
            || (outline.only_called().contains(&id)
                && released.value(id).is_builtin("redis.register_function"))
    };
    let all = released.registrations.clone();
    let callbacks = cx
        .facts
        .registrations
        .iter()
        .filter_map(|it| Some(([it.call, it.outer_call], it.function?.0)))
        .collect();
    let is_complete = cx.chunk.members_named("register_function").all(is_followed)
        && all.iter().all(|registration| registration.name.text.is_some());
    let quotes = |id: ExprId| cx.chunk.string(id).is_some_and(quotes_not_found);
    let quoting = (0..cx.chunk.exprs.len()).map(ExprId).filter(|&id| quotes(id)).collect();
    (outcome, Registered { all, is_complete, callbacks, quoting })
}

/// Checks a library's function: its declaration and, if that is known, its callback.
pub(crate) fn run_callback<'a>(
    input: Input<'a>,
    analyses: &mut Analyses<'a>,
    registered: &Registered,
    registration: &Registration,
    outcome: &mut Verdict,
) {
    for check in OF_DECLARATION {
        check(input, &mut outcome.found);
    }
    let (known, first_found) =
        (registration.function.map(|(function, _)| function), outcome.found.len());
    let callback = known.or_else(|| {
        registered.callbacks.get(&[registration.call, registration.outer_call]).copied()
    });
    let entry = callback.map(|function| EntryPoint { function, is_library: true });
    let cx = entry.map(|entry| check_entry_point(input, analyses, entry, outcome).0);
    // The first two sets could not follow a callback such as `M.push`, so every finding in one belongs to the third.
    outcome.found[first_found..]
        .iter_mut()
        .filter(|_| known.is_none())
        .for_each(|it| it.set = CheckSet::Third);
    let can_run = |&id: &ExprId| cx.as_ref().is_none_or(|cx| cx.facts.reach(id) != Reach::Dead);
    outcome.behaviour.quotes_not_found |= registered.quoting.iter().any(can_run);
}

/// Whether the text holds `Function not found`, or ends in a part such as `Function not` that `..` could complete.
fn quotes_not_found(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let mut rests = text.split("Function").skip(1);
    rests.any(|rest| rest.starts_with(" not found") || " not found".starts_with(rest))
}

fn check_entry_point<'c, 'a>(
    input: Input<'a>,
    analyses: &'c mut Analyses<'a>,
    entry: EntryPoint,
    outcome: &mut Verdict,
) -> (Context<'c>, &'c Facts<'c>) {
    let sets::Checked { cx, found, released } = analyses.check(input, entry);
    outcome.found.extend(found);
    outcome.gave_up.extend(&cx.facts.gave_up);
    outcome.key_usage.add(&cx);
    outcome.needs_header = entries::no_header::first_undeclared_read(&cx).is_some();
    if input.contract.prose_entries.is_some() {
        outcome.proposal = Proposal::of(&cx);
    }
    outcome.behaviour.resp3 |= cx.facts.has(Habits::RESP3);
    outcome.behaviour.unpacked = unpacked::tables(&cx);
    outcome.behaviour.raises.extend(reply::own_errors::raises(&cx));
    (cx, released)
}
