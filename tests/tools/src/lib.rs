//! The maintainers' tools. Each program in `bin` is a thin shell over one module, which the tests use too.
#![expect(clippy::missing_panics_doc, clippy::must_use_candidate, reason = "test support")]

pub mod cases;
pub mod corpus;
pub mod fuzz;
pub mod mutate;
pub mod released;
pub mod tables;

use std::path::Path;

/// The checkout.
pub fn workspace() -> &'static Path {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("this package is two folders deep")
}
