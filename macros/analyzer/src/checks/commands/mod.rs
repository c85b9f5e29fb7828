//! Checks of the commands that a script calls.

pub(super) mod combination;
pub(super) mod command;
pub(super) mod ignored_error;
pub(super) mod native_cas;
pub(super) mod old_behaviour;
pub(super) mod once;
pub(super) mod read_only;
pub(super) mod scan;
pub(super) mod unknown_command;
pub(super) mod version;
