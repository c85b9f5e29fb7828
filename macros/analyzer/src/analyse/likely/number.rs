//! A number's range, and the ways in which it may turn out unfit.

use crate::parse::ast::{Arithmetic, ExprId};

/// Lua's numbers hold every integer up to this one.
pub(crate) const EXACT: f64 = 9_007_199_254_740_992.0;

/// `unpack` gives no more values than this.
pub(super) const UNPACKABLE: f64 = 7999.0;

bitflags::bitflags! {
    /// Each is a reason to expect such a value, which is more than not being able to rule it out.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub(crate) struct Risks: u16 {
        const FRACTION = 1;
        /// From a division by zero.
        const INFINITE = 1 << 1;
        /// An integer of 64 bits.
        const WIDE = 1 << 2;
        /// Zero, as the type or the reply allows. That only matters in a divisor.
        const ZERO_ALLOWED = 1 << 3;
        /// Zero, as the description or an `or 0` says.
        const ZERO_MEANT = 1 << 4;
        /// Zero, from rounding down.
        const ZERO_ROUNDED = 1 << 5;
        /// Zero, from `math.max(0, x)`.
        const ZERO_CLAMPED = 1 << 6;
        /// Zero, as the first of a counter's or a remainder's values.
        const ZERO_FIRST = 1 << 7;
        /// Negative, as the description says.
        const NEGATIVE_MEANT = 1 << 8;
        /// The -1 or -2 of `TTL`.
        const NO_EXPIRY = 1 << 9;
        /// Zero or less, as the difference of two numbers that were never compared.
        const DIFFERENCE = 1 << 10;
        /// A table without items.
        const EMPTY = 1 << 11;
        /// A table that grows with the data.
        const UNBOUNDED = 1 << 12;
        /// A table with a nil between its items.
        const HOLES = 1 << 13;
        /// A table that was filled from index 0.
        const FROM_ZERO = 1 << 14;
        /// Between 0 and 1, so that it rounds down to 0.
        const SMALL = 1 << 15;
    }
}

impl Risks {
    pub(crate) const ZERO: Self = Self::ZERO_ALLOWED
        .union(Self::ZERO_MEANT)
        .union(Self::ZERO_ROUNDED)
        .union(Self::ZERO_CLAMPED)
        .union(Self::ZERO_FIRST)
        .union(Self::EMPTY);
    pub(super) const NEGATIVE: Self = Self::NEGATIVE_MEANT.union(Self::NO_EXPIRY);
    pub(super) const EXCUSABLE: Self = Self::DIFFERENCE.union(Self::EMPTY);
    /// What arithmetic passes on from either operand.
    const LASTING: Self = Self::FRACTION.union(Self::INFINITE).union(Self::NO_EXPIRY);
    /// What a factor or a divisor leaves as it is.
    pub(super) const SCALING: Self = Self::ZERO.union(Self::NEGATIVE).union(Self::DIFFERENCE);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Number {
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) risks: Risks,
    /// Where the latest of the risks arose.
    source: Option<(Risks, ExprId)>,
    pub(super) is_odd: Option<bool>,
}

impl Number {
    pub(crate) const ANY: Self = Self::between(f64::NEG_INFINITY, f64::INFINITY);
    pub(super) const NATURAL: Self = Self::between(0.0, f64::INFINITY);

    pub(super) const fn between(low: f64, high: f64) -> Self {
        Self { low, high, risks: Risks::empty(), source: None, is_odd: None }
    }

    pub(super) fn exactly(number: f64, at: ExprId) -> Self {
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

    pub(super) fn spelled(text: &[u8]) -> Self {
        let number = str::from_utf8(text).ok().and_then(|text| text.parse::<f64>().ok());
        number.filter(|it| !it.is_nan()).map_or(Self::ANY, |number| Self::between(number, number))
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

    pub(super) fn risking(mut self, risks: Risks, at: impl Into<Option<ExprId>>) -> Self {
        self.risks |= risks;
        self.source = at.into().map(|at| (risks, at)).or(self.source);
        self.settled()
    }

    pub(super) fn without(mut self, risks: Risks) -> Self {
        self.risks.remove(risks);
        self
    }

    pub(super) fn keeping(mut self, risks: Risks) -> Self {
        self.risks &= risks;
        self
    }

    /// Another range with the same risks, as far as that range leaves them.
    pub(super) fn within(self, low: f64, high: f64) -> Self {
        let low = if low.is_nan() { f64::NEG_INFINITY } else { low };
        let high = if high.is_nan() { f64::INFINITY } else { high };
        Self { low, high, ..self }.settled()
    }

    pub(super) fn at_least(self, low: f64) -> Self {
        self.within(self.low.max(low), self.high.max(low))
    }

    pub(super) fn at_most(self, high: f64) -> Self {
        self.within(self.low.min(high), self.high.min(high))
    }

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

    pub(super) fn join(&self, other: &Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            risks: Risks::from_bits_retain(self.risks.bits() | other.risks.bits()),
            source: self.source.or(other.source),
            is_odd: if self.is_odd == other.is_odd { self.is_odd } else { None },
        }
    }

    /// A number that is both.
    pub(super) fn meet(self, other: &Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        let both = Self { is_odd: self.is_odd.or(other.is_odd), ..self.keeping(other.risks) };
        both.within(low, high.max(low))
    }

    /// The result of the operation at `at`.
    pub(super) fn apply(self, operator: Arithmetic, right: Self, at: ExprId) -> Self {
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
        // `(x + 999) / 1000` is how people round up.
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
