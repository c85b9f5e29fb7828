//! What a write expects to find.

use std::fmt;

use redis::Cmd;

use super::Digest;
use crate::args::to_bytes;
use crate::{Arg, Result};

/// The condition of a [`set`](super::Cas::set) or a [`delete`](super::Cas::delete).
///
/// A missing key equals nothing and differs from everything. A key that is not a string is a
/// `WRONGTYPE` error.
#[derive(Clone)]
pub struct Expect(pub(super) Result<Condition>);

#[derive(Clone)]
pub(super) enum Condition {
    Value(Relation, Vec<u8>),
    Digest(Relation, Digest),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Relation {
    Equals,
    Differs,
}

#[expect(clippy::needless_pass_by_value, reason = "an `Arg` may be a reference already")]
impl Expect {
    /// The key holds `value`.
    #[must_use]
    pub fn value(value: impl Arg) -> Self {
        Self::of_value(Relation::Equals, &value)
    }

    /// The key does not hold `value`.
    #[must_use]
    pub fn not_value(value: impl Arg) -> Self {
        Self::of_value(Relation::Differs, &value)
    }

    /// The key holds a value with this digest.
    #[must_use]
    pub fn digest(digest: Digest) -> Self {
        Self(Ok(Condition::Digest(Relation::Equals, digest)))
    }

    /// The key does not hold a value with this digest.
    #[must_use]
    pub fn not_digest(digest: Digest) -> Self {
        Self(Ok(Condition::Digest(Relation::Differs, digest)))
    }

    fn of_value(relation: Relation, value: &impl Arg) -> Self {
        Self(to_bytes("the expected value", value).map(|bytes| Condition::Value(relation, bytes)))
    }
}

impl fmt::Debug for Expect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Expect").finish_non_exhaustive()
    }
}

impl Condition {
    /// Appends the option that `SET` and `DELEX` share.
    pub(super) fn append_to<'c>(&self, cmd: &'c mut Cmd) -> &'c mut Cmd {
        match self {
            Self::Value(Relation::Equals, value) => cmd.arg("IFEQ").arg(value),
            Self::Value(Relation::Differs, value) => cmd.arg("IFNE").arg(value),
            Self::Digest(Relation::Equals, digest) => cmd.arg("IFDEQ").arg(digest.to_string()),
            Self::Digest(Relation::Differs, digest) => cmd.arg("IFDNE").arg(digest.to_string()),
        }
    }
}
