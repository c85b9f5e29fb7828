//! The maintainers' tools. Each program in `bin` is a thin shell over one module, which the tests use too.
#![expect(
    clippy::missing_errors_doc,
    clippy::missing_panics_doc,
    clippy::must_use_candidate,
    reason = "test support"
)]

pub mod cases;
pub mod corpus;
pub mod fixes;
pub mod fuzz;
pub mod mutate;
pub mod released;
pub mod tables;

use std::path::Path;

use redis_script_analyzer::CheckSet;

/// The last set of checks that a user can ask for.
pub fn newest_set() -> CheckSet {
    let sets = (1..=u8::MAX).map_while(|number| number.to_string().parse().ok());
    sets.last().expect("there is a first set")
}

/// The checkout.
pub fn workspace() -> &'static Path {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2);
    root.expect("this package is two folders deep")
}
