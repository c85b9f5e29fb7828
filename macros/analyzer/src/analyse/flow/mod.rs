//! Statements: the paths that a script can take, and the variables along them.

pub(super) mod branch;
pub(super) mod env;
pub(super) mod function;
pub(super) mod loops;
pub(super) mod statement;
