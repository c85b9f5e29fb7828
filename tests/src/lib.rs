//! What the tests, the benchmarks and the maintainers' tools share.
#![expect(clippy::missing_panics_doc, clippy::must_use_candidate, reason = "test support")]

pub mod app;
pub mod connect;
pub mod corpus;
pub mod fuzz;
pub mod measure;
pub mod mutate;
pub mod tables;
