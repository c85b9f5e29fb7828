//! Blocks, declarations and assignments.

use super::function::Role;
use super::value::Depth;
use super::{Analyser, Kinds, Marks, Origin, Reach, Value};
use crate::parse::ast::{Assigned, Block, ExprId, ExprKind, MAIN, StmtId, StmtKind, VarId};

impl<'a> Analyser<'a> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.depth += 1;
        for &statement in block {
            self.statement(statement);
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
                        ExprKind::Index(table, key) => self.assign_field(target, table, key, value),
                        _ => _ = self.escape(value, target),
                    }
                }
            }
            StmtKind::Call(call) => _ = self.spread(*call),
            StmtKind::Do(block) => {
                let mark = self.env.mark();
                self.block(block);
                let locals =
                    block.iter().flat_map(|&statement| match &self.chunk[statement].kind {
                        StmtKind::Local(variables, _) => variables.as_slice(),
                        _ => &[],
                    });
                self.env.forget(mark, &locals.copied().collect::<Vec<_>>());
            }
            StmtKind::If(arms, otherwise) => self.branch(arms, otherwise),
            StmtKind::Loop(repeated) => self.repeat(id, repeated),
            StmtKind::Return(values) => self.return_values(id, values),
            StmtKind::Break => self.leave_loop(),
        }
    }

    /// After `return main()`, that function's `return` statements stand for this one.
    fn return_values(&mut self, id: StmtId, values: &[ExprId]) {
        let gives_reply = match self.frame.role {
            Role::Script => true,
            Role::Returned => self.here() == Reach::Live && !self.frame.is_contingent,
            Role::Helper => false,
        };
        let known = self.facts.returns.len();
        self.frame.returned = values.first().copied().filter(|_| gives_reply);
        let values = self.list(values);
        if gives_reply && !self.is_dead() && self.facts.returns.len() == known {
            self.facts.returns.push(id);
        }
        self.leave_function(values);
    }

    pub(super) fn declare(&mut self, id: VarId, mut value: Value<'a>) {
        let variable = &self.chunk[id];
        if !matches!(variable.assigned, Assigned::Never) {
            value = self.escape(value, None);
        } else if variable.captured && variable.owner != MAIN {
            // A closure that outlives this call sees the variable as unknown.
            self.escape(value, None);
        }
        value = self.held_by(id, value);
        if !self.is_dead() {
            self.declared[id.0] = self.declared[id.0].join(value);
        }
        self.env.set(id, value);
    }

    fn assign(&mut self, id: VarId, value: Value<'a>) {
        // That this ran at all says something about the server.
        let value = if self.here() == Reach::Guarded { value.marked(Marks::PROBE) } else { value };
        self.declared[id.0].marks |= value.inherited();
        let value = self.held_by(id, value);
        self.env.set(id, value);
    }

    /// A table's contents stay known only in a variable through which it cannot change.
    fn held_by(&mut self, id: VarId, value: Value<'a>) -> Value<'a> {
        let origin = match value.origin {
            Origin::Table(..) | Origin::Reply(..)
                if self.chunk[id].leaks > 0 && value.kinds.contains(Kinds::TABLE) =>
            {
                self.edits_replies |= matches!(value.origin, Origin::Reply(..));
                Origin::Unknown
            }
            Origin::Table(constructor, _) => Origin::Table(constructor, Depth::TopLevel),
            other => other,
        };
        Value { origin, ..value }
    }

    pub(super) fn read_variable(&mut self, id: VarId) -> Value<'a> {
        if matches!(self.chunk[id].assigned, Assigned::ByClosure) {
            return Value::UNKNOWN.marked(self.declared[id.0].inherited());
        }
        let (variable, mut value) =
            (&self.chunk[id], self.presence.vouch(self.env.get(id), Some(id)));
        if value.kinds == Kinds::TABLE {
            value.marks |= self.declared[id.0].marks & Marks::PROBE;
        }
        // Which assignment ran last may depend on the call, and an outer nil is as good as an argument.
        let is_placeholder =
            variable.owner != self.frame.function && value.kinds.only(Kinds::FALSY);
        if self.frame.function != MAIN && (variable.assigned != Assigned::Never || is_placeholder) {
            value.marks |= Marks::PASSED;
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
