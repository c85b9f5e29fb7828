//! Checks of what the script returns.

pub(super) mod declared;
mod fit;
pub(super) mod lossy_reply;
pub(super) mod reserved_error;
