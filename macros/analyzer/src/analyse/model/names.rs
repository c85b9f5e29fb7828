//! What people's names and descriptions say about a number.

use crate::analyse::domain::{Meaning, Number, Risks, Value};
use crate::server::time::{TimeKind, TimeMeasure, Unit};

/// September 2001, in seconds. A script deals with no earlier point in time.
const RECENT: f64 = 1e9;
const COUNTS: [&str; 10] =
    ["amount", "batch", "cap", "capacity", "cnt", "count", "len", "length", "limit", "size"];
const RANKS: [&str; 9] =
    ["end", "idx", "inclusive", "index", "last", "pos", "position", "rank", "stop"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hint {
    pub(super) unit: Option<Unit>,
    pub(super) kind: Option<TimeKind>,
    pub(super) is_identifier: bool,
    /// `Count`, `Rank` or `Unknown`.
    pub(crate) counting: Meaning,
    pub(super) risks: Risks,
}

impl Hint {
    pub(super) const NONE: Self = Self {
        unit: None,
        kind: None,
        is_identifier: false,
        counting: Meaning::Unknown,
        risks: Risks::empty(),
    };

    pub(super) fn is_time(self) -> bool {
        self.unit.is_some() || self.kind.is_some()
    }

    /// Fills in what the value does not say itself.
    pub(crate) fn apply(self, value: &mut Value<'_>) {
        let is_unmeasured = value.number.low <= 0.0 && value.number.constant().is_none();
        value.time = value.time.or(TimeMeasure::new(self.unit, self.kind));
        value.number.risks |= self.risks;
        if self.kind == Some(TimeKind::Instant) && value.time.is_instant() && is_unmeasured {
            value.number = recent(value.number, value.time);
        }
        if self.is_identifier && value.meaning == Meaning::Unknown {
            value.meaning = Meaning::Identifier;
        }
        let is_open = match value.meaning {
            Meaning::Constant => value.number.low > 0.0,
            meaning => matches!(meaning, Meaning::Unknown | Meaning::Text),
        };
        if is_open && self.counting != Meaning::Unknown {
            value.meaning = self.counting;
        }
    }
}

/// A point in time is a large number, unless the script expects 0 or less there.
pub(super) fn recent(number: Number, time: TimeMeasure) -> Number {
    let low = RECENT / time.unit().map_or(1.0, Unit::seconds);
    if number.has(Risks::ZERO_MEANT | Risks::NEGATIVE) { number } else { number.at_least(low) }
}

/// The words of `lockTTLMs` or `lock_ttl_ms`, in lower case and each after a space.
fn words_of(text: &str) -> String {
    let (mut words, bytes) = (String::with_capacity(text.len() + 8), text.as_bytes());
    let mut at = 0;
    while at < bytes.len() {
        let (byte, before) = (bytes[at], if at == 0 { b' ' } else { bytes[at - 1] });
        at += 1;
        let starts = match byte {
            b'a'..=b'z' => !before.is_ascii_alphabetic(),
            b'A'..=b'Z' => {
                !before.is_ascii_uppercase() || bytes.get(at).is_some_and(u8::is_ascii_lowercase)
            }
            b'0'..=b'9' => !before.is_ascii_digit() && before != b'-',
            b'-' if bytes.get(at).is_some_and(u8::is_ascii_digit) => true,
            _ => continue,
        };
        if starts {
            words.push(' ');
        }
        words.push(byte.to_ascii_lowercase() as char);
    }
    words
}

fn unit(word: &str) -> Option<Unit> {
    Some(match word {
        "ns" | "nanos" | "nano" | "nanoseconds" => Unit::Nanos,
        "micros" | "micro" | "usec" | "usecs" | "microseconds" => Unit::Micros,
        "ms" | "msec" | "msecs" | "milli" | "millis" | "millisecond" | "milliseconds" => {
            Unit::Millis
        }
        "sec" | "secs" | "seconds" => Unit::Seconds,
        "mins" | "minutes" => Unit::Minutes,
        "hours" => Unit::Hours,
        "days" => Unit::Days,
        _ => return None,
    })
}

pub(crate) fn names_an_instant(name: &str) -> bool {
    of_name(name).kind == Some(TimeKind::Instant)
}

/// The last word before any unit decides: `window_ms` is a duration, and `window_start_ms` is not.
pub(crate) fn of_name(name: &str) -> Hint {
    let words = match name {
        "n" => return Hint { counting: Meaning::Count, ..Hint::NONE },
        _ if name.len() > 1 => words_of(name),
        _ => return Hint::NONE,
    };
    let (mut rest, mut last) = words.rsplit_once(' ').unwrap_or_default();
    let mut hint = Hint::NONE;
    hint.unit = match last {
        "s" => Some(Unit::Seconds),
        "us" => Some(Unit::Micros),
        _ => unit(last),
    };
    if hint.unit.is_some() {
        // `ms_per_second` and `seconds_to_ms` are rates or factors, and no times.
        if rest.contains(" per") && !rest.contains(" period") || rest.ends_with(" to") {
            return Hint::NONE;
        }
        while last != "at" && (unit(last).is_some() || matches!(last, "s" | "us" | "in")) {
            (rest, last) = rest.rsplit_once(' ').unwrap_or_default();
        }
    }
    match last {
        "now" | "timestamp" | "ts" | "deadline" | "at" | "until" | "unix" => {
            hint.kind = Some(TimeKind::Instant);
        }
        "time" if [" current", " now", " unix"].iter().any(|word| rest.ends_with(word)) => {
            hint.kind = Some(TimeKind::Instant);
        }
        "ttl" | "pttl" | "duration" | "lifetime" | "lease" | "window" | "period" | "interval"
        | "span" | "timeout" | "delay" | "life" | "lifespan" | "in" => {
            hint.kind = Some(TimeKind::Duration);
        }
        "id" | "ids" | "identifier" | "snowflake" | "sequence" | "seq" | "nonce" | "hash"
        | "token" => {
            hint.is_identifier = true;
        }
        _ if hint.unit.is_some() => {}
        _ if RANKS.contains(&last) => hint.counting = Meaning::Rank,
        "time" | "score" | "age" | "value" => {}
        _ if COUNTS.contains(&last) || matches!(words.split(' ').nth(1), Some("max" | "num")) => {
            hint.counting = Meaning::Count;
        }
        _ => {}
    }
    hint
}

/// What an entry's name says. Its description adds what the name leaves open.
pub(super) fn of_entry(name: &str, description: &str) -> Hint {
    let mut hint = of_name(name);
    let words = words_of(description);
    let has = |wanted: &[&str]| words.split(' ').any(|word| wanted.contains(&word));
    let mut units = words.split(' ').filter_map(unit);
    let only = units.next().filter(|&first| units.all(|other| other == first));
    if !has(&["per", "rate"]) {
        hint.unit = hint.unit.or(only);
    }
    if has(&["epoch", "unix", "timestamp"]) {
        hint.kind = hint.kind.or(Some(TimeKind::Instant));
    }
    if unit(name).is_some() || has(&["ttl", "duration", "lifetime"]) || words.contains(" how long")
    {
        hint.kind = hint.kind.or(Some(TimeKind::Duration));
    }
    if has(&["snowflake", "bit", "bits", "large"]) && !hint.is_time() {
        hint.is_identifier = true;
    }
    let is_unnamed = !(hint.is_time() || hint.is_identifier) && hint.counting == Meaning::Unknown;
    if has(&RANKS) && (is_unnamed || hint.counting == Meaning::Count) {
        hint.counting = Meaning::Rank;
    } else if is_unnamed
        && (has(&COUNTS) || words.contains(" how many") || words.contains(" number of"))
    {
        hint.counting = Meaning::Count;
    }
    let forbids = has(&["non", "never", "must", "above", "greater", "positive", "than"])
        || words.contains(" not 0")
        || words.contains(" not zero")
        || description.contains("> 0");
    hint.risks.set(Risks::ZERO_MEANT, !forbids && has(&["0", "zero"]));
    hint.risks.set(Risks::NEGATIVE_MEANT, !forbids && has(&["-1", "negative"]));
    hint
}

/// Whether the name is that of a count, a setting or a time, which stay far below 2^53 whatever their type.
pub(super) fn is_modest(name: &str) -> bool {
    const WORDS: [&str; 28] = [
        "burst", "capacity", "cost", "count", "expire", "expiry", "idx", "index", "len", "length",
        "level", "limit", "max", "min", "n", "num", "page", "points", "priority", "quota", "rate",
        "retries", "size", "status", "step", "time", "tokens", "weight",
    ];
    words_of(name).split(' ').any(|word| WORDS.contains(&word))
}

/// Whether a list's description says that it may have no items.
pub(super) fn allows_none(description: &str) -> bool {
    let words = words_of(description);
    let has = |wanted: &[&str]| words.split(' ').any(|word| wanted.contains(&word));
    has(&["none", "empty", "zero", "optional", "any"]) && !has(&["non", "not", "never"])
}

#[cfg(test)]
mod tests {
    use super::*;
    use TimeKind::{Duration, Instant};
    use Unit::{Micros, Millis, Seconds};

    #[test]
    fn names_and_descriptions_give_a_time() {
        for (name, description, unit, kind) in [
            ("lockTTLMs", "", Some(Millis), Some(Duration)),
            ("WINDOW_IN_SECONDS", "", Some(Seconds), Some(Duration)),
            ("expires_at_us", "", Some(Micros), Some(Instant)),
            ("window_start_ms", "", Some(Millis), None),
            ("cutoff", "Unix time, in ms", Some(Millis), Some(Instant)),
            ("limit", "requests per 10 seconds", None, None),
            ("wait", "seconds, or milliseconds if precise", None, None),
            ("tokens_per_ms", "", None, None),
            ("items", "", None, None),
            ("second", "", None, None),
        ] {
            let hint = of_entry(name, description);
            assert_eq!((hint.unit, hint.kind), (unit, kind), "{name}");
        }
    }
}
