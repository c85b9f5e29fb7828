//! The walk through the syntax tree: which code runs, in which order, and with which variables.

mod absence;
mod builtin;
mod call;
mod condition;
mod escape;
mod expression;
mod functions;
mod loops;
mod registration;
mod statement;

use super::domain::{Length, Number, Value, Values};
use super::facts::{Facts, Habits, Limit, Reach};
use super::model::entries::Entries;
use super::outline::Outline;
use super::state::{Mark, Slots, State};
use crate::contract::{Contract, PerTable, TableName};
use crate::parse::ast::{Assigned, Chunk, ExprId, FunctionId, MAIN, VarId};
use crate::{CheckSet, Span};
use call::Frame;
use functions::Functions;

/// The budget of work, as a multiple of the script's number of expressions: 2 for the first two sets of checks, and 8
/// for the third. Beyond it, functions are not entered again and loops not repeated, which keeps the cost linear.
const EFFORT: [usize; 2] = [2, 8];
const EFFORT_FOR_ANY_SCRIPT: usize = 2000;

/// The habits that change how earlier code is read. When one turns up, the run starts again.
const ASSUMED: Habits = Habits::CHANGES_KEYS.union(Habits::CHANGES_ARGV).union(Habits::RESP3);

/// The code that the server starts: a whole script, a library's top level, or one of its callbacks.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoint {
    /// A callback runs after the top level, and its two parameters stand for `KEYS` and `ARGV`.
    pub(crate) function: FunctionId,
    pub(crate) is_library: bool,
}

impl EntryPoint {
    pub(crate) const SCRIPT: Self = Self { function: MAIN, is_library: false };
    pub(crate) const LOADING: Self = Self { function: MAIN, is_library: true };

    /// Whether the function runs once in a call, so that each of its variables is declared once.
    fn runs_once(self, function: FunctionId) -> bool {
        function == MAIN || function == self.function
    }
}

/// How each run starts. For a callback, this is what the library's top level left behind.
#[derive(Clone, Default)]
struct Start<'a> {
    variables: Mark,
    declared: Mark,
    functions: Functions<'a>,
    habits: Habits,
    set: CheckSet,
    spent: usize,
}

pub(crate) struct Interpreter<'a> {
    chunk: &'a Chunk<'a>,
    outline: &'a Outline<'a>,
    /// The set of checks whose analysis this is. Under an older set, it follows less.
    set: CheckSet,
    start: Start<'a>,
    entry: EntryPoint,
    entries: PerTable<Entries<'a>>,
    facts: Facts<'a>,
    state: State<'a>,
    /// Each captured variable's first values: what a function sees of it when its caller is unknown.
    declared: Slots<Value<'a>>,
    functions: Functions<'a>,
    frame: Frame<'a>,
    reach: Reach,
    /// How many `pcall`s are under way.
    protection: usize,
    /// Counts the uses of things that not every server has.
    probes: usize,
    /// Set while a library's top level runs.
    loading: Option<registration::Loading>,
    /// How many expressions it has evaluated.
    spent: usize,
    /// How deep the interpreter's own recursion is.
    depth: usize,
}

impl<'a> Interpreter<'a> {
    /// If it is for a library's `callbacks`, this runs the top level, once for all of them.
    pub(crate) fn new(
        outline: &'a Outline<'a>,
        contract: &'a Contract,
        set: CheckSet,
        callbacks: &[FunctionId],
    ) -> Self {
        let mut this = Self {
            chunk: outline.chunk,
            outline,
            set,
            start: Start::default(),
            entry: EntryPoint::LOADING,
            entries: entries(contract, outline),
            facts: Facts::new(outline.chunk),
            state: State::new(),
            declared: Slots::new(Value::NONE),
            functions: Functions::default(),
            frame: Frame::top_level(EntryPoint::LOADING),
            reach: Reach::Live,
            protection: 0,
            probes: 0,
            loading: None,
            spent: 0,
            depth: 0,
        };
        this.facts.habits.set(Habits::METATABLES, outline.has_metatables);
        if !callbacks.is_empty() {
            this.run_top_level();
            this.forget_caller();
            this.facts.keep_records();
        }
        this.start = Start {
            variables: this.state.variables.mark(),
            declared: this.declared.mark(),
            functions: std::mem::take(&mut this.functions).for_callbacks(callbacks),
            habits: this.facts.habits,
            set: this.facts.set,
            spent: this.spent,
        };
        this
    }

    /// `contract` is the entry point's own.
    pub(crate) fn run(&mut self, entry: EntryPoint, contract: &'a Contract) -> &Facts<'a> {
        (self.entry, self.entries) = (entry, entries(contract, self.outline));
        let mut assumed = self.start.habits;
        loop {
            self.restart(assumed);
            if !self.outline.setresp.is_empty()
                && (entry.function == MAIN || !self.may_go_further())
            {
                assumed |= Habits::RESP3;
                self.facts.habits |= Habits::RESP3;
            }
            self.run_entry_point();
            if assumed.contains(self.facts.habits & ASSUMED) {
                self.facts.tables = std::mem::take(&mut self.state.tables);
                self.facts.statements.sort_unstable();
                return &self.facts;
            }
            assumed |= self.facts.habits & ASSUMED;
        }
    }

    fn restart(&mut self, habits: Habits) {
        self.facts.restart();
        self.state.restart(self.start.variables);
        self.declared.rewind(self.start.declared);
        (self.functions, self.frame) = (self.start.functions.clone(), Frame::top_level(self.entry));
        (self.facts.habits, self.facts.set) = (habits, self.start.set);
        (self.reach, self.protection, self.spent) = (Reach::Live, 0, self.start.spent);
    }

    fn run_top_level(&mut self) {
        self.loading = self.entry.is_library.then(Default::default);
        self.block(&self.chunk[MAIN].body);
        (self.loading, self.facts.end) = (None, self.reach);
    }

    fn run_entry_point(&mut self) {
        if self.entry.function == MAIN {
            self.run_top_level();
        } else {
            let tables = TableName::BOTH.map(|table| (self.entries[table].whole, ExprId(0)));
            self.enter(self.entry.function, Values::exactly(tables.to_vec()), None);
        }
        self.forget_caller();
        // Even a function that never runs is visited, because an entry that it names is not unused.
        while let Some((function, reach)) = self.functions.next_without_caller() {
            self.reach = reach;
            self.protection = usize::from(self.facts.has(Habits::PROTECTS_UNKNOWN));
            self.give_up(self.outline.definitions[function.0], Limit::Callers);
            self.enter(function, Values::any_number_of(Value::UNKNOWN, ExprId(0)), None);
        }
    }

    /// Prepares for code that may run at any time. Only the entry point's constants keep their values.
    fn forget_caller(&mut self) {
        self.state.forget_notes();
        for slot in self.declared.set_since(self.start.declared) {
            let first = *self.declared.get(slot);
            let is_constant = self.chunk.variables.get(slot).is_none_or(|variable| {
                self.entry.runs_once(variable.owner) && variable.assigned == Assigned::Never
            });
            // The script may test the value before this code runs, so drop every reason to warn about it.
            let number = first.as_number().map_or(Number::ANY, |_| first.number);
            let constant = Value { absence: None, number, length: Length::ANY, ..first };
            self.state.variables.set(
                slot,
                if is_constant { constant } else { Value::UNKNOWN.depending(first.depends) },
            );
        }
    }

    /// Whether the analysis may follow something that it did not under the first two sets of checks. Asking is
    /// recorded, so that `checks/sets.rs` can keep the new findings out of those sets.
    fn may_go_further(&mut self) -> bool {
        self.facts.set = self.set;
        self.set >= CheckSet::Third
    }

    /// Whether the script has been evaluated too many times over to follow `at` exactly.
    fn is_spent(&mut self, at: Span) -> bool {
        let [first, last] =
            EFFORT.map(|times| times * self.chunk.exprs.len() + EFFORT_FOR_ANY_SCRIPT);
        let is_spent = self.spent >= first && (self.spent >= last || !self.may_go_further());
        if is_spent {
            self.give_up(at, Limit::Effort);
        }
        is_spent
    }

    fn give_up(&mut self, at: Span, limit: Limit) {
        if !self.is_dead() {
            self.facts.gave_up.push((at, limit));
        }
    }

    /// The reach of the code at hand. Under `pcall` it is at most guarded.
    fn here(&self) -> Reach {
        if self.protection > 0 { self.reach.min(Reach::Guarded) } else { self.reach }
    }

    fn is_dead(&self) -> bool {
        matches!(self.reach, Reach::Dead)
    }

    fn variable(&self, id: VarId) -> Value<'a> {
        *self.state.variables.get(id.0)
    }
}

fn entries<'a>(contract: &'a Contract, outline: &Outline<'_>) -> PerTable<Entries<'a>> {
    let [keys, argv] = TableName::BOTH.map(|name| Entries::new(contract, name, outline.text));
    PerTable { keys, argv }
}
