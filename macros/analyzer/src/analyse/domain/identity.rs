//! Which values are the same, and which are computed from the same inputs.

use super::{Domain, agreed};
use crate::contract::TableName;
use crate::parse::ast::StmtId;

/// A hash of how a value was computed. Both `ARGV[1]`s in `if ARGV[1] ~= '0' then f(ARGV[1]) end`
/// have the same one, so the test of the first counts for the second. `tonumber` keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Id(u64);

/// What a value is computed from: a bit for each entry, and another for the replies to commands that
/// got that entry. The bits are few, so `KEYS[1]` and `KEYS[25]` share one. That can only silence a warning.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Inputs(u128);

impl Domain for Id {
    fn join(&self, other: &Self) -> Self {
        agreed(*self, other, Self::NONE)
    }
}

impl Id {
    /// The value is not known to equal any other.
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn serial(number: u64) -> Self {
        Self(1).with(number)
    }

    pub(crate) fn of_number(number: f64) -> Self {
        Self(2).with(number.to_bits())
    }

    pub(crate) fn of_text(mut text: &[u8]) -> Self {
        let mut id = Self(3);
        while let [byte, rest @ ..] = text {
            (id, text) = (id.with(u64::from(*byte) << 1), rest);
        }
        id
    }

    /// Mixes `part` into the hash. The result is odd, and so never `NONE`.
    fn with(self, part: u64) -> Self {
        Self((self.0.rotate_left(29) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1)
    }

    /// The identity of `self <operator> other`.
    pub(crate) fn combined(self, operator: u8, other: Self) -> Self {
        let is_unknown = self.0 == 0 || other.0 == 0;
        if is_unknown { Self::NONE } else { self.with(u64::from(operator) << 1).with(other.0) }
    }
}

impl Inputs {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(u128::MAX);
    pub(crate) const CLOCK: Self = Self(1 << 56);
    /// Anything else that differs from run to run.
    pub(crate) const OTHER: Self = Self(1 << 57);
    /// Something that a loop may build up: a variable that it assigns, or any table that the script makes.
    pub(crate) const TALLY: Self = Self(1 << 58);
    /// A flag that the script sets itself, as in `found = true`. A test of one may stand for any earlier test.
    pub(crate) const FLAG: Self = Self(1 << 59);
    pub(crate) const REPLIES: Self = Self(u128::MAX << 64);

    pub(crate) fn entry(table: TableName, index: usize) -> Self {
        match table {
            TableName::Keys => Self(1 << (index % 24)),
            TableName::Argv => Self(1 << (24 + index % 32)),
        }
    }

    /// A key that the script builds counts as an entry of its own, though it shares its parts with others.
    pub(crate) fn built_key(id: Id) -> Self {
        Self(1 << ((id.0 >> 20) % 56))
    }

    /// What one loop builds up. A test of its count, or of one of its lists, tells about its other lists.
    pub(crate) fn of_loop(statement: StmtId) -> Self {
        Self(1 << (55 - statement.0 % 16))
    }

    /// Marks a value that depends on `#KEYS` or `#ARGV`.
    pub(crate) fn length(table: TableName) -> Self {
        Self(1 << (60 + table as u32))
    }

    /// The inputs of the reply to a command whose words have these inputs.
    pub(crate) fn replied(self) -> Self {
        Self(self.0 << 64 | self.0 & Self::REPLIES.0)
    }

    pub(crate) fn has_reply(self) -> bool {
        self.meets(Self::REPLIES)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn filter(self, keep: impl Fn(usize) -> bool) -> Self {
        Self(self.bits().filter(|&bit| keep(bit)).fold(0, |all, bit| all | 1 << bit))
    }

    pub(crate) fn bits(self) -> impl Iterator<Item = usize> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let bit = (left != 0).then_some(left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
            bit
        })
    }
}
