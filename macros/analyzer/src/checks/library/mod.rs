//! What only a library of functions can get wrong.

pub(super) mod load_time;
pub(super) mod registration;
