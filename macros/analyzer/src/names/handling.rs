//! What the script does with `KEYS`, `ARGV` and each local, as far as its syntax shows.

use std::collections::{HashMap, HashSet};

use super::unmentioned::needed_expressions;
use crate::Span;
use crate::contract::TableName;
use crate::parse::ast::{
    Assigned, Binary, CallExpr, Chunk, ExprId, ExprKind, LoopKind, StmtKind, Unary, VarId,
};

/// A variable that may hold one of the two tables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Holder {
    Global(TableName),
    Local(VarId),
}

/// One thing that is done with a holder `t`.
#[derive(Clone, Copy)]
pub(super) enum Action {
    /// `t.name`, which is this expression.
    Reads(ExprId),
    /// `t.name = 1`, with this key.
    Sets(ExprId),
    /// `t[k] = 1` or `setmetatable(t, …)`
    SetsAny,
    /// `table.remove(t, 1)`
    Shifts,
    /// `t = …`
    IsReplaced,
    /// `local u = t`
    IsNamed(VarId),
    /// `f(t)`, `u = t` or `{t}`. It has the variable that gets the table, if that is known.
    IsPassed(Option<VarId>),
}

pub(crate) struct Handling<'a> {
    pub(super) chunk: &'a Chunk<'a>,
    pub(super) actions: HashMap<Holder, Vec<(Action, Span)>>,
    /// Where a field of each name is first assigned, in any table.
    pub(super) assigned_fields: HashMap<&'a [u8], Span>,
    /// For each expression, whether it is outside the local functions that nothing mentions.
    pub(super) is_needed: Vec<bool>,
    /// For the `f` of each `f(…)`, the whole call.
    pub(super) calls: HashMap<ExprId, ExprId>,
    /// The value of each local that is never assigned again.
    constants: HashMap<VarId, ExprId>,
    /// The counters of numeric `for` loops.
    counters: HashSet<VarId>,
    /// For each expression, whether its use is known. Any other mention of a holder counts as passing the table on.
    is_explained: Vec<bool>,
}

impl<'a> Handling<'a> {
    pub(crate) fn of(chunk: &'a Chunk<'a>) -> Self {
        let (actions, assigned_fields, calls, constants, counters) = Default::default();
        let mut this = Self {
            chunk,
            actions,
            assigned_fields,
            is_needed: needed_expressions(chunk),
            calls,
            constants,
            counters,
            is_explained: vec![false; chunk.exprs.len()],
        };
        chunk.statements.iter().for_each(|statement| this.read_statement(&statement.kind));
        // An expression is stored after its parts, and must be read before them.
        (0..chunk.exprs.len()).rev().for_each(|index| this.read_expression(ExprId(index)));
        this
    }

    fn read_statement(&mut self, statement: &StmtKind) {
        match statement {
            StmtKind::Local(variables, values) => {
                for (&variable, &value) in variables.iter().zip(values) {
                    if self.chunk[variable].assigned == Assigned::Never {
                        self.constants.insert(variable, value);
                    }
                    self.note(value, Action::IsNamed(variable), value);
                }
            }
            StmtKind::Assign(targets, values) => {
                for (&target, &value) in targets.iter().zip(values) {
                    self.note(value, Action::IsPassed(self.chunk.variable(target)), value);
                }
            }
            StmtKind::Loop(repeated) => {
                if let LoopKind::Numeric(counter, _) = repeated.kind {
                    self.counters.insert(counter);
                }
            }
            _ => {}
        }
    }

    fn read_expression(&mut self, id: ExprId) {
        let (chunk, is_target) = (self.chunk, self.chunk[id].is_target);
        match chunk[id].kind {
            ExprKind::Index(table, key) => match (chunk.string(key), is_target) {
                (Some(_), false) => self.note(table, Action::Reads(id), id),
                (Some(name), true) => {
                    if self.is_needed[id.0] {
                        self.assigned_fields.insert(name, chunk[id].span);
                    }
                    self.note(table, Action::Sets(key), id);
                }
                (None, true) if !self.is_number(key) => self.note(table, Action::SetsAny, id),
                (None, _) => self.only_looks_at(table),
            },
            ExprKind::Unary(_, operand) => self.only_looks_at(operand),
            ExprKind::Call(ref call) => self.read_call(call, id),
            ExprKind::Local(_) | ExprKind::Global(_) if is_target => {
                self.note(id, Action::IsReplaced, id);
            }
            ExprKind::Local(_) | ExprKind::Global(_) if !self.is_explained[id.0] => {
                self.note(id, Action::IsPassed(None), id);
            }
            _ => {}
        }
    }

    fn read_call(&mut self, call: &CallExpr, id: ExprId) {
        let (chunk, callee) = (self.chunk, self.original(call.callee));
        if call.method.is_none() {
            self.calls.insert(chunk.bare(call.callee), id);
        }
        let Some(&first) = call.args.first().filter(|_| call.method.is_none()) else { return };
        let path = match *chunk.kind(callee) {
            ExprKind::Function(function) => {
                for (&value, &parameter) in call.args.iter().zip(&chunk[function].parameters) {
                    self.note(value, Action::IsPassed(Some(parameter)), id);
                }
                return;
            }
            ExprKind::Global(name) => ("", name.as_bytes()),
            ExprKind::Index(library, key) => match chunk.kind(self.original(library)) {
                ExprKind::Global(library) => (*library, chunk.string(key).unwrap_or_default()),
                _ => return,
            },
            _ => return,
        };
        match (path, call.args.len()) {
            (("table", b"sort"), _) | (("table", b"remove"), 2) | (("table", b"insert"), 3) => {
                self.note(first, Action::Shifts, id);
            }
            (("", b"rawset" | b"setmetatable"), _) => self.note(first, Action::SetsAny, id),
            (
                ("", b"ipairs" | b"pairs" | b"next" | b"unpack" | b"type")
                | ("table" | "cjson" | "cmsgpack", _),
                _,
            ) => self.only_looks_at(first),
            _ => {}
        }
    }

    /// `table.remove` for the `remove` of `local remove = table.remove`.
    fn original(&self, mut id: ExprId) -> ExprId {
        while let Some(&value) = self.chunk.variable(id).and_then(|it| self.constants.get(&it)) {
            id = value;
        }
        id
    }

    fn is_number(&self, id: ExprId) -> bool {
        match self.chunk.kind(self.original(id)) {
            ExprKind::Local(variable) => self.counters.contains(variable),
            ExprKind::Number(_)
            | ExprKind::Unary(Unary::Length, _)
            | ExprKind::Binary(Binary::Arithmetic(_), ..) => true,
            _ => false,
        }
    }

    fn only_looks_at(&mut self, id: ExprId) {
        self.is_explained[self.chunk.bare(id).0] = true;
    }

    /// Notes that the expression `at` does this with `holder`, if that is one.
    fn note(&mut self, holder: ExprId, action: Action, at: ExprId) {
        self.only_looks_at(holder);
        let holder = match *self.chunk.kind(holder) {
            ExprKind::Local(variable) => Holder::Local(variable),
            ExprKind::Global("KEYS") => Holder::Global(TableName::Keys),
            ExprKind::Global("ARGV") => Holder::Global(TableName::Argv),
            _ => return,
        };
        // A function that nothing mentions changes nothing, but its names are still replaced.
        if self.is_needed[at.0] || matches!(action, Action::Reads(_) | Action::IsNamed(_)) {
            self.actions.entry(holder).or_default().push((action, self.chunk[at].span));
        }
    }
}
