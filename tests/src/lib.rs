//! What the tests and the benchmarks share.
#![expect(clippy::missing_panics_doc, clippy::must_use_candidate, reason = "test support")]

pub mod app;
pub mod connect;
pub mod measure;
mod no_network;
mod opaque;
pub mod proxy;
