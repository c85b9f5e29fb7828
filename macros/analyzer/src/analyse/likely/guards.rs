//! What a condition tells about the values in it.

use super::{Estimate, Id, Number, Risks, Role};
use crate::analyse::Analyser;
use crate::kinds::Kinds;
use crate::parse::ast::{Arithmetic, Binary, ExprId, ExprKind, Order, Unary};

impl Analyser<'_> {
    /// Notes that the script looks at the value of `id`, whatever it then does.
    pub(crate) fn note_look(&mut self, id: ExprId) {
        let value = self.latest(id);
        match value.role {
            Role::Test(_) => {}
            Role::Defaulted => self.likely.tested.note(value.inputs, Id::MADE),
            _ => self.likely.tested.note(value.inputs, value.tested_as()),
        }
        if let ExprKind::Index(table, key) = *self.chunk.kind(id)
            && self.latest(key).number.constant().is_some()
            && let Some(table) = self.latest(table).table
        {
            self.facts[table].is_peeked = true;
        }
    }

    /// Goes on where the condition has that truth.
    pub(crate) fn learn(&mut self, id: ExprId, truth: bool, depth: usize) {
        let Some(depth) = depth.checked_sub(1) else { return };
        match *self.chunk.kind(id) {
            ExprKind::Unary(Unary::Not, operand) => self.learn(operand, !truth, depth),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                if truth == (operator == Binary::And) {
                    self.learn(left, truth, depth);
                    self.learn(right, truth, depth);
                } else if !truth && self.facts.value(right).kinds.only(Kinds::TRUTHY) {
                    // The third part of `test and a or b`.
                    self.learn(left, false, depth);
                } else if self.key_tested_by(left) == self.key_tested_by(right)
                    && self.key_tested_by(left) != Id::NONE
                {
                    // Past `a == nil and b == nil`, one of the two fields is there.
                    self.learn_existence(self.key_tested_by(left), true);
                } else if !truth && self.latest(left).id == self.tested_by(right) {
                    // Past `x and x <= 0`, whatever `x` there is has failed the test.
                    self.learn_of_number(right, false, depth);
                }
            }
            ExprKind::Binary(operator @ (Binary::Equal | Binary::NotEqual), left, right) => {
                let is_equal = truth == (operator == Binary::Equal);
                self.learn_equality(left, right, is_equal);
                self.learn_equality(right, left, is_equal);
            }
            ExprKind::Binary(Binary::Order(order), left, right) => {
                let (small, large) = match (order, truth) {
                    (Order::Less | Order::AtMost, true)
                    | (Order::Greater | Order::AtLeast, false) => (left, right),
                    _ => (right, left),
                };
                let is_strict = truth == matches!(order, Order::Less | Order::Greater);
                self.learn_order(small, large, is_strict);
            }
            _ => match self.latest(id).role {
                Role::Test(condition) => self.learn(condition, truth, depth),
                _ => self.learn_kinds(id, if truth { Kinds::TRUTHY } else { Kinds::FALSY }),
            },
        }
    }

    /// The key that the first value of a condition is about.
    fn key_tested_by(&self, condition: ExprId) -> Id {
        let mut id = condition;
        for _ in 0..3 {
            if let ExprKind::Binary(_, first, _) | ExprKind::Unary(Unary::Not, first) =
                *self.chunk.kind(id)
            {
                id = first;
            }
        }
        let value = self.latest(id);
        if value.gap.is_some() { value.key } else { Id::NONE }
    }

    /// The left side of a comparison.
    fn tested_by(&self, comparison: ExprId) -> Id {
        match *self.chunk.kind(comparison) {
            ExprKind::Binary(_, left, _) => self.latest(left).id,
            _ => Id::NONE,
        }
    }

    fn learn_of_number(&mut self, comparison: ExprId, truth: bool, depth: usize) {
        let subject = self.tested_by(comparison);
        let was_present = self.env.notes.get(subject).is_present;
        self.learn(comparison, truth, depth);
        self.env.notes.change(subject, |note| note.is_present = was_present);
    }

    /// Takes in that the value has one of `kinds`.
    fn learn_kinds(&mut self, id: ExprId, kinds: Kinds) {
        let value = self.latest(id);
        self.learn_presence(&value, |missing| !missing.intersects(kinds));
        if !kinds.intersects(value.gap.map_or(Kinds::FALSY, |gap| gap.kinds)) {
            // A count is true anyway.
            if !matches!(value.role, Role::Length(_) | Role::Defaulted) && value.table.is_none() {
                self.learn_existence(value.key, true);
            }
        } else if Kinds::FALSY.contains(kinds) {
            self.learn_existence(value.key, false);
        }
    }

    /// The value is there, if the test `rules_out` what it would be when missing.
    fn learn_presence(&mut self, value: &Estimate, rules_out: impl Fn(Kinds) -> bool) {
        if value.gap.is_some_and(|gap| rules_out(gap.kinds)) {
            self.env.notes.change(value.id, |note| note.is_present = true);
        }
    }

    fn learn_equality(&mut self, subject: ExprId, other: ExprId, is_equal: bool) {
        let either = |kinds: Kinds| if is_equal { kinds } else { kinds.complement() };
        if let ExprKind::Call(call) = self.chunk.kind(subject)
            && let (Some(name), &[operand]) = (self.chunk.string(other), &call.args[..])
            && self.facts.value(call.callee).is_builtin("type")
        {
            return self.learn_kinds(operand, either(Kinds::of_type(name)));
        }
        let (value, compared) = (self.latest(subject), self.latest(other));
        match (self.chunk.kind(other), compared.number.constant()) {
            (ExprKind::Nil, _) => self.learn_kinds(subject, either(Kinds::NIL)),
            (ExprKind::Bool(false), _) => self.learn_kinds(subject, either(Kinds::FALSE)),
            (ExprKind::String(text), _) if text.is_empty() && !is_equal => {
                self.learn_presence(&value, |missing| missing == Kinds::STRING);
            }
            (_, Some(constant)) if is_equal => {
                self.learn_presence(&value, |_| true);
                self.learn_whole(subject, constant);
                self.learn_number(&value, |number| {
                    number.meet(&Number::between(constant, constant).risking(Risks::SCALING, None))
                });
            }
            (_, Some(constant)) => self.learn_number(&value, |number| other_than(number, constant)),
            _ if is_equal && compared.gap.is_none() => {
                self.learn_kinds(subject, Kinds::TRUTHY);
                if value.has(Risks::FRACTION) && !compared.has(Risks::FRACTION) {
                    self.learn_number(&value, |number| number.without(Risks::FRACTION));
                }
            }
            _ => {}
        }
    }

    /// `x % 1 == 0`, and `i % 2 == 1`.
    fn learn_whole(&mut self, remainder: ExprId, is: f64) {
        if let ExprKind::Binary(Binary::Arithmetic(Arithmetic::Modulo), dividend, divisor) =
            *self.chunk.kind(remainder)
        {
            let is_odd = (self.latest(divisor).number.constant() == Some(2.0)).then_some(is != 0.0);
            let dividend = self.latest(dividend);
            self.learn_number(&dividend, |number| {
                let mut number = number.without(Risks::FRACTION);
                number.is_odd = is_odd;
                number
            });
        }
    }

    fn learn_order(&mut self, small: ExprId, large: ExprId, is_strict: bool) {
        let (small, large) = (self.latest(small), self.latest(large));
        let (low, high) = (small.number.low, large.number.high);
        // A constant bound of a whole number moves on to the next one.
        let step = |of: &Estimate, bound: f64| match (is_strict, of.has(Risks::FRACTION)) {
            (false, _) => 0.0,
            (true, false) if bound.fract() == 0.0 => 1.0,
            (true, _) => f64::MIN_POSITIVE,
        };
        // Whatever the bound is, it is there to keep the number in range.
        let is_limit = large.number.constant().is_none();
        self.learn_number(&small, |number| {
            let number = number.at_most(high - step(&small, high));
            if is_limit { number.without(Risks::INFINITE | Risks::UNBOUNDED) } else { number }
        });
        let is_minimum = small.number.constant().is_none() && !small.has(Risks::NEGATIVE);
        self.learn_number(&large, |number| {
            let number = number.at_least(low + step(&large, low));
            if is_minimum { number.without(Risks::ZERO | Risks::NEGATIVE) } else { number }
        });
    }

    fn learn_number(&mut self, value: &Estimate, change: impl FnOnce(Number) -> Number) {
        if value.number.constant().is_some() {
            return;
        }
        let mut known = *value;
        self.env.notes.apply(&mut known);
        let learnt = change(known.number);
        if learnt != known.number {
            self.env.notes.change(value.id, |note| note.number = Some(learnt));
        }
        if let Role::Length(Some(table)) = value.role {
            self.facts[table].is_measured = true;
        }
        self.learn_size(value, &learnt);
    }
}

#[expect(clippy::float_cmp, reason = "the ends of a range are exact")]
fn other_than(number: Number, constant: f64) -> Number {
    let number = match constant {
        0.0 => number.without(Risks::ZERO),
        // Who rules out -1 knows that the key is there.
        -1.0 => number.without(Risks::NEGATIVE),
        f64::INFINITY => number.without(Risks::INFINITE),
        _ => number,
    };
    let step = if number.has(Risks::FRACTION) { f64::MIN_POSITIVE } else { 1.0 };
    if number.low == constant { number.at_least(constant + step) } else { number }
}
