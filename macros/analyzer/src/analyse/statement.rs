//! Blocks, declarations and assignments.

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
                    let value = self.escape(values.get(index), target);
                    if let ExprKind::Local(variable) = self.chunk[target].kind {
                        self.assign(variable, value);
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
            StmtKind::Return(values) => {
                let values = self.list(values);
                if self.frame.function == MAIN {
                    self.facts.returns.push(id);
                }
                self.leave_function(values);
            }
            StmtKind::Break => self.leave_loop(),
        }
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
        self.declared[id.0].marks |= value.probe();
        self.env.set(id, self.held_by(id, value));
    }

    /// A table's contents stay known only in a variable through which it cannot change.
    fn held_by(&self, id: VarId, value: Value<'a>) -> Value<'a> {
        let origin = match value.origin {
            Origin::Table(..) | Origin::Reply(..)
                if self.chunk[id].leaks > 0 && value.kinds.contains(Kinds::TABLE) =>
            {
                Origin::Unknown
            }
            Origin::Table(constructor, _) => Origin::Table(constructor, Depth::TopLevel),
            other => other,
        };
        Value { origin, ..value }
    }

    pub(super) fn read_variable(&mut self, id: VarId) -> Value<'a> {
        if matches!(self.chunk[id].assigned, Assigned::ByClosure) {
            return Value::UNKNOWN.marked(self.declared[id.0].probe());
        }
        self.presence.vouch(self.env.get(id), Some(id))
    }

    fn prepare_target(&mut self, target: ExprId) {
        if let ExprKind::Index(table, key) = self.chunk[target].kind {
            let (table, key) = (self.eval(table), self.eval(key));
            self.escape(table, target);
            self.escape(key, target);
        }
        self.facts.record(target, Value::UNKNOWN, self.here());
    }
}
