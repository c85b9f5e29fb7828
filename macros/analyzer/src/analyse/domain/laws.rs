//! The laws that every domain keeps, on seeded random facts.

use std::fmt::Debug;

use fastrand::Rng;

use super::*;
use crate::analyse::state::Note;
use crate::contract::TableName;
use crate::parse::ast::ExprId;
use crate::server::effects::KeyTypes;
use crate::server::sandbox;
use crate::server::time::{TimeKind, Unit};

/// More changes than any widening should need: each domain has fewer flags and ends than this.
const MOST_CHANGES: usize = 80;

fn holds<T: Domain + Debug>(random: impl Fn(&mut Rng) -> T) {
    for seed in 0..1000 {
        let rng = &mut Rng::with_seed(seed);
        let (a, b, c) = (random(rng), random(rng), random(rng));
        assert_eq!(a.join(&a), a, "idempotent, seed {seed}");
        assert_eq!(a.join(&b), b.join(&a), "symmetric, seed {seed}");
        assert_eq!(a.join(&b).join(&c), a.join(&b.join(&c)), "associative, seed {seed}");
        let wide = a.widen(&b);
        assert_eq!(wide.join(&a.join(&b)), wide, "a widening covers the join, seed {seed}");
        assert_eq!(wide.widen(&b), wide, "a widening settles, seed {seed}");
    }
    let rng = &mut Rng::with_seed(0);
    let (mut known, mut changes) = (random(rng), 0);
    for _ in 0..1000 {
        let next = known.widen(&random(rng));
        changes += usize::from(std::mem::replace(&mut known, next) != next);
    }
    assert!(changes <= MOST_CHANGES, "{changes}");
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn place(rng: &mut Rng) -> Option<ExprId> {
    rng.bool().then(|| ExprId(rng.usize(..3)))
}

fn kinds(rng: &mut Rng) -> Kinds {
    Kinds::from_bits_truncate(rng.u8(..) & rng.u8(..))
}

fn absence(rng: &mut Rng) -> Option<Absence> {
    let why = pick(rng, &[Why::NoKey, Why::NoItem, Why::NoEntry(TableName::Argv)]);
    place(rng).map(|at| Absence { at, why, kinds: pick(rng, &[Kinds::NIL, Kinds::FALSE]) })
}

fn number(rng: &mut Rng) -> Number {
    let (low, at) = (f64::from(rng.i8(..)) / 2.0, ExprId(rng.usize(..3)));
    match rng.u8(..3) {
        0 => Number::proven(low, at),
        1 => Number::ANY,
        _ => Number::between(low, low + f64::from(rng.u8(..)))
            .risking(Risks::from_bits_truncate(rng.u32(..)), at),
    }
}

fn length(rng: &mut Rng) -> Length {
    Length { count: number(rng), hole: place(rng) }
}

fn time(rng: &mut Rng) -> TimeMeasure {
    let unit = pick(rng, &[None, Some(Unit::Seconds), Some(Unit::Millis)]);
    TimeMeasure::new(unit, pick(rng, &[None, Some(TimeKind::Duration), Some(TimeKind::Instant)]))
}

fn text(rng: &mut Rng) -> Text<'static> {
    pick(rng, &[Text::Unknown, Text::Whole(b"a"), Text::Whole(b"b"), Text::Start(b"a")])
}

fn meaning(rng: &mut Rng) -> Meaning {
    pick(rng, &[Meaning::Constant, Meaning::Score, Meaning::Member, Meaning::Unknown])
}

fn id(rng: &mut Rng) -> Id {
    pick(rng, &[Id::NONE, Id::serial(1), Id::serial(2)])
}

fn origin(rng: &mut Rng) -> Origin {
    let missing = Origin::Missing(sandbox::global(b"redis").unwrap(), ExprId(0));
    let entry = Origin::Entry(TableName::Keys, rng.usize(..2));
    pick(rng, &[Origin::Bare, Origin::Unknown, Origin::Decoded, missing, entry])
}

fn key(rng: &mut Rng) -> KeyState {
    KeyState {
        types: KeyTypes::from_bits_truncate(rng.u8(..)),
        typed_by: place(rng),
        expiry: place(rng),
        early_expiry: place(rng),
        overwrite: place(rng),
        write: place(rng),
        certain: Certain::from_bits_truncate(rng.u16(..)),
    }
}

fn value(rng: &mut Rng) -> Value<'static> {
    let value = Value {
        kinds: Kinds::all(),
        origin: origin(rng),
        grade: pick(rng, &[Grade::Probable, Grade::Proven]),
        absence: absence(rng),
        sources: Sources::from_bits_truncate(rng.u8(..)),
        history: History::from_bits_truncate(rng.u16(..)),
        depends: Depends::from_bits_truncate(rng.u8(..)),
        text: text(rng),
        number: number(rng),
        length: length(rng),
        time: time(rng),
        meaning: meaning(rng),
        id: id(rng),
        inputs: Inputs::entry(TableName::Keys, rng.usize(..3)),
        key: id(rng),
        made_at: place(rng),
    };
    value.narrow(kinds(rng))
}

#[test]
fn each_domain_keeps_the_laws() {
    holds(kinds);
    holds(absence);
    holds(number);
    holds(length);
    holds(time);
    holds(text);
    holds(meaning);
    holds(id);
    holds(origin);
    holds(key);
}

#[test]
fn values_and_notes_keep_them_too() {
    holds(value);
    holds(|rng| Note {
        number: rng.bool().then_some(Number::exactly(f64::from(rng.u8(..4)), ExprId(0))),
        length: rng.bool().then_some(Length::ANY),
        is_present: rng.bool(),
        key: key(rng),
    });
}

#[test]
fn a_range_that_grows_by_one_is_widened_at_once() {
    let wide = Number::between(0.0, 1.0).widen(&Number::between(1.0, 2.0));
    assert_eq!(wide, Number::NATURAL);
}
