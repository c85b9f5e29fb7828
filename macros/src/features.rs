//! This crate's Cargo features. The benchmark that includes `expand` has a module of its own for them.

pub(crate) const ONCE: bool = cfg!(feature = "once");
pub(crate) const FRED: bool = cfg!(feature = "fred");
