//! All that the analysis knows about one Lua value: a fact from each domain.

use super::{
    Absence, Depends, Domain, Grade, History, Id, Inputs, Length, Meaning, Number, Origin, Risks,
    Sources, Text, Why, agreed,
};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::server::time::TimeMeasure;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Value<'a> {
    /// Every kind that it can have. This is always proven.
    pub(crate) kinds: Kinds,
    pub(crate) origin: Origin,
    /// How sure the origin is.
    pub(crate) grade: Grade,
    pub(crate) absence: Option<Absence>,
    pub(crate) sources: Sources,
    pub(crate) history: History,
    pub(crate) depends: Depends,
    pub(crate) text: Text<'a>,
    /// The number that it is, or that it spells.
    pub(crate) number: Number,
    pub(crate) length: Length,
    pub(crate) time: TimeMeasure,
    pub(crate) meaning: Meaning,
    pub(crate) id: Id,
    pub(crate) inputs: Inputs,
    /// For a reply: the identity of the key whose existence or size it shows.
    pub(crate) key: Id,
    /// The constructor, the call or the condition that made it.
    pub(crate) made_at: Option<ExprId>,
}

impl Domain for Value<'_> {
    fn join(&self, other: &Self) -> Self {
        if self.kinds.is_empty() || other.kinds.is_empty() {
            return if self.kinds.is_empty() { *other } else { *self };
        }
        // A nil or a boolean has no text, range or length, and leaves the other side's as they are.
        let details = match (self.is_bare(), other.is_bare()) {
            (true, false) => *other,
            (false, true) => *self,
            _ => Self {
                text: self.text.join(&other.text),
                number: self.number.join(&other.number),
                length: self.length.join(&other.length),
                time: self.time.join(&other.time),
                meaning: self.meaning.join(&other.meaning),
                id: self.id.join(&other.id),
                inputs: self.inputs.join(&other.inputs),
                key: self.key.join(&other.key),
                made_at: agreed(self.made_at, &other.made_at, None),
                ..*self
            },
        };
        Self {
            kinds: self.kinds.join(&other.kinds),
            origin: self.origin.join(&other.origin),
            grade: self.grade.min(other.grade),
            absence: self.absence.join(&other.absence),
            sources: self.sources.join(&other.sources),
            history: self.history.join(&other.history),
            depends: self.depends.join(&other.depends),
            ..details
        }
    }

    fn widen(&self, next: &Self) -> Self {
        let joined = self.join(next);
        if self.is_bare() {
            return joined;
        }
        let (number, length) =
            (self.number.widen(&joined.number), self.length.widen(&joined.length));
        Self { number, length, ..joined }
    }
}

impl<'a> Value<'a> {
    /// The value of what never runs.
    pub(crate) const NONE: Self = Self::of(Kinds::empty());
    pub(crate) const NIL: Self = Self::bare(Kinds::NIL);
    pub(crate) const NUMBER: Self = Self::of(Kinds::NUMBER);
    pub(crate) const UNKNOWN: Self = Self { sources: Sources::ELSEWHERE, ..Self::of(Kinds::all()) };

    pub(crate) const fn of(kinds: Kinds) -> Self {
        Self {
            kinds,
            origin: Origin::Unknown,
            grade: Grade::Proven,
            absence: None,
            sources: Sources::empty(),
            history: History::empty(),
            depends: Depends::empty(),
            text: Text::Unknown,
            number: Number::ANY,
            length: Length::ANY,
            time: TimeMeasure::UNKNOWN,
            meaning: Meaning::Unknown,
            id: Id::NONE,
            inputs: Inputs::NONE,
            key: Id::NONE,
            made_at: None,
        }
    }

    /// A nil or a boolean that the script makes itself.
    pub(crate) const fn bare(kinds: Kinds) -> Self {
        Self { origin: Origin::Bare, history: History::PLACEHOLDER, ..Self::of(kinds) }
    }

    /// `None` is either.
    pub(crate) fn boolean(truth: Option<bool>) -> Self {
        Self::bare(truth.map_or(Kinds::BOOLEAN, |it| if it { Kinds::TRUE } else { Kinds::FALSE }))
    }

    pub(crate) fn number(constant: f64, at: ExprId) -> Self {
        let number = Number::proven(constant, at);
        Self { number, id: Id::of_number(constant), meaning: Meaning::Constant, ..Self::NUMBER }
    }

    pub(crate) fn text(text: &'a [u8]) -> Self {
        Self {
            text: Text::Whole(text),
            number: Number::spelled(text),
            id: Id::of_text(text),
            meaning: Meaning::Constant,
            ..Self::string(Sources::LITERAL)
        }
    }

    pub(crate) const fn string(sources: Sources) -> Self {
        Self { sources, ..Self::of(Kinds::STRING) }
    }

    pub(crate) fn made(mut self, history: History) -> Self {
        self.history = self.history.union(history);
        self
    }

    pub(crate) fn depending(mut self, depends: Depends) -> Self {
        self.depends = self.depends.union(depends);
        self
    }

    pub(crate) fn or_nil(self) -> Self {
        if self.kinds.is_empty() {
            Self::NIL
        } else {
            Self { kinds: self.kinds | Kinds::NIL, ..self }
        }
    }

    pub(crate) fn or_missing(self, why: Why, kinds: Kinds, at: ExprId) -> Self {
        Self { absence: Some(Absence { at, why, kinds }), ..self }
    }

    /// The value once it is in a variable, where the script's own nil or `false` waits for a later value.
    pub(crate) fn held(self) -> Self {
        if self.is_placeholder() && self.absence.is_none() {
            self.or_missing(Why::Placeholder, self.kinds, ExprId(0))
        } else {
            self
        }
    }

    /// The inputs to use for replies about this key. `'a:' .. id` and `'b:' .. id` must not count as one key.
    pub(crate) fn inputs_as_key(&self) -> Inputs {
        let is_built = self.sources == Sources::CONCAT && !self.inputs.has_reply();
        if is_built { Inputs::built_key(self.id) } else { self.inputs }
    }

    pub(crate) fn is_placeholder(&self) -> bool {
        self.kinds.only(Kinds::FALSY) && self.was(History::PLACEHOLDER)
    }

    pub(crate) fn lacks(&self, why: Why) -> bool {
        self.absence.is_some_and(|absence| absence.why == why)
    }

    /// Keeps what is proven of `self`, and takes the other facts from `guess`, as only probable.
    pub(crate) fn probably(self, guess: &Self) -> Self {
        let is_known = self.proven_origin() != Origin::Unknown || self.is_bare();
        let number = Number { grade: Grade::Probable, ..guess.number };
        Self {
            kinds: self.kinds,
            origin: if is_known { self.origin } else { guess.origin.guessed() },
            grade: if is_known { self.grade } else { Grade::Probable },
            sources: self.sources,
            history: self.history | (guess.history - History::PROVEN),
            depends: self.depends,
            text: self.text,
            number: if self.as_number().is_some() { self.number } else { number },
            ..*guess
        }
    }

    /// The value when it has one of `kinds`.
    pub(crate) fn narrow(mut self, kinds: Kinds) -> Self {
        self.absence = self.absence.filter(|absence| absence.kinds.intersects(kinds));
        let kinds = self.kinds.intersection(kinds);
        if kinds == self.kinds {
            self
        } else if kinds.is_empty() {
            Self::NONE
        } else if Kinds::BARE.contains(kinds) {
            let Self { depends, absence, id, inputs, key, .. } = self;
            let history = self.history & History::PLACEHOLDER;
            Self { absence, history, depends, id, inputs, key, ..Self::bare(kinds) }
        } else {
            Self { kinds, ..self }
        }
    }

    /// Whether it can only be nil or a boolean.
    pub(crate) fn is_bare(&self) -> bool {
        Kinds::BARE.contains(self.kinds)
    }

    /// Whether it is a table whose making the analysis saw.
    pub(crate) fn is_table(&self) -> bool {
        match self.origin {
            Origin::Reply(_, shape) => shape.is_array() && self.kinds.contains(Kinds::TABLE),
            origin => matches!(origin, Origin::Table(..) | Origin::Entries(_) | Origin::Decoded),
        }
    }

    /// Whether it is exactly `#t`, which shares the identity of `t`.
    pub(crate) fn is_length(&self) -> bool {
        matches!(self.origin, Origin::LengthOf(table) if table == self.id)
    }

    pub(crate) fn proven_origin(&self) -> Origin {
        match (self.origin, self.grade) {
            (Origin::Bare, _) | (_, Grade::Probable) => Origin::Unknown,
            (origin, Grade::Proven) => origin,
        }
    }

    /// The number that it always is.
    pub(crate) fn as_number(&self) -> Option<f64> {
        let is_proven = self.number.grade == Grade::Proven && self.kinds == Kinds::NUMBER;
        if is_proven { self.number.constant() } else { None }
    }

    /// The count or index that it always is.
    pub(crate) fn as_count(&self) -> Option<usize> {
        self.as_number().and_then(Number::count)
    }

    /// The string that it always is.
    pub(crate) fn as_text(&self) -> Option<&'a [u8]> {
        match self.text {
            Text::Whole(text) if self.kinds == Kinds::STRING => Some(text),
            _ => None,
        }
    }

    pub(crate) fn has(&self, risks: Risks) -> bool {
        self.number.has(risks)
    }

    pub(crate) fn was(&self, history: History) -> bool {
        self.history.intersects(history)
    }

    pub(crate) fn is_builtin(&self, path: &str) -> bool {
        matches!(self.origin, Origin::Builtin(builtin) if builtin.path == path)
    }
}
