//! A number's range, and the ways in which it may turn out unfit.

use super::{Domain, Grade, agreed};
use crate::parse::ast::{Arithmetic, ExprId};

/// Lua's numbers hold every integer up to this one.
pub(crate) const EXACT: f64 = 9_007_199_254_740_992.0;

/// `unpack` gives no more values than this.
pub(crate) const UNPACKABLE: f64 = 7999.0;

bitflags::bitflags! {
    /// Reasons to expect an unfit number. That a range merely allows such a number is no reason.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub(crate) struct Risks: u32 {
        const FRACTION = 1;
        /// It may lie between 0 and 1, and so round down to 0.
        const SMALL = 1 << 1;
        /// It may come from a division by zero.
        const INFINITE = 1 << 2;
        /// It is an integer of 64 bits, which a Lua number may round.
        const WIDE = 1 << 3;
        /// Its type or its command allows 0. That is only reported for a divisor.
        const ZERO_ALLOWED = 1 << 4;
        /// The script expects a 0 here: the entry's description mentions 0, or it is `value or 0`.
        const ZERO_MEANT = 1 << 5;
        /// `math.floor` may have made it 0.
        const ZERO_ROUNDED = 1 << 6;
        /// It is `math.max(0, x)`.
        const ZERO_CLAMPED = 1 << 7;
        /// It is a remainder, or the counter of a loop from 0.
        const ZERO_FIRST = 1 << 8;
        /// The script expects a negative number here: the entry's description mentions one.
        const NEGATIVE_MEANT = 1 << 9;
        /// It may be the -1 or -2 of `TTL`.
        const NO_EXPIRY = 1 << 10;
        /// It is `a - b`, and nothing has compared the two.
        const DIFFERENCE = 1 << 11;
        /// It is the length of a table that may be empty.
        const EMPTY = 1 << 12;
        /// It is the length of a table that grows with the data.
        const UNBOUNDED = 1 << 13;
    }
}

impl Risks {
    pub(crate) const ZERO: Self = Self::ZERO_ALLOWED
        .union(Self::ZERO_MEANT)
        .union(Self::ZERO_ROUNDED)
        .union(Self::ZERO_CLAMPED)
        .union(Self::ZERO_FIRST)
        .union(Self::EMPTY);
    pub(crate) const NEGATIVE: Self = Self::NEGATIVE_MEANT.union(Self::NO_EXPIRY);
    /// What arithmetic passes on from either operand.
    const LASTING: Self = Self::FRACTION.union(Self::INFINITE).union(Self::NO_EXPIRY);
    /// What `x * 2` and `x / 2` keep of `x`: the risks of being zero or negative.
    pub(crate) const SCALING: Self = Self::ZERO.union(Self::NEGATIVE).union(Self::DIFFERENCE);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) risks: Risks,
    /// The risks that arose last, and the expression where they did.
    pub(crate) source: Option<(Risks, ExprId)>,
    pub(crate) is_odd: Option<bool>,
    /// Only a constant, or a choice between constants, is proven.
    pub(crate) grade: Grade,
}

impl Domain for Number {
    fn join(&self, other: &Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            risks: self.risks.union(other.risks),
            source: self.source.max(other.source),
            is_odd: agreed(self.is_odd, &other.is_odd, None),
            grade: self.grade.min(other.grade),
        }
    }

    /// An end of the range that has moved may go on moving for ever.
    fn widen(&self, next: &Self) -> Self {
        let low = if next.low < self.low { f64::NEG_INFINITY } else { self.low };
        let high = if next.high > self.high { f64::INFINITY } else { self.high };
        Self { low, high, ..self.join(next) }
    }
}

impl Number {
    pub(crate) const ANY: Self = Self::between(f64::NEG_INFINITY, f64::INFINITY);
    pub(crate) const NATURAL: Self = Self::between(0.0, f64::INFINITY);

    pub(crate) const fn between(low: f64, high: f64) -> Self {
        Self {
            low,
            high,
            risks: Risks::empty(),
            source: None,
            is_odd: None,
            grade: Grade::Probable,
        }
    }

    pub(crate) fn exactly(number: f64, at: ExprId) -> Self {
        let exact = Self::between(number, number);
        match (number % 2.0).abs() {
            0.0 => Self { is_odd: Some(false), ..exact },
            1.0 => Self { is_odd: Some(true), ..exact },
            _ if number.abs() < 1.0 => exact.risking(Risks::FRACTION | Risks::SMALL, at),
            _ if number.is_finite() => exact.risking(Risks::FRACTION, at),
            _ if number.is_nan() => Self::ANY.risking(Risks::INFINITE, at),
            _ => exact.risking(Risks::INFINITE, at),
        }
    }

    pub(crate) fn proven(number: f64, at: ExprId) -> Self {
        Self { grade: Grade::Proven, ..Self::exactly(number, at) }
    }

    pub(crate) fn spelled(text: &[u8]) -> Self {
        let [b'0'..=b'9' | b'-' | b'+', ..] = text else { return Self::ANY };
        let number = str::from_utf8(text).ok().and_then(|text| text.parse::<f64>().ok());
        number.filter(|it| !it.is_nan()).map_or(Self::ANY, |number| Self::between(number, number))
    }

    /// The number as a count or an index, if it can be one.
    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "checked first")]
    pub(crate) fn count(number: f64) -> Option<usize> {
        (number.fract() == 0.0 && number >= 0.0).then_some(number as usize)
    }

    #[expect(clippy::float_cmp, reason = "both ends are the same number")]
    pub(crate) fn constant(&self) -> Option<f64> {
        if self.low == self.high { Some(self.low) } else { None }
    }

    pub(crate) fn has(&self, risks: Risks) -> bool {
        self.risks.bits() & risks.bits() != 0
    }

    /// Where one of `risks` arose, if that is known.
    pub(crate) fn source_of(&self, risks: Risks) -> Option<ExprId> {
        self.source.filter(|(latest, _)| latest.intersects(risks & self.risks)).map(|(_, at)| at)
    }

    pub(crate) fn risking(mut self, risks: Risks, at: impl Into<Option<ExprId>>) -> Self {
        self.risks |= risks;
        self.source = at.into().map(|at| (risks, at)).or(self.source);
        self.settled()
    }

    pub(crate) fn without(mut self, risks: Risks) -> Self {
        self.risks.remove(risks);
        self
    }

    pub(crate) fn keeping(mut self, risks: Risks) -> Self {
        self.risks &= risks;
        self
    }

    /// Another range, with those of the risks that still fit into it.
    pub(crate) fn within(self, low: f64, high: f64) -> Self {
        let low = if low.is_nan() { f64::NEG_INFINITY } else { low };
        let high = if high.is_nan() { f64::INFINITY } else { high };
        Self { low, high, grade: Grade::Probable, ..self }.settled()
    }

    pub(crate) fn at_least(self, low: f64) -> Self {
        self.within(self.low.max(low), self.high.max(low))
    }

    pub(crate) fn at_most(self, high: f64) -> Self {
        self.within(self.low.min(high), self.high.min(high))
    }

    /// Drops the risks that the range rules out.
    fn settled(mut self) -> Self {
        if self.risks.bits() == 0 {
            return self;
        }
        if self.low > 0.0 {
            self.risks.remove(Risks::SCALING);
        } else if self.low == 0.0 {
            self.risks.remove(Risks::NEGATIVE);
        } else if self.high < 0.0 {
            self.risks.remove(Risks::ZERO | Risks::DIFFERENCE);
        }
        if self.high <= EXACT {
            self.risks.remove(Risks::WIDE | Risks::INFINITE);
        }
        if self.high <= UNPACKABLE {
            self.risks.remove(Risks::UNBOUNDED);
        }
        self
    }

    /// What is known of a number of which both descriptions are true.
    pub(crate) fn meet(self, other: &Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        let both = Self { is_odd: self.is_odd.or(other.is_odd), ..self.keeping(other.risks) };
        both.within(low, high.max(low))
    }

    /// The number, once a test has shown that it is not `constant`.
    #[expect(clippy::float_cmp, reason = "the ends of a range are exact")]
    pub(crate) fn other_than(self, constant: f64) -> Self {
        let number = match constant {
            0.0 => self.without(Risks::ZERO),
            // A script that tests a `TTL` only against -1 knows that the key exists, so -2 cannot come.
            -1.0 => self.without(Risks::NEGATIVE),
            f64::INFINITY => self.without(Risks::INFINITE),
            _ => self,
        };
        if number.low == constant {
            number.at_least(constant + number.step(constant))
        } else {
            number
        }
    }

    /// The least gap between the number and `bound` when they differ. For whole numbers it is 1: `n > 0` means
    /// `n >= 1`.
    pub(crate) fn step(&self, bound: f64) -> f64 {
        if self.has(Risks::FRACTION) || bound.fract() != 0.0 { f64::MIN_POSITIVE } else { 1.0 }
    }

    /// The result of the operation at `at`.
    pub(crate) fn apply(self, operator: Arithmetic, right: Self, at: ExprId) -> Self {
        if let (Some(left), Some(right)) = (self.constant(), right.constant()) {
            return Self::exactly(operator.apply(left, right), at);
        }
        let both = Self { is_odd: None, ..self.join(&right) };
        match operator {
            Arithmetic::Add | Arithmetic::Subtract => {
                let (low, high) = match operator {
                    Arithmetic::Add => (self.low + right.low, self.high + right.high),
                    _ => (self.low - right.high, self.high - right.low),
                };
                let is_odd = self.is_odd.zip(right.is_odd).map(|(left, right)| left != right);
                let mut kept = Risks::LASTING | Risks::WIDE | Risks::UNBOUNDED;
                kept.set(Risks::DIFFERENCE, right.constant().is_some());
                kept.set(
                    Risks::SMALL,
                    self.has(Risks::SMALL) && right.has(Risks::SMALL) && right.constant().is_none(),
                );
                let sum = both.keeping(kept);
                Self { is_odd, ..sum.within(low, high) }
            }
            Arithmetic::Multiply => {
                let is_even = self.is_odd == Some(false) || right.is_odd == Some(false);
                let product =
                    both.keeping(Risks::LASTING | Risks::SCALING | Risks::WIDE | Risks::SMALL);
                Self {
                    is_odd: is_even.then_some(false),
                    ..product.spanning(self, right, |a, b| a * b)
                }
            }
            Arithmetic::Divide => self.divided(right, at),
            Arithmetic::Modulo => {
                both.keeping(Risks::FRACTION).within(0.0, right.high).risking(Risks::ZERO_FIRST, at)
            }
            Arithmetic::Power => {
                let low = if self.low >= 1.0 && right.low >= 0.0 { 1.0 } else { f64::NEG_INFINITY };
                both.keeping(Risks::FRACTION).within(low, f64::INFINITY)
            }
        }
    }

    fn divided(self, divisor: Self, at: ExprId) -> Self {
        let kept = Risks::LASTING | Risks::SCALING | Risks::UNBOUNDED;
        let quotient = Self { is_odd: None, ..self.keeping(kept) };
        let quotient = if divisor.low > 0.0 {
            quotient.spanning(self, divisor, |a, b| a / b)
        } else if self.low >= 0.0 && divisor.low == 0.0 {
            quotient.within(0.0, f64::INFINITY)
        } else {
            quotient.within(f64::NEG_INFINITY, f64::INFINITY)
        };
        let infinite = if divisor.has(Risks::ZERO) { Risks::INFINITE } else { Risks::empty() };
        // `(x + 999) / 1000` is how scripts round up, so do not expect it to round down to 0.
        let rounds_up =
            divisor.constant().is_some_and(|divisor| self.low > 1.0 && self.low >= divisor / 2.0);
        let small = if rounds_up { Risks::empty() } else { Risks::SMALL };
        quotient.risking(Risks::FRACTION | small | infinite, at)
    }

    /// The range of an operation that is monotonic in each operand.
    fn spanning(self, left: Self, right: Self, apply: fn(f64, f64) -> f64) -> Self {
        let (a, b) = (apply(left.low, right.low), apply(left.low, right.high));
        let (c, d) = (apply(left.high, right.low), apply(left.high, right.high));
        self.within(a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }
}
