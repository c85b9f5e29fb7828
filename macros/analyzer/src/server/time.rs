//! What a number means as a time.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Unit {
    Nanos,
    Micros,
    Millis,
    Seconds,
    Minutes,
    Hours,
    Days,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TimeKind {
    Duration,
    /// Counted from the Unix epoch.
    Instant,
}

/// Either part may be unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimeMeasure {
    pub(crate) unit: Option<Unit>,
    pub(crate) kind: Option<TimeKind>,
}

/// In the order of [`Unit`], each with its length in seconds.
const UNITS: [(Unit, f64, &str); 7] = [
    (Unit::Nanos, 1e-9, "nanoseconds"),
    (Unit::Micros, 1e-6, "microseconds"),
    (Unit::Millis, 1e-3, "milliseconds"),
    (Unit::Seconds, 1.0, "seconds"),
    (Unit::Minutes, 60.0, "minutes"),
    (Unit::Hours, 3600.0, "hours"),
    (Unit::Days, 86400.0, "days"),
];

impl Unit {
    pub(crate) fn seconds(self) -> f64 {
        UNITS[self as usize].1
    }

    /// The unit of a count that has been multiplied by `factor`, if there is one.
    pub(crate) fn times(self, factor: f64) -> Option<Self> {
        let fits = |unit: &Self| (unit.seconds() * factor / self.seconds() - 1.0).abs() < 1e-9;
        UNITS.iter().map(|&(unit, ..)| unit).find(fits)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(UNITS[*self as usize].2)
    }
}

impl TimeMeasure {
    pub(crate) const UNKNOWN: Self = Self { unit: None, kind: None };

    pub(crate) const fn new(unit: Unit, kind: TimeKind) -> Self {
        Self { unit: Some(unit), kind: Some(kind) }
    }

    pub(crate) fn is_known(self) -> bool {
        self.unit.is_some() || self.kind.is_some()
    }

    pub(crate) fn is_instant(self) -> bool {
        matches!(self.kind, Some(TimeKind::Instant))
    }

    /// Fills what is unknown from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        Self { unit: self.unit.or(other.unit), kind: self.kind.or(other.kind) }
    }

    /// What the two do not contradict each other in.
    pub(crate) fn join(self, other: Self) -> Self {
        let (one, another) = (self.or(other), other.or(self));
        Self {
            unit: one.unit.filter(|_| one.unit == another.unit),
            kind: one.kind.filter(|_| one.kind == another.kind),
        }
    }
}
