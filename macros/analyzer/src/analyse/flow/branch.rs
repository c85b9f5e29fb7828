//! `if`, `and` and `or`, and what a condition tells about the variables in it.

use super::env::{Checkpoint, Exit};
use crate::analyse::{Analyser, Depends, Kinds, Numeric, Origin, Reach, Value};
use crate::parse::ast::{Binary, Block, ExprId, ExprKind, StmtId, Unary, VarId};

/// How far into a condition guards are looked for. Each `and` of a chain looks again.
const GUARD_DEPTH: usize = 24;

impl<'a> Analyser<'a> {
    pub(crate) fn branch(
        &mut self,
        statement: StmtId,
        arms: &'a [(ExprId, Block)],
        otherwise: &'a Block,
    ) {
        let (entry, start) = (self.reach, self.env.checkpoint());
        let (mut exits, mut entered, mut probed) = (Vec::new(), 0, false);
        let mut run = |this: &mut Self, block| {
            entered += usize::from(!this.is_dead());
            this.likely.nesting += 1;
            this.block(block);
            this.likely.nesting -= 1;
            exits.extend(this.exit(statement, start, exits.len()));
        };
        for (condition, block) in arms {
            let value = self.condition(*condition);
            probed |= value.depends.contains(Depends::SERVER);
            self.suppose(*condition, value, true, |this| run(this, block));
            self.assume(*condition, value, false);
        }
        run(self, otherwise);

        // A probe guards what follows only if one of its answers never gets there.
        let rejoined = probed && exits.len() == entered && entered > 0;
        self.env.undo(start);
        self.reach = if rejoined {
            entry
        } else {
            exits.iter().map(|exit| exit.reach).max().unwrap_or(Reach::Dead)
        };
        self.env.merge(exits, None);
    }

    /// The end of this path through `statement`, unless it is dead.
    pub(crate) fn exit(
        &self,
        statement: StmtId,
        since: Checkpoint,
        earlier: usize,
    ) -> Option<Exit<'a>> {
        let is_outer =
            |&variable: &VarId| self.chunk[variable].span.start < self.chunk[statement].span.start;
        (!self.is_dead()).then(|| self.env.exit(since, self.reach, earlier, is_outer))
    }

    pub(crate) fn condition(&mut self, id: ExprId) -> Value<'a> {
        let outer = std::mem::replace(&mut self.frame.in_condition, true);
        let value = self.eval(id);
        self.note_test(id, value);
        self.frame.in_condition = outer;
        value
    }

    /// Runs `then` on the side where the condition has that truth, and comes back.
    pub(crate) fn suppose<T>(
        &mut self,
        id: ExprId,
        value: Value<'a>,
        truth: bool,
        then: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (reach, start) = (self.reach, self.env.checkpoint());
        self.assume(id, value, truth);
        let result = then(self);
        self.env.undo(start);
        self.reach = reach;
        result
    }

    /// Goes on where the condition `id`, which has `value`, has that truth.
    pub(crate) fn assume(&mut self, id: ExprId, value: Value<'a>, truth: bool) {
        if !value.kinds.intersects(side(truth)) {
            self.reach = Reach::Dead;
        } else if !self.is_dead() {
            if value.depends.contains(Depends::SERVER) {
                self.reach = Reach::Guarded;
            }
            // An empty `...` has no value to say so.
            let is_passed = value.depends.contains(Depends::CALL)
                || self.chunk[self.frame.function].arg.is_some();
            self.frame.is_contingent |= is_passed && value.kinds.intersects(side(!truth));
            self.narrow(id, side(truth), GUARD_DEPTH);
            self.learn(id, truth, GUARD_DEPTH);
        }
    }

    /// Takes in that the expression has one of `kinds`.
    fn narrow(&mut self, id: ExprId, kinds: Kinds, depth: usize) {
        let (is_true, is_false) = (Kinds::TRUTHY.contains(kinds), Kinds::FALSY.contains(kinds));
        let Some(depth) = depth.checked_sub(1) else { return };
        match *self.chunk.kind(id) {
            ExprKind::Local(variable) => {
                let before = self.env.get(variable);
                if !kinds.contains(before.kinds) {
                    self.env.set(variable, before.narrow(kinds));
                }
            }
            ExprKind::Unary(Unary::Not, operand) if kinds == side(is_true) => {
                self.narrow(operand, side(!is_true), depth);
            }
            ExprKind::Binary(operator, left, right) => match operator {
                Binary::And if is_true => self.narrow_both(left, right, Kinds::TRUTHY, depth),
                Binary::Or if is_false => self.narrow_both(left, right, Kinds::FALSY, depth),
                Binary::Equal | Binary::NotEqual if kinds == side(is_true) => {
                    let equal = is_true == (operator == Binary::Equal);
                    self.narrow_compared(left, right, equal, depth);
                    self.narrow_compared(right, left, equal, depth);
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn narrow_both(&mut self, left: ExprId, right: ExprId, kinds: Kinds, depth: usize) {
        self.narrow(left, kinds, depth);
        self.narrow(right, kinds, depth);
    }

    fn narrow_compared(&mut self, subject: ExprId, other: ExprId, equal: bool, depth: usize) {
        let other = self.facts.value(other);
        if let ExprKind::Call(call) = self.chunk.kind(subject)
            && let (Some(name), [operand]) = (other.as_text(), &call.args[..])
            && self.facts.value(call.callee).is_builtin("type")
        {
            let kinds = Kinds::of_type(name);
            if equal
                && !self.facts.value(*operand).kinds.intersects(kinds)
                && self.chunk.variable(*operand).is_none()
            {
                self.reach = self.reach.min(Reach::Guarded);
            } else if equal || kinds != Kinds::USERDATA {
                self.narrow(*operand, if equal { kinds } else { kinds.complement() }, depth);
            }
        } else if equal && !other.kinds.is_empty() {
            self.narrow(subject, other.kinds, depth);
        } else if matches!(other.kinds, Kinds::NIL | Kinds::FALSE | Kinds::TRUE) {
            self.narrow(subject, other.kinds.complement(), depth);
        }
    }

    pub(crate) fn short_circuit(
        &mut self,
        id: ExprId,
        operator: Binary,
        left: ExprId,
        right: ExprId,
    ) -> Value<'a> {
        let goes_on = operator == Binary::And;
        let first = self.eval(left);
        if goes_on || self.frame.in_condition {
            self.note_test(left, first);
        }
        let was_contingent = self.frame.is_contingent;
        let second = self.suppose(left, first, goes_on, |this| {
            let second = this.eval(right);
            if this.frame.in_condition {
                this.note_test(right, second);
            }
            // `x or error('…')` never has its right side's value.
            if this.is_dead() { Value::NONE } else { second }
        });
        self.frame.is_contingent = was_contingent;
        let first_alone = first.narrow(side(!goes_on));
        if second.kinds.is_empty() {
            self.narrow(left, side(!goes_on), GUARD_DEPTH);
            self.learn(left, !goes_on, GUARD_DEPTH);
        }
        let either = first_alone.join(second);
        if either.origin == Origin::Unknown {
            self.escape(first_alone, id);
            self.escape(second, id);
        }
        let is_defaulted = first_alone.kinds == Kinds::STRING && second.kinds == Kinds::NUMBER;
        let either = either.depending(first.depends);
        if is_defaulted { either.made(Numeric::DEFAULTED) } else { either }
    }
}

fn side(truth: bool) -> Kinds {
    if truth { Kinds::TRUTHY } else { Kinds::FALSY }
}
