//! Checks of tables, and of the loops over them.

pub(super) mod always_true;
pub(super) mod loops;
pub(super) mod lossy_json;
pub(super) mod table_shape;
pub(super) mod unpack;
