//! What a reply stands for. `meanings.txt` describes its own format.

use super::time::{TimeKind, TimeMeasure, Unit};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    /// How much the key holds: 0 exactly when it is missing.
    Size,
    /// How much of it matches.
    Count,
    Fraction,
    /// When the key expires; -1 if it never does, and -2 if it is missing.
    Expiry(TimeMeasure),
    /// Seconds and microseconds.
    Clock,
    /// `false` when there is nothing to give.
    Optional,
    /// An item for each name, `false` for a missing one.
    Slots,
    /// All that matches, unless ranks, `LIMIT` or `COUNT` bound it. It may be empty.
    List(ItemOrder),
    /// No more items than were asked for. It may be empty.
    Sample(ItemOrder),
    /// A cursor and a sample.
    Page(ItemOrder),
}

/// What follows what in a flat array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ItemOrder {
    Alike,
    /// A field, its value, and so on.
    Fields,
    /// A member, its score, and so on.
    Scores,
}

pub(super) fn parse(text: &str) -> Option<Meaning> {
    let (name, detail) = text.split_once('-').unwrap_or((text, ""));
    let unit = if detail == "millis" { Unit::Millis } else { Unit::Seconds };
    let items = match detail {
        "fields" => ItemOrder::Fields,
        "scores" => ItemOrder::Scores,
        _ => ItemOrder::Alike,
    };
    Some(match name {
        "size" => Meaning::Size,
        "count" => Meaning::Count,
        "fraction" => Meaning::Fraction,
        "ttl" => Meaning::Expiry(TimeMeasure::new(unit, TimeKind::Duration)),
        "deadline" => Meaning::Expiry(TimeMeasure::new(unit, TimeKind::Instant)),
        "clock" => Meaning::Clock,
        "optional" => Meaning::Optional,
        "slots" => Meaning::Slots,
        "list" => Meaning::List(items),
        "sample" => Meaning::Sample(items),
        "page" => Meaning::Page(items),
        _ => return None,
    })
}
