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
    /// What the value is when it is missing: nil, `false`, the empty string or `cjson.null`.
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
    /// A variable holds nil or `false`, as after `local x`. This draws no warning until it becomes `Unassigned`.
    Placeholder,
    /// A branch or a loop may leave that placeholder in the variable.
    Unassigned,
    /// One path through a helper returns nil or `false`, or runs off its end.
    NoResult,
    /// `list[1]` of a list that a loop may leave empty.
    NotFilled,
    /// A condition such as `x == nil or …` is true for it.
    LetThrough,
    /// It is a field of a JSON document that the script tests for nil, and not for `cjson.null`.
    Null,
}

impl Domain for Option<Absence> {
    /// One reason is enough for a warning, so the later one in the text stands for both.
    fn join(&self, other: &Self) -> Self {
        *self.max(other)
    }
}
