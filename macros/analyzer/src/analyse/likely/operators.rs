//! What Lua's operators make of estimates.

use super::{Absence, Estimate, Id, Inputs, Number, Risks, Role};
use crate::analyse::Analyser;
use crate::contract::TableName;
use crate::parse::ast::{Arithmetic, Binary, ExprId, ExprKind, Unary};
use crate::server::time::{TimeKind, TimeMeasure};

/// Tells the identities of different operations apart. Those of [`Arithmetic`] come before.
const CONCAT: u64 = 8;
const CHOICE: u64 = 9;

impl Estimate {
    /// `#self`
    pub(super) fn length(&self) -> Self {
        let role = Role::Length(self.table);
        if self.table.is_none() && !self.has(Risks::EMPTY | Risks::UNBOUNDED) {
            let id = self.id.and(CONCAT, self.id);
            return Self {
                id,
                inputs: self.inputs,
                number: Number::NATURAL,
                role,
                ..Self::UNKNOWN
            };
        }
        Self { role, table: None, gap: None, time: TimeMeasure::UNKNOWN, ..*self }
    }
}

impl Analyser<'_> {
    pub(super) fn estimate_unary(
        &mut self,
        id: ExprId,
        operator: Unary,
        operand: ExprId,
    ) -> Estimate {
        let operand = self.latest(operand);
        match operator {
            Unary::Not => self.outcome(id, operand.inputs),
            Unary::Length => operand.length(),
            Unary::Minus => {
                let negated =
                    self.compute(id, Arithmetic::Multiply, &operand, &Estimate::number(-1.0, id));
                let number = negated.number.without(Risks::NEGATIVE | Risks::DIFFERENCE);
                Estimate { number, ..negated }
            }
        }
    }

    fn outcome(&mut self, id: ExprId, inputs: Inputs) -> Estimate {
        Estimate { role: Role::Test(id), ..self.likely.unknown(inputs) }
    }

    /// Completes `left and right` or `left or right`, whose two sides have been joined.
    pub(super) fn estimate_choice(
        &self,
        id: ExprId,
        left: ExprId,
        right: ExprId,
        either: &mut Estimate,
    ) {
        let (first, second) = (self.latest(left), self.latest(right));
        let is_or = matches!(self.chunk[id].kind, ExprKind::Binary(Binary::Or, ..));
        if is_or && second.number.constant().is_some() && second.table.is_none() {
            // A test of `value or 0` is one of the value's range.
            (either.id, either.key) = (first.id, first.key);
            either.role = if first.gap.is_some() { Role::Defaulted } else { either.role };
        } else if either.table.is_none() {
            either.id = first.id.and(CHOICE + u64::from(is_or), second.id);
        }
        if matches!(second.role, Role::Test(_)) {
            either.role = Role::Test(id);
        } else if is_or
            && first.gap.is_some_and(|gap| gap.why != Absence::Parameter)
            && second.number.constant() == Some(0.0)
        {
            either.number = either.number.risking(Risks::ZERO_MEANT, id);
        } else if is_or && first.table.is_some() {
            // `reply or {}`
            (either.id, either.table) = (first.id, first.table);
        }
    }

    pub(super) fn estimate_binary(
        &mut self,
        id: ExprId,
        operator: Binary,
        left_id: ExprId,
        right_id: ExprId,
    ) -> Estimate {
        let (left, right) = (self.latest(left_id), self.latest(right_id));
        let inputs = left.inputs.and(right.inputs);
        match operator {
            Binary::Arithmetic(operator) => {
                let mut result = self.compute(id, operator, &left, &right);
                if self.is_whole(id, operator, left_id, right_id) {
                    result.number.risks.remove(Risks::FRACTION);
                }
                // `window - now % window`
                if let (
                    Arithmetic::Subtract,
                    &ExprKind::Binary(Binary::Arithmetic(Arithmetic::Modulo), _, modulus),
                ) = (operator, self.chunk.kind(right_id))
                    && self.latest(modulus).id == left.id
                {
                    result.number = result.number.at_least(1.0);
                }
                result
            }
            Binary::Concat => {
                // A time with a constant around it, as in `'(' .. now`, is still that time.
                let is_constant = |side: &Estimate| side.inputs == Inputs::NONE;
                let time = match (is_constant(&left), is_constant(&right)) {
                    (true, false) if self.chunk.string(left_id).is_some() => right.time,
                    (false, true) if self.chunk.string(right_id).is_some() => left.time,
                    _ => TimeMeasure::UNKNOWN,
                };
                Estimate { id: left.id.and(CONCAT, right.id), inputs, time, ..Estimate::UNKNOWN }
            }
            Binary::Order(_) => {
                self.likely.tested.note_comparison(inputs);
                self.note_look(left_id);
                self.note_look(right_id);
                self.outcome(id, inputs)
            }
            _ => {
                // One argument often says which others there are.
                let names_a_mode = |entry: &Estimate, other| {
                    entry.gap.is_none()
                        && !entry.inputs.has_reply()
                        && entry.inputs != Inputs::NONE
                        && self.chunk.string(other).is_some()
                };
                if names_a_mode(&left, right_id) || names_a_mode(&right, left_id) {
                    let [keys, argv] = TableName::BOTH.map(Inputs::length);
                    let mode = self.likely.new_id();
                    self.likely.tested.note(keys.and(argv), mode);
                }
                self.outcome(id, inputs)
            }
        }
    }

    /// `x - x % y`, its quotient, a share of a length or a counter, and `x * 1000 / 10`.
    fn is_whole(&self, id: ExprId, operator: Arithmetic, left: ExprId, right: ExprId) -> bool {
        if operator != Arithmetic::Divide {
            return operator == Arithmetic::Subtract && self.comes_out_even(id);
        }
        let (dividend, divisor) = (self.latest(left), self.latest(right).number.constant());
        let is_multiple = |factor| {
            let both = self.latest(factor).number.constant().zip(divisor);
            both.is_some_and(|(factor, divisor)| factor % divisor == 0.0)
        };
        let is_even = match *self.chunk.kind(left) {
            ExprKind::Binary(Binary::Arithmetic(Arithmetic::Multiply), a, b) => {
                is_multiple(a) || is_multiple(b)
            }
            _ => self.comes_out_even(left),
        };
        let counts_groups = matches!(dividend.role, Role::Length(_) | Role::Counter(_))
            && (dividend.key == Id::NONE || dividend.role != Role::Length(None));
        !dividend.has(Risks::FRACTION) && (is_even || counts_groups || divisor == Some(1.0))
    }

    pub(super) fn compute(
        &mut self,
        at: ExprId,
        operator: Arithmetic,
        left: &Estimate,
        right: &Estimate,
    ) -> Estimate {
        let mut number = left.number.apply(operator, right.number, at);
        let (factor, is_subtraction) = (right.number.constant(), operator == Arithmetic::Subtract);
        let varies =
            |side: &Estimate| side.inputs != Inputs::NONE && !side.inputs.meets(Inputs::TALLY);
        let are_unrelated = varies(left)
            && varies(right)
            && !left.inputs.meets(right.inputs)
            && !(left.inputs.has_reply() && right.inputs.has_reply());
        // `count - 1` is the last position, and with a count of 0 that is the end of the list.
        let may_be_zero = left.has(Risks::ZERO_MEANT)
            || (left.has(Risks::ZERO_ALLOWED) && !left.inputs.has_reply());
        if is_subtraction && (are_unrelated || (factor > Some(0.0) && may_be_zero)) {
            number = number.risking(Risks::DIFFERENCE, at);
        }
        // Sums of counts stay small. What must keep its digits is an identifier, or a number passed on as it is.
        let is_negation = operator == Arithmetic::Multiply
            && (factor == Some(-1.0) || left.number.constant() == Some(-1.0));
        let identifier = [left, right].into_iter().find(|side| side.role == Role::Identifier);
        if !is_negation && !identifier.is_some_and(|side| side.has(Risks::WIDE)) {
            number.risks.remove(Risks::WIDE);
        }
        let time = time_of(operator, left, right);
        let is_thousandfold = operator == Arithmetic::Multiply
            && (factor == Some(1000.0) || left.number.constant() == Some(1000.0));
        let role = match left.role {
            _ if is_thousandfold && time.unit.is_none() => Role::Thousandfold,
            Role::Length(_) | Role::Counter(_) | Role::Identifier if factor.is_some() => left.role,
            Role::Thousandfold if is_subtraction || operator == Arithmetic::Add => left.role,
            _ => Role::Unknown,
        };
        let id = match number.constant() {
            Some(constant) => Estimate::number(constant, at).id,
            None => left.id.and(operator as u64 + 1, right.id),
        };
        let id = if id == Id::NONE { self.likely.new_id() } else { id };
        Estimate {
            id,
            inputs: left.inputs.and(right.inputs),
            number,
            time,
            role,
            ..Estimate::UNKNOWN
        }
    }
}

fn time_of(operator: Arithmetic, left: &Estimate, right: &Estimate) -> TimeMeasure {
    use TimeKind::{Duration, Instant};

    if !left.time.is_known() && !right.time.is_known() {
        return TimeMeasure::UNKNOWN;
    }
    let (left_constant, right_constant) = (left.number.constant(), right.number.constant());
    let kind_of = |side: &Estimate| match side.number.constant() {
        Some(small) if small.abs() < 1e9 => Some(Duration),
        _ => side.time.kind,
    };
    let kind = match (operator, kind_of(left), kind_of(right)) {
        (Arithmetic::Multiply, ..) => {
            let scaled =
                right_constant.map(|it| (left, it)).or(left_constant.map(|it| (right, it)));
            return scaled.map_or(TimeMeasure::UNKNOWN, |(time, factor)| scale(time.time, factor));
        }
        (Arithmetic::Divide, ..) => {
            return right_constant
                .map_or(TimeMeasure::UNKNOWN, |divisor| scale(left.time, 1.0 / divisor));
        }
        (Arithmetic::Power, ..) => return TimeMeasure::UNKNOWN,
        // `micros % 1000` is part of a conversion.
        (Arithmetic::Modulo, ..) if right_constant.is_some() => return TimeMeasure::UNKNOWN,
        (Arithmetic::Add, Some(Instant), _)
        | (Arithmetic::Add, _, Some(Instant))
        | (Arithmetic::Subtract, Some(Instant), Some(Duration)) => Some(Instant),
        (Arithmetic::Modulo, ..)
        | (Arithmetic::Subtract, _, Some(Instant))
        | (_, Some(Duration), Some(Duration)) => Some(Duration),
        _ => None,
    };
    TimeMeasure { unit: left.time.join(right.time).unit, kind }
}

/// A factor that leads to another unit converts. A small one, as in `2 * window`, keeps the unit.
fn scale(time: TimeMeasure, factor: f64) -> TimeMeasure {
    let is_small = (0.05..=20.0).contains(&factor);
    let unit = time.unit.and_then(|unit| if is_small { Some(unit) } else { unit.times(factor) });
    let converts =
        [1e-9, 1e-6, 1e-3, 1e3, 1e6, 1e9].iter().any(|it| (factor / it - 1.0).abs() < 1e-9);
    let keeps_kind = converts || (factor > 0.0 && !time.is_instant());
    TimeMeasure { unit, kind: time.kind.filter(|_| keeps_kind) }
}
