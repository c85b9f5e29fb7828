//! What the analysis hands to the checks.

use std::collections::BTreeMap;
use std::fmt;

use super::call::CommandCall;
use super::domain::{Domain, Grade, Id, Meaning, Origin, Value};
use super::state::Contents;
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::{Chunk, ExprId, FunctionId, StmtId};
use crate::{CheckSet, Span};

/// Whether a failure in some code would fail the script.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// No: it never runs.
    #[default]
    Dead,
    /// Perhaps not: it is under `pcall`, or behind a test of what the server supports.
    Guarded,
    Live,
}

/// Why the analysis did not follow something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    /// `_G`, `load` and their like.
    Globals,
    /// `KEYS` or `ARGV` is changed, or goes out of sight.
    Entries,
    /// A function is recursive, or is stored or passed out of sight.
    Callers,
    /// A command's name is computed, or is a module's.
    Command,
    /// The analysis has used up its budget of work, `EFFORT`.
    Effort,
    /// An expression is nested too deeply.
    Depth,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Globals => "this can reach the globals, so they and the entries are not checked",
            Self::Entries => "this may change `KEYS` or `ARGV`, so that table is not checked",
            Self::Callers => "not every call of this function is followed",
            Self::Command => {
                "this command is not known, so its words and its reply are not checked"
            }
            Self::Effort => "the script takes too long to follow, so the values here are unknown",
            Self::Depth => "this is nested too deeply to follow",
        })
    }
}

bitflags::bitflags! {
    /// What a script does somewhere, and so changes how all of it is read.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub(crate) struct Habits: u8 {
        const CHANGES_KEYS = 1;
        const CHANGES_ARGV = 1 << 1;
        /// It calls `redis.setresp(3)`.
        const RESP3 = 1 << 2;
        /// It can reach the table of globals, and so may define some.
        const EDITS_GLOBALS = 1 << 3;
        /// It may change a table inside a reply.
        const EDITS_REPLIES = 1 << 4;
        /// It uses metatables, so a table may support any operator.
        const METATABLES = 1 << 5;
        /// It passes `pcall` a function that the analysis lost track of.
        const PROTECTS_UNKNOWN = 1 << 6;
    }
}

impl Habits {
    pub(crate) fn changes(table: TableName) -> Self {
        if table == TableName::Keys { Self::CHANGES_KEYS } else { Self::CHANGES_ARGV }
    }
}

/// A read of `KEYS` or `ARGV`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EntryRead {
    pub(crate) table: TableName,
    /// `None` when it may be any entry.
    pub(crate) index: Option<f64>,
    pub(crate) expr: ExprId,
    pub(crate) reach: Reach,
    /// The index is a helper's argument, and a helper may test for nil on purpose.
    pub(crate) is_passed: bool,
}

/// One call of `redis.register_function`, in either form.
#[derive(Clone, PartialEq)]
pub(crate) struct Registration {
    pub(crate) call: ExprId,
    /// The call at the top level that led here. Without a helper, it is `call`.
    pub(crate) outer_call: ExprId,
    pub(crate) reach: Reach,
    pub(crate) name: Given,
    pub(crate) callback: Given,
    /// The callback, if it is known, and where it is defined.
    pub(crate) function: Option<(FunctionId, Span)>,
    pub(crate) flag_list: Given,
    pub(crate) flags: Vec<Given>,
    pub(crate) description: Given,
    /// The arguments, or the table's keys, that the server refuses. Each has the set that reports it.
    pub(crate) surplus: Vec<(ExprId, CheckSet)>,
}

/// A part of a registration. One that is left out is nil.
#[derive(Clone, PartialEq)]
pub(crate) struct Given {
    pub(crate) at: ExprId,
    pub(crate) kinds: Kinds,
    pub(crate) text: Option<String>,
}

impl Registration {
    /// Where it has this flag, which may be in any letter case.
    pub(crate) fn flag(&self, name: &str) -> Option<ExprId> {
        let is_it = |text: &String| text.eq_ignore_ascii_case(name);
        self.flags.iter().find(|flag| flag.text.as_ref().is_some_and(is_it)).map(|flag| flag.at)
    }
}

/// What is known of an expression that can run.
#[derive(Clone, Copy)]
struct Record<'a> {
    expr: ExprId,
    /// The join of its values. A helper is evaluated once for each call.
    value: Value<'a>,
    latest: Value<'a>,
    reach: Reach,
    spreads: bool,
    /// The index of the expression's record before this run, which `restart` puts back.
    replaced: usize,
}

/// The results of one entry point's run. A list has an item for each time that its subject was evaluated.
#[derive(Default)]
pub(crate) struct Facts<'a> {
    /// Record 0 is shared by all expressions that never run. Then come a library's top level's, and then this run's.
    records: Vec<Record<'a>>,
    /// Where this run's records start.
    first_own: usize,
    record_of: Vec<usize>,
    statement_reach: Vec<Reach>,
    /// The statements that can run.
    pub(crate) statements: Vec<StmtId>,
    pub(crate) reads: Vec<EntryRead>,
    pub(crate) commands: Vec<CommandCall<'a>>,
    pub(crate) tables: BTreeMap<Id, Contents<'a>>,
    /// The `return` statements that give the script's reply.
    pub(crate) returns: Vec<StmtId>,
    /// Some `return` leaves the reply to a helper, as `return main()` does.
    pub(crate) delegates_reply: bool,
    /// Whether the script can run off its end.
    pub(crate) end: Reach,
    /// Indices of keys that went where the analysis does not follow.
    pub(crate) lost_keys: Vec<usize>,
    /// The calls of `error` and `assert` whose message has text from the caller or from stored data.
    pub(crate) foreign_raises: Vec<ExprId>,
    pub(crate) habits: Habits,
    /// The set for findings that only this run makes. It rises when the interpreter asks `may_go_further`.
    pub(crate) set: CheckSet,
    pub(crate) gave_up: Vec<(Span, Limit)>,
    pub(crate) registrations: Vec<Registration>,
    /// The globals and members that a library reads while it is loaded, when they do not exist.
    pub(crate) missing_at_load: Vec<ExprId>,
    /// Its calls of `redis.log` at that time.
    pub(crate) logs_at_load: Vec<ExprId>,
}

impl<'a> Facts<'a> {
    pub(super) fn new(chunk: &Chunk<'_>) -> Self {
        let (value, reach) = (Value::NONE, Reach::Dead);
        let never =
            Record { expr: ExprId(0), value, latest: value, reach, spreads: false, replaced: 0 };
        // A record is large, so growing the list would be slow.
        let mut records = Vec::with_capacity(1 + chunk.exprs.len());
        records.push(never);
        Self {
            records,
            first_own: 1,
            record_of: vec![0; chunk.exprs.len()],
            statement_reach: vec![Reach::Dead; chunk.statements.len()],
            ..Self::default()
        }
    }

    /// Keeps the values recorded so far, a library's top level's, for all later runs.
    pub(super) fn keep_records(&mut self) {
        self.first_own = self.records.len();
    }

    /// Forgets the last run, in time that is proportional to that run.
    pub(super) fn restart(&mut self) {
        for record in self.records.drain(self.first_own..) {
            self.record_of[record.expr.0] = record.replaced;
        }
        self.statements.iter().for_each(|id| self.statement_reach[id.0] = Reach::Dead);
        let Self { records, first_own, record_of, statement_reach, mut missing_at_load, .. } =
            std::mem::take(self);
        missing_at_load.retain(|id| record_of[id.0] != 0);
        *self = Self {
            records,
            first_own,
            record_of,
            statement_reach,
            missing_at_load,
            ..Self::default()
        };
    }

    pub(super) fn record(&mut self, id: ExprId, value: &Value<'a>, reach: Reach) {
        if matches!(reach, Reach::Dead) {
            return;
        }
        let replaced = self.record_of[id.0];
        if replaced < self.first_own {
            self.record_of[id.0] = self.records.len();
            self.records.push(Record { expr: id, replaced, ..self.records[replaced] });
        }
        let record = &mut self.records[self.record_of[id.0]];
        record.value = if replaced == 0 { *value } else { across_visits(&record.value, value) };
        record.latest = *value;
        if !matches!(record.reach, Reach::Live) {
            record.reach = reach;
        }
    }

    /// Notes that a call or `...`, which has been recorded, may give more or fewer values than one.
    pub(super) fn record_spread(&mut self, id: ExprId) {
        self.records[self.record_of[id.0]].spreads = self.record_of[id.0] != 0;
    }

    pub(super) fn record_statement(&mut self, id: StmtId, reach: Reach) {
        match (self.statement_reach[id.0], reach) {
            (Reach::Live, _) | (_, Reach::Dead) => return,
            (Reach::Dead, _) => self.statements.push(id),
            _ => {}
        }
        self.statement_reach[id.0] = reach;
    }

    /// What the expression can be, whenever it is evaluated.
    pub(crate) fn value(&self, id: ExprId) -> &Value<'a> {
        &self.records[self.record_of[id.0]].value
    }

    /// What the expression was when it was last evaluated.
    pub(super) fn latest(&self, id: ExprId) -> &Value<'a> {
        &self.records[self.record_of[id.0]].latest
    }

    pub(crate) fn reach(&self, id: ExprId) -> Reach {
        self.records[self.record_of[id.0]].reach
    }

    pub(crate) fn spreads(&self, id: ExprId) -> bool {
        self.records[self.record_of[id.0]].spreads
    }

    pub(crate) fn statement_reach(&self, id: StmtId) -> Reach {
        self.statement_reach[id.0]
    }

    /// The expressions that can run. For a callback, `with_top_level` adds those of its library.
    pub(crate) fn expressions(&self, with_top_level: bool) -> impl Iterator<Item = ExprId> {
        self.records[if with_top_level { 1 } else { self.first_own }..].iter().map(|it| it.expr)
    }

    pub(crate) fn has(&self, habits: Habits) -> bool {
        self.habits.intersects(habits)
    }
}

/// Joins an expression's values from two evaluations. Each call of a helper makes new tables and replies, so a plain
/// join would forget which one it is. This keeps the first as a guess, which is enough for a warning.
fn across_visits<'a>(known: &Value<'a>, next: &Value<'a>) -> Value<'a> {
    let (mut all, first) = (known.join(next), if known.is_bare() { next } else { known });
    (all.id, all.made_at) = (first.id, first.made_at.or(next.made_at));
    if all.origin == Origin::Unknown {
        (all.origin, all.grade) = (first.origin.guessed(), Grade::Probable);
    }
    if all.meaning == Meaning::Unknown && first.meaning != Meaning::Constant {
        all.meaning = first.meaning;
    }
    all
}
