//! What the outcome of one test probably shows about a value, and about the key that it was read from.

use crate::analyse::domain::{
    Certain, History, Id, Length, Meaning, Number, Risks, UNPACKABLE, Value,
};
use crate::analyse::state::{Handled, State};
use crate::kinds::Kinds;

/// The value has one of `kinds`.
pub(crate) fn has_kinds(state: &mut State<'_>, value: &Value<'_>, kinds: Kinds) {
    let missing = value.absence.map_or(Kinds::FALSY, |absence| absence.kinds);
    if !kinds.intersects(missing) {
        is_present(state, value);
        // This shows that the key exists only if a missing key would have given nil or `false`. A count, a list
        // or `value or 0` is true either way.
        if value.kinds.intersects(Kinds::FALSY)
            && !value.is_table()
            && value.meaning != Meaning::Size
        {
            exists(state, value.key, true);
        }
    } else if Kinds::FALSY.contains(kinds) {
        exists(state, value.key, false);
    }
}

/// The value equals `other`, or differs from it.
pub(crate) fn compared<'a>(
    state: &mut State<'a>,
    value: &Value<'a>,
    other: &Value<'a>,
    is_equal: bool,
) {
    match other.number.constant() {
        Some(constant) if is_equal => {
            is_present(state, value);
            let exactly = Number::between(constant, constant).risking(Risks::SCALING, None);
            learn(state, value, |number| number.meet(&exactly));
        }
        Some(constant) => learn(state, value, |number| number.other_than(constant)),
        // `None` arrives as the empty string.
        None if other.as_text() == Some(b"")
            && !is_equal
            && value.absence.is_some_and(|it| it.kinds == Kinds::STRING) =>
        {
            is_present(state, value);
        }
        None if is_equal && other.absence.is_none() && !other.is_bare() => {
            has_kinds(state, value, Kinds::TRUTHY);
            if value.has(Risks::FRACTION) && !other.has(Risks::FRACTION) {
                learn(state, value, |number| number.without(Risks::FRACTION));
            }
        }
        None => {}
    }
}

/// `small < large` is true, or `small <= large` if it is not strict.
pub(crate) fn ordered<'a>(
    state: &mut State<'a>,
    small: &Value<'a>,
    large: &Value<'a>,
    is_strict: bool,
) {
    let (low, high) = (small.number.low, large.number.high);
    let step = |number: &Number, bound| if is_strict { number.step(bound) } else { 0.0 };
    // After `n < limit` with an unknown `limit`, assume that `n` is neither infinite nor too large.
    let unbounded = if large.number.constant().is_none() {
        Risks::INFINITE | Risks::UNBOUNDED
    } else {
        Risks::empty()
    };
    learn(state, small, |number| number.at_most(high - step(&number, high)).without(unbounded));
    let is_minimum = small.number.constant().is_none() && !small.has(Risks::NEGATIVE);
    let too_small = if is_minimum { Risks::ZERO | Risks::NEGATIVE } else { Risks::empty() };
    learn(state, large, |number| number.at_least(low + step(&number, low)).without(too_small));
}

/// Narrows what is known of a number, of a length, or of a key's size.
pub(crate) fn learn<'a>(
    state: &mut State<'a>,
    value: &Value<'a>,
    change: impl FnOnce(Number) -> Number,
) {
    if value.is_length() {
        state.contents(value).handled |= Handled::MEASURED;
    }
    if value.number.constant().is_some() {
        return;
    }
    let mut known = *value;
    state.refine(&mut known);
    let learnt = change(known.number);
    if learnt != known.number && value.is_length() {
        state.change(value.id, |note| note.length = Some(Length { count: learnt, ..known.length }));
    } else if learnt != known.number {
        state.change(value.id, |note| note.number = Some(learnt));
    }
    let is_size = value.is_length() || value.meaning == Meaning::Size;
    if (learnt.low > 0.0 && value.number.low <= 0.0)
        || (value.has(Risks::NO_EXPIRY) && learnt.low >= -1.0)
    {
        exists(state, value.key, true);
    } else if (is_size || value.was(History::DEFAULTED)) && learnt.high <= 0.0 {
        exists(state, value.key, false);
    }
    if is_size && learnt.high <= UNPACKABLE {
        state.change(value.key, |note| note.key.certain |= Certain::SHORT);
    }
}

pub(crate) fn exists(state: &mut State<'_>, key: Id, exists: bool) {
    let known = if exists { Certain::EXISTS | Certain::FOUND } else { Certain::WAS_MISSING };
    state.change(key, |note| note.key.certain |= known);
}

fn is_present(state: &mut State<'_>, value: &Value<'_>) {
    if value.absence.is_some() {
        state.change(value.id, |note| note.is_present = true);
    }
}
