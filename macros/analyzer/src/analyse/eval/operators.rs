//! Lua's operators, other than `and` and `or`.

use crate::analyse::{Analyser, Constant, Kinds, Numeric, Origin, Sources, Value};
use crate::lex::literal;
use crate::parse::ast::{Arithmetic, Binary, ExprId, ExprKind, Order, Unary};

impl<'a> Analyser<'a> {
    pub(crate) fn unary(&mut self, id: ExprId, operator: Unary, operand_id: ExprId) -> Value<'a> {
        let operand = self.eval(operand_id);
        let value = match (operator, operand.origin) {
            (Unary::Not, _) => {
                self.note_test(operand_id, operand);
                Value::boolean(truth(operand).map(|truth| !truth))
            }
            (Unary::Minus, _) => self.overloadable(
                arithmetic(Arithmetic::Subtract, Value::number(0.0), operand),
                operand,
            ),
            (Unary::Length, Origin::Entries(table)) => self.length(table, id),
            (Unary::Length, _) => Value::of(Kinds::NUMBER),
        };
        value.depending(operand.depends)
    }

    pub(crate) fn binary(
        &mut self,
        id: ExprId,
        operator: Binary,
        left_id: ExprId,
        right_id: ExprId,
    ) -> Value<'a> {
        let (left, right) = (self.eval(left_id), self.eval(right_id));
        let value = match operator {
            Binary::Equal | Binary::NotEqual => {
                self.note_test(left_id, left);
                self.note_test(right_id, right);
                Value::boolean(equal(left, right).map(|equal| equal == (operator == Binary::Equal)))
            }
            Binary::Order(order) => {
                // Ordering a missing value raises, so only a count can be a guard here.
                for (id, value) in [(left_id, left), (right_id, right)] {
                    if value.kinds == Kinds::NUMBER {
                        self.note_test(id, value);
                    }
                }
                Value::boolean(left.as_number().zip(right.as_number()).map(|(left, right)| {
                    match order {
                        Order::Less => left < right,
                        Order::AtMost => left <= right,
                        Order::Greater => left > right,
                        Order::AtLeast => left >= right,
                    }
                }))
            }
            Binary::Arithmetic(operator) => {
                let mut result = arithmetic(operator, left, right);
                if self.comes_out_even(id)
                    || (operator == Arithmetic::Divide && self.comes_out_even(left_id))
                {
                    result.numeric.remove(Numeric::FRACTION);
                }
                self.overloadable(self.overloadable(result, left), right)
            }
            _ => {
                self.escape(left, id);
                self.escape(right, id);
                self.overloadable(self.overloadable(concatenation(left), left), right)
            }
        };
        value.depending(left.depends.union(right.depends))
    }

    /// `#pairs`, which counts whole groups, and `x - x % y`, which rounds.
    pub(crate) fn comes_out_even(&self, id: ExprId) -> bool {
        let is = |wanted, id| match *self.chunk.kind(id) {
            ExprKind::Binary(Binary::Arithmetic(operator), ..) => operator == wanted,
            _ => false,
        };
        match *self.chunk.kind(id) {
            ExprKind::Unary(Unary::Length, _) => true,
            ExprKind::Binary(_, _, right) => {
                is(Arithmetic::Subtract, id) && is(Arithmetic::Modulo, right)
            }
            _ => false,
        }
    }

    /// A metamethod of `operand` could return anything instead of `result`.
    fn overloadable(&self, result: Value<'a>, operand: Value<'a>) -> Value<'a> {
        if self.facts.has_metatables && operand.kinds.contains(Kinds::TABLE) {
            Value::UNKNOWN
        } else {
            result
        }
    }
}

fn truth(value: Value<'_>) -> Option<bool> {
    let (truthy, falsy) =
        (value.kinds.intersects(Kinds::TRUTHY), value.kinds.intersects(Kinds::FALSY));
    (truthy != falsy).then_some(truthy)
}

fn equal(left: Value<'_>, right: Value<'_>) -> Option<bool> {
    let shared = left.kinds.intersection(right.kinds);
    match (left.constant, right.constant) {
        _ if shared.is_empty() => Some(false),
        _ if left.kinds == right.kinds
            && matches!(shared, Kinds::NIL | Kinds::FALSE | Kinds::TRUE) =>
        {
            Some(true)
        }
        (Constant::Number(_), Constant::Number(_)) | (Constant::Text(_), Constant::Text(_)) => {
            if left.constant == right.constant {
                Kinds::SCALAR.contains(left.kinds.union(right.kinds)).then_some(true)
            } else {
                Kinds::SCALAR.contains(shared).then_some(false)
            }
        }
        _ => None,
    }
}

fn arithmetic<'a>(operator: Arithmetic, left: Value<'a>, right: Value<'a>) -> Value<'a> {
    if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
        return Value::number(operator.apply(left, right));
    }
    let fraction = match operator {
        Arithmetic::Divide => Numeric::FRACTION,
        _ => left.numeric.union(right.numeric).intersection(Numeric::FRACTION),
    };
    Value::of(Kinds::NUMBER).made(fraction)
}

fn concatenation(left: Value<'_>) -> Value<'_> {
    let constant = match left.constant {
        Constant::Text(start) | Constant::Prefix(start) => Constant::Prefix(start),
        _ => Constant::Unknown,
    };
    Value { constant, ..Value::of(Kinds::STRING).coming_from(Sources::CONCAT) }
}

/// What Lua's `tonumber` makes of a text: `None` if certainly nothing, `Some(None)` if unsure.
#[expect(clippy::option_option, reason = "no, perhaps, and this number")]
pub(crate) fn to_number(text: &[u8]) -> Option<Option<f64>> {
    let text = String::from_utf8_lossy(text).to_lowercase();
    let digits = text.trim().trim_start_matches(['+', '-']);
    // C's `strtod` also takes infinities, NaNs and hexadecimal fractions, and stops at a NUL.
    let plausible = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        || digits.starts_with("inf")
        || digits.starts_with("nan");
    let exact = literal::number(&text, 0)
        .ok()
        .filter(|&(end, value)| end == text.len() && value.is_finite());
    plausible.then_some(exact.map(|(_, value)| value))
}
