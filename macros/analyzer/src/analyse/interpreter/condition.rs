//! `if`, `and` and `or`, and what a condition tells about the values in it.

use super::Interpreter;
use crate::analyse::domain::{
    Absence, Depends, Domain, Grade, History, Id, Inputs, Number, Origin, Risks, Value, Why,
};
use crate::analyse::facts::Reach;
use crate::analyse::model::{guards, operators};
use crate::analyse::state::{Handled, Meeting};
use crate::kinds::Kinds;
use crate::parse::ast::{Arithmetic, Binary, Block, ExprId, ExprKind, Order, StmtId, Unary};

/// The settings of one `narrow`, which works out what a condition shows about its parts.
#[derive(Clone, Copy)]
struct Look {
    /// Whether what it finds is proven. Only then may it narrow the kinds of variables.
    grade: Grade,
    /// How much deeper it may go. Without a limit, each `and` of a long chain would go through all those before it.
    depth: usize,
}

/// How far into an `or` to look for a test that lets nil through.
const LET_THROUGH_DEPTH: usize = 4;
const DIRECT: Look = Look { grade: Grade::Proven, depth: 24 };

impl<'a> Interpreter<'a> {
    pub(super) fn branch(
        &mut self,
        statement: StmtId,
        arms: &'a [(ExprId, Block)],
        otherwise: &'a Block,
    ) {
        let (entry, start, mut end) = (self.reach, self.state.checkpoint(), self.state.split());
        let (began, grown) = (self.state.tested.count, self.state.grown.len());
        let (mut reach, mut all_rejoin, mut probed) = (Reach::Dead, true, false);
        let mut run = |this: &mut Self, block| {
            let is_entered = !this.is_dead();
            this.state.nesting += 1;
            this.block(block);
            this.state.nesting -= 1;
            this.arrive(&mut end, statement);
            reach = reach.max(this.reach);
            all_rejoin &= is_entered != this.is_dead();
        };
        for (condition, block) in arms {
            let value = self.condition(*condition);
            probed |= value.depends.contains(Depends::SERVER);
            self.suppose(*condition, &value, true, |this| run(this, block));
            self.assume(*condition, &value, false);
        }
        run(self, otherwise);
        self.state.undo(start);
        // A test of what else the branch sets, such as a count or a list, may guard a variable that only it assigns.
        let mut beside = if self.state.grown.len() > grown { Inputs::TALLY } else { Inputs::NONE };
        let mut partly_set = self.state.resume(end);
        partly_set.retain(|&slot| {
            let value = self.state.variables.get(slot);
            let is_partly_set = value.lacks(Why::Placeholder) && !value.is_bare();
            beside = if is_partly_set { beside } else { beside.union(value.inputs) };
            is_partly_set
        });
        let is_blamed = !(partly_set.is_empty() || self.lists_all_cases(statement));
        let guards = is_blamed.then(|| self.state.guards_since(began, beside)).flatten();
        self.leave_unassigned(&partly_set, arms.last().map(|arm| arm.0).zip(guards));
        // After `if not redis.acl_check_cmd then return end`, the rest runs only on some servers, and stays guarded.
        // If every branch gets past the `end`, the probe no longer matters.
        self.reach = if probed && all_rejoin && reach != Reach::Dead { entry } else { reach };
    }

    /// Ends this path at the end of `statement`, unless it is dead.
    pub(super) fn arrive(&self, end: &mut Meeting<'a>, statement: StmtId) {
        let (variables, start) = (&self.chunk.variables, self.chunk[statement].span.start);
        if !self.is_dead() {
            self.state
                .arrive(end, |slot| variables.get(slot).is_none_or(|it| it.span.start < start));
        }
    }

    pub(super) fn condition(&mut self, id: ExprId) -> Value<'a> {
        let outer = std::mem::replace(&mut self.frame.in_condition, true);
        let value = self.eval(id);
        self.look_at(id, &value);
        self.frame.in_condition = outer;
        value
    }

    pub(super) fn short_circuit(
        &mut self,
        id: ExprId,
        is_or: bool,
        left: ExprId,
        right: ExprId,
    ) -> Value<'a> {
        let (began, first) = (self.state.tested.count, self.eval(left));
        if !is_or || self.frame.in_condition {
            self.look_at(left, &first);
        }
        let was_contingent = self.frame.is_contingent;
        let second = self.suppose(left, &first, !is_or, |this| {
            let second = this.eval(right);
            if this.frame.in_condition {
                this.look_at(right, &second);
            }
            // `x or error('…')` never has its right side's value.
            if this.is_dead() { Value::NONE } else { second }
        });
        self.frame.is_contingent = was_contingent;
        if second.kinds.is_empty() {
            self.narrow(left, side(is_or), DIRECT);
        }
        let first_alone = first.narrow(side(is_or));
        let mut either = first_alone.join(&second);
        if either.proven_origin() == Origin::Unknown {
            self.escape(first_alone, id);
            self.escape(second, id);
        }
        // `test and value or nil` is like a variable that only one branch assigns.
        if is_or
            && second.is_placeholder()
            && !either.is_bare()
            && either.absence.is_none()
            && matches!(self.chunk.kind(left), ExprKind::Binary(Binary::And, ..))
            && let Some(guards) = self.state.guards_since(began, Inputs::NONE)
        {
            let absence = Absence { at: id, why: Why::Unassigned, kinds: second.kinds };
            either = self.state.doubt(either, absence, guards);
        }
        operators::choice(is_or, [&first, &second], either, id).depending(first.depends)
    }

    /// Notes that the script tests `id`, which has `value`, whatever it then does.
    pub(super) fn look_at(&mut self, id: ExprId, value: &Value<'a>) {
        if !value.is_bare() || value.made_at.is_none() {
            self.state.test(value);
        }
        self.note_flag(id, value);
        if let ExprKind::Index(table, key) = *self.chunk.kind(id)
            && self.facts.latest(key).number.constant().is_some()
            && (self.facts.latest(table).is_table()
                || self.facts.latest(table).was(History::DOCUMENT))
        {
            self.state.contents(self.facts.latest(table)).handled |= Handled::PEEKED;
        }
    }

    /// Runs `then` on the side where the condition has that truth, and comes back.
    pub(super) fn suppose<T>(
        &mut self,
        id: ExprId,
        value: &Value<'a>,
        truth: bool,
        then: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (reach, start) = (self.reach, self.state.checkpoint());
        self.assume(id, value, truth);
        let result = then(self);
        self.state.undo(start);
        self.reach = reach;
        result
    }

    /// Goes on where the condition `id`, which has `value`, has that truth.
    pub(super) fn assume(&mut self, id: ExprId, value: &Value<'a>, truth: bool) {
        if !value.kinds.intersects(side(truth)) {
            self.reach = Reach::Dead;
        } else if !self.is_dead() {
            if value.depends.contains(Depends::SERVER) {
                self.reach = Reach::Guarded;
            }
            // In a function with `...`, any test may be about the arguments. With none passed, `select('#', ...)`
            // has no value to get `Depends::CALL` from.
            let is_passed = value.depends.contains(Depends::CALL)
                || self.chunk[self.frame.function].arg.is_some();
            self.frame.is_contingent |= is_passed && value.kinds.intersects(side(!truth));
            self.narrow(id, side(truth), DIRECT);
        }
    }

    /// Takes in that the expression has one of `kinds`.
    fn narrow(&mut self, id: ExprId, kinds: Kinds, look: Look) {
        let Some(depth) = look.depth.checked_sub(1) else { return };
        let (look, guess) = (Look { depth, ..look }, Look { depth, grade: Grade::Probable });
        let truth = Kinds::TRUTHY.contains(kinds);
        let is_truth_test = kinds == side(truth);
        match *self.chunk.kind(id) {
            ExprKind::Unary(Unary::Not, operand) if is_truth_test => {
                self.narrow(operand, side(!truth), look);
            }
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                if side(operator == Binary::And).contains(kinds) {
                    self.narrow(left, side(truth), look);
                    self.narrow(right, side(truth), look);
                } else if is_truth_test {
                    self.narrow_either(left, right, truth, guess);
                    if truth && look.grade == Grade::Proven {
                        self.let_through(id, depth.min(LET_THROUGH_DEPTH));
                    }
                }
            }
            ExprKind::Binary(operator @ (Binary::Equal | Binary::NotEqual), left, right)
                if is_truth_test =>
            {
                let is_equal = truth == (operator == Binary::Equal);
                self.narrow_compared(left, right, is_equal, look);
                self.narrow_compared(right, left, is_equal, look);
            }
            ExprKind::Binary(Binary::Order(order), left, right) if is_truth_test => {
                let is_rising = truth == matches!(order, Order::Less | Order::AtMost);
                let [small, large] = if is_rising { [left, right] } else { [right, left] }
                    .map(|it| self.facts.latest(it));
                guards::ordered(
                    &mut self.state,
                    small,
                    large,
                    truth == matches!(order, Order::Less | Order::Greater),
                );
            }
            ref kind => {
                if let (&ExprKind::Local(variable), Grade::Proven) = (kind, look.grade)
                    && !kinds.contains(self.variable(variable).kinds)
                {
                    let mut value = self.variable(variable).narrow(kinds);
                    // A script that tests for nil expects one. So after `if not x then log() end`, `x` may be missing.
                    if value.kinds.only(Kinds::FALSY) && value.absence.is_none() {
                        value = value.or_missing(Why::Placeholder, value.kinds, ExprId(0));
                    }
                    self.state.variables.set(variable.0, value);
                }
                let value = self.facts.latest(id);
                if is_truth_test || kinds == !Kinds::NIL {
                    self.state.test_for_nil(value, id);
                }
                match value.made_at {
                    // The variables in that test may have changed since, so this is no proof.
                    Some(test) if value.is_bare() && is_truth_test => {
                        self.narrow(test, kinds, guess);
                    }
                    _ => guards::has_kinds(&mut self.state, value, kinds),
                }
            }
        }
    }

    /// Takes in that at least one of two conditions has that truth.
    fn narrow_either(&mut self, left: ExprId, right: ExprId, truth: bool, guess: Look) {
        let (one, other) = (self.subject(left), self.subject(right));
        if !truth && self.facts.value(right).kinds.only(Kinds::TRUTHY) {
            // `test and a or b` gets to `b` only if the test failed.
            self.narrow(left, Kinds::FALSY, guess);
        } else if one.key == other.key
            && one.id != other.id
            && one.absence.is_some()
            && other.absence.is_some()
        {
            // Past `if a == nil and b == nil then return end`, one field is there, and so is their key.
            guards::exists(&mut self.state, one.key, true);
        } else if !truth && other.id != Id::NONE && self.facts.latest(left).id == other.id {
            // Past `if x and x <= 0 then return end`, `x` is above 0 or is still missing.
            let was_present = self.state.note(other.id).is_present;
            self.narrow(right, Kinds::FALSY, guess);
            self.state.change(other.id, |note| note.is_present = was_present);
        }
    }

    /// The value that a condition starts with, such as the `x` of `not (x == 1)`.
    pub(super) fn subject(&self, mut id: ExprId) -> Value<'a> {
        for _ in 0..3 {
            if let ExprKind::Binary(
                Binary::And | Binary::Or | Binary::Equal | Binary::NotEqual | Binary::Order(_),
                first,
                _,
            )
            | ExprKind::Unary(Unary::Not, first) = *self.chunk.kind(id)
            {
                id = first;
            }
        }
        *self.facts.latest(id)
    }

    fn narrow_compared(&mut self, subject: ExprId, other_id: ExprId, is_equal: bool, look: Look) {
        let other = *self.facts.value(other_id);
        if let ExprKind::Call(call) = self.chunk.kind(subject)
            && let (Some(name), &[operand]) = (other.as_text(), &call.args[..])
            && self.facts.value(call.callee).is_builtin("type")
        {
            let kinds = Kinds::of_type(name);
            let is_impossible = !self.facts.value(operand).kinds.intersects(kinds);
            if is_equal
                && is_impossible
                && self.chunk.variable(operand).is_none()
                && look.grade == Grade::Proven
            {
                // `type(redis.call(…)[1]) == 'table'` cannot be true here, but may be on another server.
                // So the branch is guarded, not dead.
                self.reach = self.reach.min(Reach::Guarded);
            } else if is_equal || kinds != Kinds::USERDATA {
                self.narrow(operand, if is_equal { kinds } else { kinds.complement() }, look);
            }
            return;
        }
        if is_equal && !other.kinds.is_empty() {
            self.narrow(subject, other.kinds, look);
        } else if matches!(other.kinds, Kinds::NIL | Kinds::FALSE | Kinds::TRUE) {
            self.narrow(subject, other.kinds.complement(), look);
        }
        let (value, other) = (self.facts.latest(subject), self.facts.latest(other_id));
        guards::compared(&mut self.state, value, other, is_equal);
        // `x % 1 == 0` shows a whole number, and `i % 2 == 1` an odd one.
        if let ExprKind::Binary(Binary::Arithmetic(Arithmetic::Modulo), dividend, divisor) =
            *self.chunk.kind(subject)
            && let Some(remainder) = other.number.constant().filter(|_| is_equal)
        {
            let is_odd = (self.facts.latest(divisor).number.constant() == Some(2.0))
                .then_some(remainder != 0.0);
            let whole = |number: Number| Number { is_odd, ..number.without(Risks::FRACTION) };
            guards::learn(&mut self.state, self.facts.latest(dividend), whole);
        }
    }
}

fn side(truth: bool) -> Kinds {
    if truth { Kinds::TRUTHY } else { Kinds::FALSY }
}
