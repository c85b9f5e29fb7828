//! What each word of a command must be. `operands.txt` describes its own format.

use super::time::{TimeKind, TimeMeasure, Unit};

/// What one place of a command takes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub(crate) takes: Takes,
    pub(crate) traits: Traits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Takes {
    Key,
    /// A member of a set, or a field of a hash.
    Member,
    /// Any value.
    Text,
    /// An ID, or a name that must exist.
    Other,
    Integer,
    /// An integer to add.
    Amount,
    /// A position in a list, a sorted set or a string.
    Rank,
    Cursor,
    Time(Unit, TimeKind),
    Float,
    Score,
    /// A score, perhaps after `(`.
    Bound,
    /// `-`, `+`, or a member after `(` or `[`.
    Lex,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(crate) struct Traits: u8 {
        /// A negative number is refused.
        const UNSIGNED = 1;
        /// Zero is refused.
        const NONZERO = 1 << 1;
        /// It sets when the key expires.
        const EXPIRY = 1 << 2;
        /// It sets when a hash's fields expire.
        const FIELD_EXPIRY = 1 << 3;
        /// Every server refuses a wrong word whatever the key holds, so a finding is a proof.
        const ALWAYS = 1 << 4;
    }
}

/// Where an operand stands. Offsets count from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum OperandPlace {
    Position(usize),
    AfterOption(&'static str, usize),
    /// Within a group that repeats to the end.
    Repeated(usize),
}

impl Takes {
    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Integer | Self::Amount | Self::Rank | Self::Cursor | Self::Time(..))
    }

    pub(crate) fn is_number(self) -> bool {
        self.is_integer() || matches!(self, Self::Float | Self::Score | Self::Bound)
    }

    pub(crate) fn time(self) -> TimeMeasure {
        match self {
            Self::Time(unit, kind) => TimeMeasure::new(unit, kind),
            _ => TimeMeasure::UNKNOWN,
        }
    }

    pub(crate) fn describe(self) -> String {
        let words = match self {
            Self::Time(unit, TimeKind::Duration) => return format!("a whole number of {unit}"),
            Self::Time(unit, TimeKind::Instant) => return format!("a Unix time in whole {unit}"),
            Self::Key => "a key",
            Self::Member => "a member",
            Self::Text | Self::Other => "a value",
            Self::Integer | Self::Amount => "an integer",
            Self::Rank => "a position",
            Self::Cursor => "a cursor",
            Self::Float => "a number",
            Self::Score | Self::Bound => "a score",
            Self::Lex => "`-`, `+`, or a member after `[` or `(`",
        };
        words.to_owned()
    }
}

/// Reads `<place>=<kind>[,<trait>]...`.
pub(super) fn parse(word: &'static str) -> Option<(OperandPlace, Operand)> {
    let (place, description) = word.split_once('=')?;
    let place = match place.split_once('.') {
        None => OperandPlace::Position(place.parse().ok()?),
        Some(("each", offset)) => OperandPlace::Repeated(offset.parse().ok()?),
        Some((option, offset)) => OperandPlace::AfterOption(option, offset.parse().ok()?),
    };
    let mut words = description.split(',');
    let takes = match words.next()? {
        "key" => Takes::Key,
        "member" => Takes::Member,
        "text" => Takes::Text,
        "other" => Takes::Other,
        "integer" => Takes::Integer,
        "amount" => Takes::Amount,
        "rank" => Takes::Rank,
        "cursor" => Takes::Cursor,
        "seconds" => Takes::Time(Unit::Seconds, TimeKind::Duration),
        "millis" => Takes::Time(Unit::Millis, TimeKind::Duration),
        "at-seconds" => Takes::Time(Unit::Seconds, TimeKind::Instant),
        "at-millis" => Takes::Time(Unit::Millis, TimeKind::Instant),
        "float" => Takes::Float,
        "score" => Takes::Score,
        "bound" => Takes::Bound,
        "lex" => Takes::Lex,
        _ => return None,
    };
    let traits = words.map(|name| Traits::from_name(&name.to_ascii_uppercase()));
    Some((place, Operand { takes, traits: traits.collect::<Option<_>>()? }))
}
