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

/// The units and kinds that there is evidence for. A part with none, or with several, is unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TimeMeasure {
    /// A bit for each [`Unit`].
    units: u8,
    /// A bit for each [`TimeKind`].
    kinds: u8,
    /// A number of no known unit was multiplied by 1000, and so is probably not in seconds.
    pub(crate) is_thousandfold: bool,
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
    pub(crate) const UNKNOWN: Self = Self { units: 0, kinds: 0, is_thousandfold: false };

    pub(crate) fn new(unit: impl Into<Option<Unit>>, kind: impl Into<Option<TimeKind>>) -> Self {
        let units = unit.into().map_or(0, |unit| 1 << unit as u8);
        Self { units, kinds: kind.into().map_or(0, |kind| 1 << kind as u8), ..Self::UNKNOWN }
    }

    pub(crate) fn unit(self) -> Option<Unit> {
        self.units.is_power_of_two().then(|| UNITS[self.units.trailing_zeros() as usize].0)
    }

    pub(crate) fn kind(self) -> Option<TimeKind> {
        match self.kinds {
            1 => Some(TimeKind::Duration),
            2 => Some(TimeKind::Instant),
            _ => None,
        }
    }

    pub(crate) fn is_known(self) -> bool {
        self.units.is_power_of_two() || self.kinds.is_power_of_two()
    }

    pub(crate) fn is_instant(self) -> bool {
        self.kind() == Some(TimeKind::Instant)
    }

    /// Fills what is unknown from `other`.
    pub(crate) fn or(self, other: Self) -> Self {
        let filled = Self::new(self.unit().or(other.unit()), self.kind().or(other.kind()));
        Self { is_thousandfold: self.is_thousandfold, ..filled }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            units: self.units | other.units,
            kinds: self.kinds | other.kinds,
            is_thousandfold: self.is_thousandfold || other.is_thousandfold,
        }
    }
}
