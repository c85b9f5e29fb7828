//! Checks of what Lua does with the script's values.

pub(super) mod constant_condition;
pub(super) mod escape;
pub(super) mod extra_value;
pub(super) mod global;
pub(super) mod missing_member;
pub(super) mod missing_value;
pub(super) mod needs;
pub(super) mod shadowed;
pub(super) mod text_order;
pub(super) mod types;
