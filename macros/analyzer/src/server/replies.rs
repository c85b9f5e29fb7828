//! What commands return to a script. `replies.txt` describes its own format.

use super::time::{TimeKind, TimeMeasure, Unit};
use crate::kinds::Kinds;

/// One row of the table.
#[derive(Debug)]
pub(crate) struct Reply {
    /// The row is only for calls with this many arguments.
    pub(super) arguments: Option<usize>,
    pub(crate) shape: ReplyShape,
    pub(crate) is_proven: bool,
    /// It holds all that matches, however much that is.
    pub(crate) is_all: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) struct ReplyShape {
    pub(crate) kinds: Kinds,
    pub(crate) contents: ReplyContents,
}

/// What a reply is, unless it is `false`.
#[derive(Debug, PartialEq)]
pub(crate) enum ReplyContents {
    Any,
    /// `{ok = '…'}`
    Status,
    /// How much the key holds: 0 exactly when it is missing.
    Size,
    /// How much of the key matches.
    Count,
    /// When the key expires: -1 if it never does, and -2 if it is missing.
    Expiry(TimeMeasure),
    /// A string that spells a number.
    Numeral,
    /// A string that spells the sum of a stored number and an argument.
    Fraction,
    Cursor,
    /// The two items of `TIME`.
    Seconds,
    Micros,
    /// The two that take turns in a reply with scores.
    Member,
    Score,
    /// An array of like items, or of two that take turns.
    Each(Vec<ReplyShape>),
    /// An array of exactly these.
    Items(Vec<ReplyShape>),
}

impl ReplyShape {
    /// Whether it is `false` when its key or field is missing.
    pub(crate) fn may_be_absent(&self) -> bool {
        self.kinds.contains(Kinds::FALSE) && self.contents != ReplyContents::Status
    }

    pub(crate) fn is_array(&self) -> bool {
        matches!(self.contents, ReplyContents::Each(_) | ReplyContents::Items(_))
    }

    /// For an array of any length: its item, or the two that take turns.
    pub(crate) fn turns(&self) -> &[Self] {
        if let ReplyContents::Each(turns) = &self.contents { turns } else { &[] }
    }
}

pub(super) fn parse(text: &str, arguments: Option<usize>) -> Reply {
    let shape = parse_shape(text.trim_start_matches('?').trim_end_matches(" all"));
    Reply { arguments, shape, is_proven: !text.starts_with('?'), is_all: text.ends_with(" all") }
}

fn parse_shape(text: &str) -> ReplyShape {
    use ReplyContents as Is;

    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let (word, detail) = text.split_once(['-', '|']).unwrap_or((text, ""));
    let unit = if detail == "millis" { Unit::Millis } else { Unit::Seconds };
    let (kinds, contents) = match (inside('[', ']'), inside('(', ')'), word) {
        (Some(item), ..) if item.starts_with('(') => {
            (Kinds::TABLE, Is::Each(vec![parse_shape(item)]))
        }
        (Some(turns), ..) => (Kinds::TABLE, Is::Each(turns.split('+').map(parse_shape).collect())),
        (_, Some(items), _) => {
            (Kinds::TABLE, Is::Items(items.split(',').map(parse_shape).collect()))
        }
        (.., "array") => (Kinds::TABLE, Is::Any),
        (.., "status") => (Kinds::TABLE, Is::Status),
        (.., "size") => (Kinds::NUMBER, Is::Size),
        (.., "count") => (Kinds::NUMBER, Is::Count),
        (.., "ttl") => (Kinds::NUMBER, Is::Expiry(TimeMeasure::new(unit, TimeKind::Duration))),
        (.., "deadline") => (Kinds::NUMBER, Is::Expiry(TimeMeasure::new(unit, TimeKind::Instant))),
        (.., "numeral") => (Kinds::STRING, Is::Numeral),
        (.., "fraction") => (Kinds::STRING, Is::Fraction),
        (.., "cursor") => (Kinds::STRING, Is::Cursor),
        (.., "seconds") => (Kinds::STRING, Is::Seconds),
        (.., "micros") => (Kinds::STRING, Is::Micros),
        (.., "member") => (Kinds::STRING, Is::Member),
        (.., "score") => (Kinds::STRING, Is::Score),
        _ => (Kinds::of_type(word.as_bytes()), Is::Any),
    };
    ReplyShape { kinds: if detail == "false" { kinds | Kinds::FALSE } else { kinds }, contents }
}
