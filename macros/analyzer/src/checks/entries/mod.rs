//! Checks of `KEYS` and `ARGV` against their declaration.

pub(super) mod counts;
pub(super) mod header_mismatch;
pub(super) mod indices;
pub(super) mod misnamed;
pub(super) mod no_header;
pub(super) mod proposal;
mod prose_names;
pub(super) mod swapped;
pub(super) mod unused;
