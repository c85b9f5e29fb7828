//! What a table probably holds. Its length is in its [`Estimate`], and so differs from path to path.

use std::collections::BTreeMap;

use super::{Absence, Estimate, Gap, Id, Inputs};
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::server::meanings::ItemOrder;

/// An index into the tables of [`Facts`](crate::analyse::Facts). `KEYS` and `ARGV` come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TableId(pub(crate) usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum TableLayout {
    /// The script made it.
    Own,
    Entries(TableName),
    /// A flat reply.
    List(ItemOrder),
    /// A reply of items that are not followed.
    Nested,
    /// The reply of `HMGET` and its like.
    Slots {
        key: Id,
        may_be_missing: bool,
    },
    Clock,
    /// A cursor and this list.
    Page(TableId),
    /// The entries of a stream, each like this one.
    Events(TableId),
    /// An ID and these fields.
    Event(TableId),
    /// From `cjson.decode`.
    Decoded,
}

/// What is known of one table, on any path.
#[expect(clippy::struct_excessive_bools, reason = "each is independent of the others")]
pub(crate) struct Contents<'a> {
    pub(crate) layout: TableLayout,
    pub(crate) made_at: ExprId,
    /// What the script put there, each with the expression that gave it. A constructor's come first.
    pub(crate) items: Vec<(Estimate, ExprId)>,
    /// How many of the items are still where the constructor put them.
    pub(super) in_place: usize,
    pub(crate) fields: BTreeMap<&'a [u8], (Estimate, ExprId)>,
    /// The script has stored something in it.
    pub(crate) is_edited: bool,
    /// Something was stored under a key that may be a number.
    pub(crate) is_indexed: bool,
    /// Something was stored under a string.
    pub(crate) is_keyed: bool,
    /// The script tests one of its items.
    pub(crate) is_peeked: bool,
    /// The script tests its length.
    pub(crate) is_measured: bool,
    /// By the clock of tests, when a loop last added to it.
    pub(super) filled_at: u32,
    /// The inputs of the tables that those loops walked.
    pub(super) filled_from: Inputs,
}

/// What an `unpack` spreads.
#[derive(Clone, Debug)]
pub(crate) struct Unpacked {
    pub(crate) list: Estimate,
    /// Its first items.
    pub(crate) items: Vec<Estimate>,
}

impl TableId {
    pub(super) fn of_entries(name: TableName) -> Self {
        Self(name as usize)
    }
}

impl Contents<'_> {
    pub(crate) fn new(layout: TableLayout, made_at: ExprId) -> Self {
        Self {
            layout,
            made_at,
            items: Vec::new(),
            in_place: 0,
            fields: BTreeMap::new(),
            is_edited: false,
            is_indexed: false,
            is_keyed: false,
            is_peeked: false,
            is_measured: false,
            filled_at: 0,
            filled_from: Inputs::NONE,
        }
    }

    pub(crate) fn gap_of_items(&self) -> Option<Gap> {
        let may_be_missing = matches!(self.layout, TableLayout::Slots { may_be_missing: true, .. });
        let gap = Gap { why: Absence::Reply, kinds: Kinds::FALSE, at: self.made_at };
        (may_be_missing && !self.is_edited && !self.is_peeked).then_some(gap)
    }
}
