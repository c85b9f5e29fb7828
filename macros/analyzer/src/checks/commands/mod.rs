//! Checks of the commands that a script calls.

pub(super) mod command;
pub(super) mod native_cas;
pub(super) mod read_only;
pub(super) mod scan;
pub(super) mod unknown_command;
pub(super) mod version;
