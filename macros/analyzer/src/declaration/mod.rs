//! Reads a Rust declaration: `#[redis_script("path", options)] fn name(signature);`.
//!
//! The macro and the command line both start here, so they cannot disagree.

mod attribute;
mod head;
mod lifetime;
mod lua;
mod module;
mod signature;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};

use attribute::ItemKind;
pub use attribute::ScriptAttribute;
pub use head::Head;
pub use lua::Lua;
pub use module::{DeclaredFunction, LibraryDeclaration, ModuleHead};
pub use signature::{WrittenParameter, WrittenSignature, item_type};

use crate::{Loaded, Loader, Location, Options};

/// A function under `#[redis_script]`.
pub struct Declaration {
    /// All up to its name.
    pub head: Head,
    /// Where its script is.
    pub lua: Lua,
    /// The attribute's options.
    pub attribute: ScriptAttribute,
    /// The parameters and the return type.
    pub written: WrittenSignature,
}

impl Declaration {
    /// Reads what follows `head`, and the attribute's `arguments`, which override the package's options.
    ///
    /// # Errors
    /// When either is malformed.
    pub fn parse(arguments: TokenStream, head: Head, package: &Options) -> syn::Result<Self> {
        let function = |input: ParseStream<'_>| Ok((input.parse()?, input.parse()?));
        let (written, end): (WrittenSignature, TokenStream) = function.parse2(head.rest.clone())?;
        let attribute = |input: ParseStream<'_>| {
            Ok((
                Lua::parse(input, end)?,
                ScriptAttribute::parse(input, package.clone(), ItemKind::Script)?,
            ))
        };
        let (lua, attribute) = attribute.parse2(arguments)?;
        let written = written.of_function(&head.name);
        Ok(Self { head, lua, attribute, written })
    }

    /// Reads the script. `locate` gives the file and line of an inline script's literal.
    pub fn load(&self, loader: Loader<'_>, locate: impl Fn(Span) -> Location) -> Loaded {
        match &self.lua {
            Lua::File(path) => loader.file(&path.value()),
            Lua::Inline(text) => {
                loader.inline(&text.to_token_stream().to_string(), locate(text.span()))
            }
        }
    }

    /// The Rust token that the compiler underlines for a finding in the Lua.
    #[must_use]
    pub fn span(&self) -> Span {
        match &self.lua {
            Lua::File(path) => path.span(),
            Lua::Inline(_) => self.head.name.span(),
        }
    }
}
