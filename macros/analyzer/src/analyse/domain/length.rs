//! How many items a table probably has.

use super::{Domain, Number};
use crate::parse::ast::ExprId;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Length {
    /// What `#t` gives. Its risks say whether the table may be empty, or grows with the data.
    pub(crate) count: Number,
    /// A store that may have left a nil between two items, where the list then ends.
    pub(crate) hole: Option<ExprId>,
}

impl Domain for Length {
    fn join(&self, other: &Self) -> Self {
        Self { count: self.count.join(&other.count), hole: self.hole.max(other.hole) }
    }

    fn widen(&self, next: &Self) -> Self {
        Self { count: self.count.widen(&next.count), ..self.join(next) }
    }
}

impl Length {
    pub(crate) const ANY: Self = Self::of(Number::NATURAL);

    pub(crate) const fn of(count: Number) -> Self {
        Self { count, hole: None }
    }
}
