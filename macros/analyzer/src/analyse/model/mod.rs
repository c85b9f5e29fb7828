//! What each operation of Lua and Redis makes of the values that it gets. Nothing here follows control flow.

pub(super) mod entries;
pub(super) mod guards;
pub(super) mod keys;
pub(super) mod library;
pub(super) mod names;
pub(super) mod operators;
pub(super) mod replies;
pub(super) mod tables;
