//! Which values are the same, and which are related.

use crate::contract::TableName;

/// Values that are computed alike have the same one, so a test of one counts for all. `tonumber` keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(pub(super) u64);

/// What a value is computed from: a bit for each entry, and another for the replies to commands with that entry.
/// Entries far apart share a bit, which can only excuse a mistake.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Inputs(pub(super) u128);

impl Id {
    pub(crate) const NONE: Self = Self(0);
    pub(super) const MADE: Self = Self(1);
    pub(super) const NUMBER: Self = Self(2);
    pub(super) const TEXT: Self = Self(3);

    /// A hash of the two, which is never that of `NONE`.
    pub(super) fn with(self, part: u64) -> Self {
        Self((self.0.rotate_left(29) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    /// The result of an operation on the two, unless one of them is unknown.
    pub(super) fn and(self, operation: u64, other: Self) -> Self {
        if self.0 == 0 || other.0 == 0 { Self::NONE } else { self.with(operation).with(other.0) }
    }
}

impl Inputs {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const CLOCK: Self = Self(1 << 56);
    /// Anything else that differs from run to run.
    pub(super) const OTHER: Self = Self(1 << 57);
    /// A variable that a loop assigns.
    pub(super) const TALLY: Self = Self(1 << 58);
    const REPLIES: u128 = u128::MAX << 64;

    pub(crate) fn entry(table: TableName, index: usize) -> Self {
        match table {
            TableName::Keys => Self(1 << (index % 24)),
            TableName::Argv => Self(1 << (24 + index % 32)),
        }
    }

    /// How many entries the caller passed.
    pub(super) fn length(table: TableName) -> Self {
        Self(1 << (60 + table as u32))
    }

    /// Those of the reply to a command whose words have these.
    pub(crate) fn replied(self) -> Self {
        Self(self.0 << 64 | self.0 & Self::REPLIES)
    }

    pub(crate) fn has_reply(self) -> bool {
        self.0 & Self::REPLIES != 0
    }

    pub(super) fn of_replies(self) -> Self {
        Self(self.0 & Self::REPLIES)
    }

    pub(super) fn of_replies_or_loops(self) -> Self {
        Self(self.0 & (Self::REPLIES | Self::TALLY.0))
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(super) fn bits(self) -> impl Iterator<Item = usize> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let bit = (left != 0).then_some(left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
            bit
        })
    }
}
