//! What a table probably holds. Its length differs from path to path, and so is kept in a note.

use std::collections::BTreeMap;

use crate::analyse::domain::{Inputs, Value};
use crate::parse::ast::ExprId;

/// Each value comes with the expression that gave it.
#[derive(Default)]
pub(crate) struct Contents<'a> {
    /// A constructor's items come first.
    pub(crate) items: Vec<(Value<'a>, ExprId)>,
    /// How many of the items are still where the constructor put them.
    pub(crate) in_place: usize,
    pub(crate) fields: BTreeMap<&'a [u8], (Value<'a>, ExprId)>,
    pub(crate) handled: Handled,
    /// Set once a loop has added to it: `Tested::count` at that time, and the inputs of the loop and of what it walked.
    /// A later test of those inputs may show that the table is not empty.
    pub(crate) filled: Option<(u32, Inputs)>,
}

bitflags::bitflags! {
    /// What has happened to a table, on any path.
    #[derive(Clone, Copy, Default)]
    pub(crate) struct Handled: u8 {
        /// The script has stored something in it.
        const EDITED = 1;
        /// It has a value under a computed key that may be a number.
        const INDEXED = 1 << 1;
        /// It has a value under a computed key that is no number.
        const KEYED = 1 << 2;
        /// The script knows whether it has an item: it tests one, or stores one in a table from outside.
        const PEEKED = 1 << 3;
        /// The script tests its length.
        const MEASURED = 1 << 4;
        /// It came from `HMGET` or `MGET`, and some of its items may be `false`.
        const SPARSE = 1 << 5;
        /// It holds text from the caller or from stored data.
        const FOREIGN = 1 << 6;
        /// Its items may have been moved, replaced or removed.
        const MOVED = 1 << 7;
    }
}

impl Contents<'_> {
    pub(crate) fn was(&self, handled: Handled) -> bool {
        self.handled.intersects(handled)
    }
}
