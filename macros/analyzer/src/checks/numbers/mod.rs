//! Checks of the numbers that a script computes and sends.

pub(super) mod built_key;
pub(super) mod operand;
pub(super) mod operand_order;
pub(super) mod precision;
pub(super) mod unit;
