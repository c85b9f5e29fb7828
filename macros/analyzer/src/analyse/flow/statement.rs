//! Blocks, declarations and assignments.

use super::function::ResultUse;
use crate::analyse::value::Depth;
use crate::analyse::{Analyser, Depends, Kinds, Origin, Reach, Value};
use crate::parse::ast::{Assigned, Block, ExprId, ExprKind, StmtId, StmtKind, VarId};

/// How many changes a block may list before it keeps just one for each variable. Every `break` reads the list.
const TRAIL_SLACK: usize = 32;

impl<'a> Analyser<'a> {
    pub(crate) fn block(&mut self, block: &'a Block) {
        self.depth += 1;
        let (start, mut limit) = (self.env.checkpoint(), TRAIL_SLACK);
        for &statement in block {
            self.statement(statement);
            if self.env.changes_since(start) > limit {
                self.env.compact(start);
                limit = TRAIL_SLACK + 2 * self.env.changes_since(start);
            }
        }
        self.depth -= 1;
    }

    fn statement(&mut self, id: StmtId) {
        let here = self.here();
        if !matches!(self.facts.statement_reach[id.0], Reach::Live) && !self.is_dead() {
            self.facts.statement_reach[id.0] = here;
        }
        match &self.chunk[id].kind {
            StmtKind::Local(variables, values) => {
                let values = self.list(values);
                for (index, &variable) in variables.iter().enumerate() {
                    self.declare(variable, values.get(index));
                }
            }
            StmtKind::Assign(targets, values) => {
                for &target in targets {
                    self.prepare_target(target);
                }
                let values = self.list(values);
                // Lua stores from right to left.
                for (index, &target) in targets.iter().enumerate().rev() {
                    let value = values.get(index);
                    match self.chunk[target].kind {
                        ExprKind::Local(variable) => {
                            let value = self.escape(value, target);
                            self.assign(variable, value);
                        }
                        ExprKind::Index(table, key) => {
                            let from = values.fixed.get(index).map_or(target, |&(_, from)| from);
                            self.assign_field(target, table, key, (value, from));
                        }
                        _ => _ = self.escape(value, target),
                    }
                }
            }
            StmtKind::Call(call) => _ = self.spread(*call),
            StmtKind::Do(block) => {
                let start = self.env.checkpoint();
                self.block(block);
                let locals =
                    block.iter().flat_map(|&statement| match &self.chunk[statement].kind {
                        StmtKind::Local(variables, _) => variables.as_slice(),
                        _ => &[],
                    });
                self.env.forget(start, &locals.copied().collect::<Vec<_>>());
            }
            StmtKind::If(arms, otherwise) => self.branch(id, arms, otherwise),
            StmtKind::Loop(repeated) => self.repeat(id, repeated),
            StmtKind::Return(values) => self.return_values(id, values),
            StmtKind::Break => self.leave_loop(),
        }
    }

    /// After `return main()`, that function's `return` statements stand for this one.
    fn return_values(&mut self, id: StmtId, values: &[ExprId]) {
        let gives_reply = match self.frame.role {
            ResultUse::EntryPoint => true,
            ResultUse::Returned => self.here() == Reach::Live && !self.frame.is_contingent,
            ResultUse::Helper => false,
        };
        let known = self.facts.returns.len();
        self.frame.returned = values.first().copied().filter(|_| gives_reply);
        let values = self.list(values);
        if gives_reply && !self.is_dead() && self.facts.returns.len() == known {
            self.facts.returns.push(id);
        } else if gives_reply {
            self.facts.delegating_returns.push(id);
        }
        self.leave_function(values);
    }

    pub(crate) fn declare(&mut self, id: VarId, mut value: Value<'a>) {
        let variable = &self.chunk[id];
        self.note_declaration(id, value);
        if !matches!(variable.assigned, Assigned::Never) {
            value = self.escape(value, None);
        } else if variable.captured && !self.entry.runs_once(variable.owner) {
            // A closure that outlives this call sees the variable as unknown.
            self.escape(value, None);
        }
        value = self.held_by(id, value);
        self.name_value(id, &mut value);
        if !self.is_dead() {
            self.declared[id.0] = self.declared[id.0].join(value);
        }
        self.env.set(id, value);
    }

    fn assign(&mut self, id: VarId, value: Value<'a>) {
        // That this ran at all says something about the server.
        let value =
            if self.here() == Reach::Guarded { value.depending(Depends::SERVER) } else { value };
        self.declared[id.0].depends |= value.depends;
        let mut value = self.held_by(id, value);
        self.identify(&mut value);
        self.env.set(id, value);
    }

    /// A table's contents stay known only in a variable through which it cannot change.
    fn held_by(&mut self, id: VarId, value: Value<'a>) -> Value<'a> {
        let origin = match value.origin {
            Origin::Table(..) | Origin::Reply(..)
                if self.leaks.count(id) > 0 && value.kinds.contains(Kinds::TABLE) =>
            {
                self.edits_replies |= matches!(value.origin, Origin::Reply(..));
                Origin::Unknown
            }
            Origin::Table(constructor, _) => Origin::Table(constructor, Depth::TopLevel),
            other => other,
        };
        Value { origin, ..value }
    }

    pub(crate) fn read_variable(&mut self, id: VarId) -> Value<'a> {
        if matches!(self.chunk[id].assigned, Assigned::ByClosure) {
            return Value::UNKNOWN.depending(self.declared[id.0].depends);
        }
        let (variable, mut value) =
            (&self.chunk[id], self.presence.trusted(self.env.get(id), Some(id)));
        if value.kinds == Kinds::TABLE {
            value.depends |= self.declared[id.0].depends & Depends::SERVER;
        }
        // Which assignment ran last may depend on the call, and an outer nil is as good as an argument.
        let is_placeholder =
            variable.owner != self.frame.function && value.kinds.only(Kinds::FALSY);
        if !self.entry.runs_once(self.frame.function)
            && (variable.assigned != Assigned::Never || is_placeholder)
        {
            value.depends |= Depends::CALL;
        }
        self.in_context(value)
    }

    fn prepare_target(&mut self, target: ExprId) {
        if let ExprKind::Index(table, key) = self.chunk[target].kind {
            let (table, key) = (self.eval(table), self.eval(key));
            self.edits_replies |= matches!(table.origin, Origin::Reply(..));
            self.escape(table, target);
            self.escape(key, target);
        }
        self.facts.record(target, Value::UNKNOWN, self.here());
    }
}
