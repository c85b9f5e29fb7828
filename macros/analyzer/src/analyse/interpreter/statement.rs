//! Blocks, declarations and assignments.

use super::Interpreter;
use super::call::ResultUse;
use crate::analyse::domain::{Depends, Depth, Domain, Origin, Value, Why};
use crate::analyse::facts::{Habits, Reach};
use crate::analyse::model::{names, tables};
use crate::kinds::Kinds;
use crate::parse::ast::{Assigned, Block, ExprId, ExprKind, StmtId, StmtKind, VarId};

impl<'a> Interpreter<'a> {
    pub(super) fn block(&mut self, block: &'a Block) {
        self.depth += 1;
        for &statement in block {
            self.statement(statement);
        }
        self.depth -= 1;
    }

    fn statement(&mut self, id: StmtId) {
        self.facts.record_statement(id, self.here());
        match &self.chunk[id].kind {
            StmtKind::Local(variables, exprs) => {
                let values = self.list(exprs);
                for (index, &variable) in variables.iter().enumerate() {
                    let from = exprs.get(index).or(exprs.last()).copied().unwrap_or(ExprId(0));
                    let value = self.as_module(variable, from).unwrap_or_else(|| values.get(index));
                    self.declare(variable, value, from);
                }
            }
            StmtKind::Assign(targets, exprs) => {
                let places: Vec<_> = targets.iter().map(|&target| self.place(target)).collect();
                let values = self.list(exprs);
                // Lua stores from right to left.
                for (index, &target) in targets.iter().enumerate().rev() {
                    let from = values.fixed.get(index).map_or(target, |&(_, from)| from);
                    if let Some(place) = &places[index] {
                        self.assign_field(target, place, (values.get(index), from));
                        continue;
                    }
                    let value = self.escape(values.get(index), target);
                    if let ExprKind::Local(variable) = self.chunk[target].kind {
                        self.assign(variable, value);
                    }
                }
            }
            StmtKind::Call(call) => _ = self.spread(*call),
            StmtKind::Do(block) => self.block(block),
            StmtKind::If(arms, otherwise) => self.branch(id, arms, otherwise),
            StmtKind::Loop(repeated) => self.repeat(id, repeated),
            StmtKind::Return(values) => self.return_values(id, values),
            StmtKind::Break => self.break_out(),
        }
    }

    /// After `return main()`, that function's `return` statements stand for this one.
    fn return_values(&mut self, id: StmtId, exprs: &[ExprId]) {
        let gives_reply = match self.frame.result_use {
            ResultUse::EntryPoint => true,
            ResultUse::Returned => self.here() == Reach::Live && !self.frame.is_contingent,
            ResultUse::Helper => false,
        };
        let (known, is_reached) = (self.facts.returns.len(), !self.is_dead());
        self.frame.returned = exprs.first().copied().filter(|_| gives_reply);
        let values = self.list(exprs);
        if gives_reply && !self.is_dead() && self.facts.returns.len() == known {
            self.facts.returns.push(id);
        } else {
            self.facts.delegates_reply |= gives_reply && is_reached;
        }
        self.leave_function(values);
    }

    /// Gives a variable its first value, which the expression `from` made.
    pub(super) fn declare(&mut self, id: VarId, mut value: Value<'a>, from: ExprId) {
        let variable = &self.chunk[id];
        if let Some(loading) = &mut self.loading {
            loading.declare(id, &value);
        }
        if !matches!(variable.assigned, Assigned::Never) {
            value = self.escape(value, from);
        } else if variable.captured && !self.entry.runs_once(variable.owner) {
            // A closure that outlives this call sees the variable as unknown.
            self.escape(value, from);
        }
        value = self.held_by(id, value);
        if value.kinds.intersects(Kinds::SCALAR) && !value.is_table() {
            names::of_name(variable.name).apply(&mut value);
        }
        if variable.captured {
            let earlier = *self.declared.get(id.0);
            self.declared.set(id.0, if self.is_dead() { earlier } else { earlier.join(&value) });
        }
        self.state.variables.set(id.0, value);
    }

    fn assign(&mut self, id: VarId, value: Value<'a>) {
        // After `if redis.acl_check_cmd then has_acl = true end`, a test of the variable is a probe too.
        let value = value.depending(Depends::server_if(self.here() == Reach::Guarded));
        self.add_dependence(id, value.depends);
        let value = self.held_by(id, value);
        self.state.variables.set(id.0, value);
    }

    /// Notes what may decide the variable's value, or its fields, at any time.
    fn add_dependence(&mut self, id: VarId, depends: Depends) {
        if !self.declared.get(id.0).depends.contains(depends) {
            self.declared.set(id.0, self.declared.get(id.0).depending(depends));
        }
    }

    /// A table's contents stay proven only in a variable through which it cannot change.
    fn held_by(&mut self, id: VarId, value: Value<'a>) -> Value<'a> {
        let mut value = if self.outline.leaks[id.0] > 0 { self.shared(value) } else { value };
        if let Origin::Table(_, depth) = &mut value.origin {
            *depth = Depth::TopLevel;
        }
        self.state.identified(value.held())
    }

    pub(super) fn read_variable(&mut self, id: VarId) -> Value<'a> {
        let (variable, mut value) = (&self.chunk.variables[id.0], self.variable(id));
        if matches!(variable.assigned, Assigned::ByClosure) {
            return Value::UNKNOWN.depending(self.declared.get(id.0).depends);
        }
        if value.kinds == Kinds::TABLE {
            value.depends |= self.declared.get(id.0).depends & Depends::SERVER;
        }
        // In a helper, mark two more values as depending on the call: an assigned variable, since the arguments may
        // decide which assignment ran, and an outer nil or `false`, since they may decide whether it is used.
        if !self.entry.runs_once(self.frame.function)
            && (variable.assigned != Assigned::Never
                || (variable.owner != self.frame.function && value.kinds.only(Kinds::FALSY)))
        {
            value.depends |= Depends::CALL;
        }
        self.in_context(value)
    }

    /// Once a helper has branched on its arguments, a caller's value may never get here, so no error may rest on it.
    /// In `add(flag)`, the missing `delay` may never get to `if flag == '1' then return delay * 1000 end`.
    pub(super) fn in_context(&self, mut value: Value<'a>) -> Value<'a> {
        if self.frame.is_contingent && value.depends.contains(Depends::CALL) {
            value.depends |= Depends::UNSURE;
            value.absence = value.absence.filter(|absence| absence.why != Why::NoArgument);
        }
        value
    }

    /// Evaluates an assignment's target. For `table[key]`, it returns the two.
    fn place(&mut self, target: ExprId) -> Option<[Value<'a>; 2]> {
        let mut place = None;
        if let ExprKind::Index(table, key) = self.chunk[target].kind {
            let (table, key) = (self.eval(table), self.eval(key));
            if matches!(table.proven_origin(), Origin::Reply(..)) {
                self.facts.habits |= Habits::EDITS_REPLIES;
            }
            place = Some([self.escape(table, target), self.escape(key, target)]);
        }
        self.facts.record(target, &Value::UNKNOWN, self.here());
        place
    }

    fn assign_field(
        &mut self,
        target: ExprId,
        [table, key]: &[Value<'a>; 2],
        stored: (Value<'a>, ExprId),
    ) {
        let ExprKind::Index(mut root, key_id) = self.chunk[target].kind else { return };
        self.put_in_table(key_id, stored.0, target);
        if let Some(slot) = self.module_slot(table, key) {
            self.define_field(slot, stored.0);
        } else if !self.is_dead() {
            tables::store(&mut self.state, table, key, stored, target);
        }
        while let ExprKind::Index(outer, _) = *self.chunk.kind(root) {
            root = outer;
        }
        if let Some(variable) = self.chunk.variable(root) {
            self.add_dependence(variable, (stored.0.depends | key.depends) & Depends::SERVER);
        }
    }

    /// The variable's value, if it is a module table. `constructor` has just been evaluated.
    fn as_module(&mut self, id: VarId, constructor: ExprId) -> Option<Value<'a>> {
        let slots =
            self.outline.modules.get(&id).filter(|_| !self.is_dead() && self.may_go_further())?;
        let ExprKind::Table(fields) = &self.chunk[constructor].kind else { return None };
        for field in fields {
            if let Some(&slot) = slots.get(self.chunk.string(field.key?)?) {
                self.define_field(slot, *self.facts.latest(field.value));
            }
        }
        let depends = self.facts.latest(constructor).depends;
        Some(Value { origin: Origin::Module(id), depends, ..Value::of(Kinds::TABLE) })
    }

    /// A followed field of a module is set once, and so is like a local that is never assigned.
    fn define_field(&mut self, slot: usize, value: Value<'a>) {
        let value = match value.origin {
            Origin::Entries(_) => Value { origin: Origin::Unknown, ..value },
            Origin::Function(function) => {
                self.functions.progress(function).is_in_module = true;
                value
            }
            _ => self.shared(value),
        };
        let value = self.state.identified(value);
        self.declared.set(slot, value);
        self.state.variables.set(slot, value);
    }
}
