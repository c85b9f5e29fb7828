//! Libraries of Redis Functions.
//!
//! `#[redis_script("shop.lua")] mod shop {}` gives a Rust function for each of the library's, and
//! `shop::LIBRARY`. A call loads its library when the server lacks it, so most programs need nothing
//! from this module.

mod load;
mod miss;
mod prune;
mod refusal;

use std::fmt;

pub use load::Load;
pub(crate) use miss::{is_missing, make_sure, recover};
pub use prune::Prune;
pub(crate) use refusal::explain;

use crate::script::LibraryText;

/// One version of a library. The macro declares it as the module's `LIBRARY`.
#[derive(Clone, Copy)]
pub struct Library(&'static LibraryText);

impl Library {
    #[doc(hidden)]
    #[must_use]
    pub const fn __new(text: &'static LibraryText) -> Self {
        Self(text)
    }

    /// Its name on the server, such as `shop_1f0e3dad99908345`. With `fixed_names` that is `shop`.
    #[must_use]
    pub fn name(self) -> &'static str {
        self.0.loaded_name
    }

    /// The text for `FUNCTION LOAD`.
    #[must_use]
    pub fn source(self) -> &'static str {
        self.0.source
    }

    /// Loads it, on every primary of a cluster, in place of any library of the same [`name`](Self::name).
    ///
    /// It is for a deploy step, where the application's own user may not load libraries, and for
    /// replacing a library that has `fixed_names`.
    pub fn load(self) -> Load {
        Load(self)
    }

    /// Deletes its other versions, on every primary of a cluster.
    ///
    /// A program that still runs one of them loads it again with its next call.
    pub fn prune(self) -> Prune {
        Prune(self)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Library").field(&self.name()).finish()
    }
}
