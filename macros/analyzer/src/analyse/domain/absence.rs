//! Why a value may be missing.

use super::Domain;
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;

/// A reason to expect that a value is missing, which no test has ruled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Absence {
    /// The expression that may give nothing.
    pub(crate) at: ExprId,
    pub(crate) why: Why,
    /// What the value is when it is missing: nil, `false`, or the empty string.
    pub(crate) kinds: Kinds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Why {
    /// `GET` of a key that does not exist.
    NoKey,
    /// `reply[1]` of an empty reply.
    NoItem,
    /// The caller left out an entry of this table.
    NoEntry(TableName),
    /// The caller passed `None`.
    PassedNone,
    /// A call of a helper left out this parameter.
    NoArgument,
}

impl Domain for Option<Absence> {
    /// One reason is enough for a warning, so the later one in the text stands for both.
    fn join(&self, other: &Self) -> Self {
        *self.max(other)
    }
}
