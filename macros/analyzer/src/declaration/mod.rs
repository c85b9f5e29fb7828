//! Reads a Rust declaration: `#[redis_script("path", options)] fn name(signature);`.
//!
//! The macro and the command line both start here, so they cannot disagree.

mod attribute;
mod head;
mod signature;

use std::path::Path;

use proc_macro2::TokenStream;

pub use attribute::ScriptAttribute;
pub use head::Head;
pub use signature::{WrittenParameter, WrittenSignature, item_type};

use crate::Report;

/// A function under `#[redis_script]`.
pub struct Declaration {
    /// All up to its name.
    pub head: Head,
    /// The attribute's arguments.
    pub attribute: ScriptAttribute,
    /// The parameters and the return type.
    pub written: WrittenSignature,
}

impl Declaration {
    /// Reads the attribute's `arguments`, and what follows `head`.
    ///
    /// # Errors
    /// When either is malformed.
    pub fn parse(arguments: TokenStream, head: Head) -> syn::Result<Self> {
        let attribute = syn::parse2(arguments)?;
        let written = WrittenSignature::parse(head.rest.clone())?;
        Ok(Self { head, attribute, written })
    }

    /// Checks the script of a package whose `Cargo.toml` is in `root`.
    #[must_use]
    pub fn check(&self, root: &Path) -> Report {
        let ScriptAttribute { path, options, .. } = &self.attribute;
        crate::check_file(root, &path.value(), &self.written.signature(), options)
    }
}
