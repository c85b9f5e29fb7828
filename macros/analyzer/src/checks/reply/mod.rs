//! Checks of what the script returns.

pub(super) mod declared;
mod fit;
pub(super) mod hidden_case;
mod likely;
pub(super) mod lossy_reply;
pub(super) mod own_errors;
pub(super) mod raised_error;
pub(super) mod reserved_error;
pub(super) mod unused_case;
