//! One flow-sensitive pass that works out what each expression can be.
//!
//! It runs the script on descriptions of values instead of values. Both sides of a branch are taken,
//! a loop is repeated until nothing changes, and a local function is entered at each call. The result
//! always covers what can really happen, so a check may treat "never a number" as a proof. What a value
//! only probably is, [`likely`] works out along the way.

mod call;
mod entry_point;
mod eval;
mod facts;
mod flow;
mod leaks;
pub(crate) mod likely;
mod registration;
mod unpacked;
mod value;

pub(crate) use call::{Caller, CommandCall, Lookup};
pub(crate) use entry_point::EntryPoint;
pub(crate) use eval::library::reserved_code;
pub(crate) use eval::operators::to_number;
pub(crate) use facts::{EntryRead, Facts, Reach};
pub(crate) use registration::{Given, Registration};
pub(crate) use unpacked::unpacked;
pub(crate) use value::{Constant, Depends, Depth, Numeric, Origin, Sources, Value};

use crate::CheckSet;
use crate::contract::{Contract, PerTable};
use crate::kinds::Kinds;
use crate::parse::ast::{Chunk, Expr, ExprId, ExprKind, FunctionId, MAIN};
use eval::{fields, presence};
use flow::env::Env;
use flow::function;
use value::Values;

/// How many times over the script may be evaluated before functions are no longer entered again and
/// loops no longer repeated. It keeps the cost linear; beyond it, values are unknown.
const EFFORT: usize = 2;
const EFFORT_FOR_ANY_SCRIPT: usize = 2000;

struct Analyser<'a> {
    chunk: &'a Chunk<'a>,
    entry: EntryPoint<'a>,
    contract: &'a Contract,
    facts: Facts<'a>,
    env: Env<'a>,
    leaks: leaks::Leaks,
    /// Each variable's first values: what a function sees of it when nobody knows the caller.
    declared: Vec<Value<'a>>,
    reach: Reach,
    /// How many `pcall`s are under way.
    protection: usize,
    /// Counts uses of things that not every server has.
    probes: usize,
    frame: function::Frame<'a>,
    functions: Vec<function::Progress>,
    /// Functions that may be called from out of sight, and are still to be analysed.
    escaped: Vec<FunctionId>,
    /// Some `pcall` calls a function that the analysis lost track of.
    protects_unknown: bool,
    /// It calls a function that the analysis lost track of.
    calls_unknown: bool,
    stored: fields::StoredFunctions<'a>,
    /// A table inside a reply may have been changed.
    edits_replies: bool,
    presence: presence::Presence,
    /// Set while a library's top level runs.
    loading: Option<registration::Loading>,
    likely: likely::Estimator,
    fuel: usize,
    /// Of the evaluator's own recursion.
    depth: usize,
}

pub(crate) fn run<'a>(
    chunk: &'a Chunk<'a>,
    entry: EntryPoint<'a>,
    contract: &'a Contract,
    text: &str,
    set: CheckSet,
) -> Facts<'a> {
    let mentions = resp3_mentions(chunk);
    let is_alone = set >= CheckSet::Third && entry.function != MAIN;
    let mut resp3 = !mentions.is_empty() && !is_alone;
    let mut unstable = PerTable::default();
    loop {
        let mut analyser = Analyser {
            chunk,
            entry,
            contract,
            facts: Facts::new(chunk, unstable, resp3),
            env: Env::new(vec![Value::UNKNOWN; chunk.variables.len()], chunk.exprs.len()),
            declared: vec![Value::NONE; chunk.variables.len()],
            leaks: leaks::Leaks::of(chunk),
            reach: Reach::Live,
            protection: 0,
            probes: 0,
            frame: function::Frame::top_level(entry),
            functions: vec![function::Progress::default(); chunk.functions.len()],
            escaped: Vec::new(),
            protects_unknown: false,
            calls_unknown: false,
            stored: fields::StoredFunctions::default(),
            edits_replies: false,
            presence: presence::Presence::default(),
            loading: None,
            likely: likely::Estimator::new(chunk, contract, text),
            fuel: EFFORT * chunk.exprs.len() + EFFORT_FOR_ANY_SCRIPT,
            depth: 0,
        };
        analyser.run_entry_point();
        // What was read from a table that then turned out to change must be worked out again.
        let is_reached = |&id: &ExprId| {
            let is_inside = |&it: &FunctionId| chunk.span_of(it).contains(chunk[id].span);
            analyser.facts.reach(id) != Reach::Dead
                || (analyser.calls_unknown && !entry.callbacks.iter().any(is_inside))
        };
        if !resp3 && mentions.iter().any(is_reached) {
            resp3 = true;
        } else if analyser.facts.unstable == unstable {
            analyser.facts.goes_further = !resp3 && !mentions.is_empty();
            return analyser.facts;
        }
        unstable = analyser.facts.unstable;
    }
}

/// Any mention of `setresp` counts, except a plain `setresp(2)`.
fn resp3_mentions(chunk: &Chunk<'_>) -> Vec<ExprId> {
    let stays_at_2 = |expr: &Expr<'_>| match &expr.kind {
        ExprKind::Call(call) => match (&chunk[call.callee].kind, &call.args[..]) {
            (&ExprKind::Index(_, key), &[it])
                if matches!(chunk[it].kind, ExprKind::Number(2.0)) =>
            {
                Some(key)
            }
            _ => None,
        },
        _ => None,
    };
    let harmless: Vec<_> = chunk.exprs.iter().filter_map(stays_at_2).collect();
    let is_setresp =
        |id: &ExprId| matches!(&chunk[*id].kind, ExprKind::String(name) if name == b"setresp");
    (0..chunk.exprs.len())
        .map(ExprId)
        .filter(is_setresp)
        .filter(|id| !harmless.contains(id))
        .collect()
}

impl Analyser<'_> {
    /// The reach of the code at hand, `pcall` counted.
    fn here(&self) -> Reach {
        if self.protection > 0 { self.reach.min(Reach::Guarded) } else { self.reach }
    }

    fn is_dead(&self) -> bool {
        matches!(self.reach, Reach::Dead)
    }
}
