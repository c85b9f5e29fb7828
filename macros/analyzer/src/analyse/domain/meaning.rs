//! What a number or a string probably stands for.

use super::{Domain, agreed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Meaning {
    /// A constant takes the meaning of what it is the default for: `id or 0` is an identifier.
    Constant,
    /// An entry that is declared as a string.
    Text,
    /// Its name is that of an ID, so every digit counts.
    Identifier,
    /// The reply of `LLEN` and its like, which is 0 exactly when the key is missing.
    Size,
    /// How many items are wanted, by its name. Such a number added to a position is one too.
    Count,
    /// A position, by its name or because something was subtracted. No later name makes it a count.
    Rank,
    Cursor,
    /// The second item of `TIME`, which has one to six digits.
    Microseconds,
    /// An odd item of a reply with `WITHSCORES`.
    Member,
    /// An even item of such a reply.
    Score,
    /// Each item of such a reply in turn.
    MemberOrScore,
    /// Each item of `HGETALL` in turn.
    FieldOrValue,
    /// The counter of a loop over one of those two replies.
    Position,
    Unknown,
}

impl Domain for Meaning {
    fn join(&self, other: &Self) -> Self {
        match (*self, *other) {
            (Self::Constant, meaning) | (meaning, Self::Constant) => meaning,
            _ => agreed(*self, other, Self::Unknown),
        }
    }
}
