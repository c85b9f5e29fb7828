//! Finds a project's declarations in its source files, for programs that run outside the compiler.

mod attributes;
mod declarations;
mod files;
mod place;
mod probed;
mod walk;

pub use declarations::{FoundDeclaration, FoundParameter, WhatToCheck, declarations_in};
pub use files::Files;
pub use place::{HERE, Place, checkout_root, is_checkout, package_root, shown};
pub use probed::with_probes;
pub use walk::{is_lua, is_rust, surroundings, walk, workspace_root};

pub use crate::rewrite::counters::{Counted, Counters};
pub use crate::rewrite::probes::{Probed, Reports};
