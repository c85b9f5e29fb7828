//! Expressions: what each one can be.

pub(super) mod command;
pub(super) mod entries;
pub(super) mod expression;
pub(super) mod fields;
pub(super) mod foreign;
pub(super) mod library;
pub(super) mod operators;
pub(super) mod presence;
