//! Lua's operators.

use crate::analyse::domain::{
    Domain, Grade, History, Id, Inputs, Meaning, Number, Origin, Risks, Sources, Text, Value, Why,
};
use crate::kinds::Kinds;
use crate::parse::ast::{Arithmetic, ExprId, Order};
use crate::server::time::{TimeKind, TimeMeasure};

/// `#table`
pub(crate) fn length<'a>(table: &Value<'a>) -> Value<'a> {
    let &Value { length, id, inputs, key, .. } = table;
    let (origin, grade) = (Origin::LengthOf(id), Grade::Probable);
    Value { origin, grade, number: length.count, length, id, inputs, key, ..Value::NUMBER }
}

pub(crate) fn truth(value: &Value<'_>) -> Option<bool> {
    let (truthy, falsy) =
        (value.kinds.intersects(Kinds::TRUTHY), value.kinds.intersects(Kinds::FALSY));
    (truthy != falsy).then_some(truthy)
}

pub(crate) fn equal(left: &Value<'_>, right: &Value<'_>) -> Option<bool> {
    let shared = left.kinds.intersection(right.kinds);
    let number =
        |side: &Value<'_>| side.number.constant().filter(|_| side.number.grade == Grade::Proven);
    let is_same = match (left.text, right.text) {
        _ if shared.is_empty() => return Some(false),
        _ if left.kinds == right.kinds
            && matches!(shared, Kinds::NIL | Kinds::FALSE | Kinds::TRUE) =>
        {
            return Some(true);
        }
        (Text::Whole(left), Text::Whole(right)) => left == right,
        _ => Some(number(left)?) == Some(number(right)?),
    };
    // A side may also be nil or a boolean, as `flag and 'a'` is. Comparing the constants decides the result only if
    // those cases cannot change it.
    let deciding = if is_same { left.kinds | right.kinds } else { shared };
    Kinds::SCALAR.contains(deciding).then_some(is_same)
}

pub(crate) fn ordered(order: Order, left: &Value<'_>, right: &Value<'_>) -> Option<bool> {
    let (left, right) = (left.as_number()?, right.as_number()?);
    Some(match order {
        Order::Less => left < right,
        Order::AtMost => left <= right,
        Order::Greater => left > right,
        Order::AtLeast => left >= right,
    })
}

pub(crate) fn concatenate<'a>(left: &Value<'a>, right: &Value<'a>) -> Value<'a> {
    let is_foreign =
        |side: &Value<'_>| side.was(History::FOREIGN) && side.kinds.contains(Kinds::STRING);
    let mut joined = Value {
        text: left.text.start().map_or(Text::Unknown, Text::Start),
        id: left.id.combined(b'.', right.id),
        inputs: left.inputs.union(right.inputs),
        ..Value::string(Sources::CONCAT)
    };
    // A time with a constant beside it, as in `'(' .. now`, is still that time.
    if left.as_text().is_some() || right.as_text().is_some() {
        joined.time = left.time.join(&right.time);
    }
    joined.history.set(History::FOREIGN, is_foreign(left) || is_foreign(right));
    joined
}

/// Completes `first and second` or `first or second`. `either` is the join of the two results.
pub(crate) fn choice<'a>(
    is_or: bool,
    [first, second]: [&Value<'a>; 2],
    mut either: Value<'a>,
    at: ExprId,
) -> Value<'a> {
    if is_or
        && first.kinds.contains(Kinds::STRING)
        && (first.kinds - Kinds::FALSY) == Kinds::STRING
        && second.kinds == Kinds::NUMBER
    {
        either.history |= History::TEXT_OR_NUMBER;
    }
    match second.number.constant() {
        // `value or 0` keeps the identity of `value`, so that a test of its range counts for `value` too.
        Some(default) if is_or => {
            (either.id, either.key) = (first.id, first.key);
            either.history.set(History::NUMERAL, second.kinds == Kinds::STRING);
            if let Some(absence) = first.absence {
                either.history |= History::DEFAULTED;
                if default == 0.0 && !matches!(absence.why, Why::NoArgument | Why::Null) {
                    either.number = either.number.risking(Risks::ZERO_MEANT, at);
                }
            }
        }
        // `reply or {}` is used like the reply.
        _ if is_or && first.is_table() => either = either.probably(&first.narrow(Kinds::TRUTHY)),
        _ if either.is_table() || second.kinds.is_empty() => {}
        _ => either.id = first.id.combined(if is_or { b'|' } else { b'&' }, second.id),
    }
    if second.is_bare() && second.made_at.is_some() {
        either.made_at = Some(at);
    }
    either
}

pub(crate) fn negate<'a>(operand: &Value<'a>, at: ExprId) -> Value<'a> {
    let negated = arithmetic(Arithmetic::Multiply, operand, &Value::number(-1.0, at), at);
    Value { number: negated.number.without(Risks::NEGATIVE | Risks::DIFFERENCE), ..negated }
}

pub(crate) fn arithmetic<'a>(
    operator: Arithmetic,
    left: &Value<'a>,
    right: &Value<'a>,
    at: ExprId,
) -> Value<'a> {
    let mut number = match (left.as_number(), right.as_number()) {
        (Some(left), Some(right)) => Number::proven(operator.apply(left, right), at),
        _ => left.number.apply(operator, right.number, at),
    };
    let constant = right.number.constant();
    if operator == Arithmetic::Subtract && may_go_negative(left, right) {
        number = number.risking(Risks::DIFFERENCE, at);
    }
    // Drop the risk of lost digits, since what a script computes with is usually small. Keep it for an identifier,
    // and for `x * -1`.
    let is_negation = operator == Arithmetic::Multiply
        && [constant, left.number.constant()].contains(&Some(-1.0));
    let is_identifier =
        |side: &Value<'_>| side.meaning == Meaning::Identifier && side.has(Risks::WIDE);
    if !is_negation && !is_identifier(left) && !is_identifier(right) {
        number.risks.remove(Risks::WIDE);
    }
    let mut result = Value {
        number,
        time: time_of(operator, left, right),
        id: number.constant().map_or(left.id.combined(operator as u8, right.id), Id::of_number),
        inputs: left.inputs.union(right.inputs),
        ..Value::NUMBER
    };
    if constant.is_some() && matches!(left.origin, Origin::LengthOf(_) | Origin::CounterOf(_)) {
        (result.origin, result.grade) = (left.origin, Grade::Probable);
    }
    if constant.is_some()
        && matches!(left.meaning, Meaning::Identifier | Meaning::Position | Meaning::Constant)
    {
        result.meaning = left.meaning;
    }
    result.meaning = counting(operator, left, right).unwrap_or(result.meaning);
    result
}

/// `offset + limit`, `page * size` and `length - most` count items. `limit - 1` is a position.
fn counting(operator: Arithmetic, left: &Value<'_>, right: &Value<'_>) -> Option<Meaning> {
    let has = |meaning| left.meaning == meaning || right.meaning == meaning;
    let is_constant =
        |side: &Value<'_>| side.meaning != Meaning::Count && side.number.constant().is_some();
    let is_surplus = match right.meaning {
        Meaning::Count => matches!(left.meaning, Meaning::Count | Meaning::Size),
        meaning => meaning == Meaning::Unknown && left.meaning == Meaning::Size,
    };
    match operator {
        Arithmetic::Subtract if matches!(left.meaning, Meaning::Identifier | Meaning::Position) => {
            None
        }
        Arithmetic::Subtract if is_surplus => Some(Meaning::Count),
        Arithmetic::Multiply if is_constant(left) && is_constant(right) => None,
        Arithmetic::Subtract => Some(Meaning::Rank),
        // `most + 1` is no longer a count, whatever name it gets.
        Arithmetic::Add
            if left.meaning == Meaning::Unknown && right.number.constant() == Some(1.0) =>
        {
            Some(Meaning::Rank)
        }
        _ if !has(Meaning::Count) => has(Meaning::Rank).then_some(Meaning::Rank),
        Arithmetic::Add | Arithmetic::Multiply
            if !(is_constant(left) || is_constant(right) || has(Meaning::Rank)) =>
        {
            Some(Meaning::Count)
        }
        // `limit + 0` only converts.
        Arithmetic::Add if [left, right].iter().any(|it| it.number.constant() == Some(0.0)) => {
            Some(Meaning::Count)
        }
        _ => Some(Meaning::Rank),
    }
}

/// Whether there is a reason to expect that `left - right` is below zero.
fn may_go_negative(left: &Value<'_>, right: &Value<'_>) -> bool {
    let varies =
        |side: &Value<'_>| side.inputs != Inputs::NONE && !side.inputs.meets(Inputs::TALLY);
    let are_unrelated = varies(left)
        && varies(right)
        && !left.inputs.meets(right.inputs)
        && !(left.inputs.has_reply() && right.inputs.has_reply());
    // `count - 1` is meant as the last position. With a count of 0 it is -1, the end of the whole list.
    let may_be_zero =
        left.has(Risks::ZERO_MEANT) || (left.has(Risks::ZERO_ALLOWED) && !left.inputs.has_reply());
    are_unrelated || (right.number.constant() > Some(0.0) && may_be_zero)
}

fn time_of(operator: Arithmetic, left: &Value<'_>, right: &Value<'_>) -> TimeMeasure {
    use TimeKind::{Duration, Instant};

    let (left_constant, right_constant) = (left.number.constant(), right.number.constant());
    // Beside a time, a small constant is a duration.
    let kind_of = |side: &Value<'_>| match side.number.constant() {
        Some(small) if small.abs() < 1e9 => Some(Duration),
        _ => side.time.kind(),
    };
    let kind = match (operator, kind_of(left), kind_of(right)) {
        (Arithmetic::Multiply, ..) => {
            let scaled =
                right_constant.map(|it| (left, it)).or(left_constant.map(|it| (right, it)));
            return scaled.map_or(TimeMeasure::UNKNOWN, |(side, factor)| scale(side.time, factor));
        }
        (Arithmetic::Divide, ..) => {
            return right_constant.map_or(TimeMeasure::UNKNOWN, |it| scale(left.time, 1.0 / it));
        }
        (Arithmetic::Power, ..) => return TimeMeasure::UNKNOWN,
        // `micros % 1000` is part of a conversion.
        (Arithmetic::Modulo, ..) if right_constant.is_some() => return TimeMeasure::UNKNOWN,
        _ if !left.time.is_known() && !right.time.is_known() => None,
        (Arithmetic::Add, Some(Instant), _)
        | (Arithmetic::Add, _, Some(Instant))
        | (Arithmetic::Subtract, Some(Instant), Some(Duration)) => Some(Instant),
        (Arithmetic::Modulo, ..)
        | (Arithmetic::Subtract, _, Some(Instant))
        | (_, Some(Duration), Some(Duration)) => Some(Duration),
        _ => None,
    };
    let mut time = TimeMeasure::new(left.time.join(&right.time).unit(), kind);
    time.is_thousandfold = left.time.is_thousandfold;
    time
}

/// A factor such as 1000 or 60 converts to another unit. A small one, as in `2 * window`, keeps the unit.
fn scale(time: TimeMeasure, factor: f64) -> TimeMeasure {
    let is_near = |wanted: &f64| (factor / wanted - 1.0).abs() < 1e-9;
    let is_small = (0.05..=20.0).contains(&factor);
    let unit = time.unit().and_then(|unit| if is_small { Some(unit) } else { unit.times(factor) });
    let keeps_kind = |_: &TimeKind| {
        (factor > 0.0 && !time.is_instant())
            || [1e-9, 1e-6, 1e-3, 1e3, 1e6, 1e9].iter().any(is_near)
    };
    let mut scaled = TimeMeasure::new(unit, time.kind().filter(keeps_kind));
    scaled.is_thousandfold = unit.is_none() && is_near(&1e3);
    scaled
}
