//! Reads a Rust declaration: `#[redis_script("path", options)] fn name(signature);`.
//!
//! The macro and the command line both start here, so they cannot disagree.

mod attribute;
mod block;
mod head;
mod key;
mod lifetime;
mod lua;
mod module;
mod signature;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Ident;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};

use attribute::ItemKind;
pub use attribute::ScriptAttribute;
pub use block::{BlockDeclaration, BlockHead, BlockItem, MethodOf};
pub use head::Head;
pub use key::KeyMethod;
pub use lua::Lua;
pub use module::{DeclaredFunction, LibraryDeclaration, ModuleHead};
pub use signature::{Receiver, WrittenParameter, WrittenSignature, item_type};

use crate::contract::Signature;
use crate::{Loaded, Loader, Location, Options};

/// A function under `#[redis_script]`, or a method under `#[script]`.
pub struct Declaration {
    /// All up to its name.
    pub head: Head,
    /// Where its script is.
    pub lua: Lua,
    /// The attribute's options.
    pub attribute: ScriptAttribute,
    /// The parameters and the return type.
    pub written: WrittenSignature,
    /// Set for a method.
    pub method_of: Option<MethodOf>,
}

impl Declaration {
    /// Reads what follows `head`, and the attribute's `arguments`, which override the package's options.
    ///
    /// # Errors
    /// When either is malformed.
    pub fn parse(arguments: TokenStream, head: Head, package: &Options) -> syn::Result<Self> {
        let mut function = Self::read(arguments, head, package, syn::parse::Parse::parse)?;
        function.written = function.written.of_function(&function.head.name);
        Ok(function)
    }

    /// Reads a method. Its own options override those of its `block`, whose scripts are in `module`.
    fn method(
        arguments: TokenStream,
        head: &Head,
        mut of: MethodOf,
        module: &Ident,
        block: &ScriptAttribute,
    ) -> syn::Result<Self> {
        let name = &head.name;
        let mut method =
            Self::read(arguments, head.clone(), &block.options, WrittenSignature::of_method)?;
        method.written = method.written.of_function(&quote::quote!(#module::#name));
        method.attribute.runtime = method.attribute.runtime.or(block.runtime.clone());
        for ty in method.written.parameters.iter().map(|it| &it.ty).chain(&method.written.reply) {
            if let Some(message) = of.block.refuse(&ty.to_token_stream().to_string()) {
                return Err(syn::Error::new_spanned(ty, message));
            }
        }
        of.block.has_receiver = method.written.receiver.is_some();
        Ok(Self { method_of: Some(of), ..method })
    }

    fn read(
        arguments: TokenStream,
        head: Head,
        outer: &Options,
        signature: fn(ParseStream<'_>) -> syn::Result<WrittenSignature>,
    ) -> syn::Result<Self> {
        let function = |input: ParseStream<'_>| Ok((signature(input)?, input.parse()?));
        let (written, end): (_, TokenStream) = function.parse2(head.rest.clone())?;
        let attribute = |input: ParseStream<'_>| {
            let lua = Lua::parse(input, end)?;
            Ok((lua, ScriptAttribute::parse(input, outer.clone(), ItemKind::Script)?))
        };
        let (lua, attribute) = attribute.parse2(arguments)?;
        Ok(Self { head, lua, attribute, written, method_of: None })
    }

    /// What errors and tools call it: `pop`, or for a method `Queue::pop`.
    #[must_use]
    pub fn name(&self) -> String {
        let name = self.head.name.unraw();
        self.method_of.as_ref().map_or_else(|| name.to_string(), |of| format!("{}::{name}", of.ty))
    }

    /// What it says about the contract.
    #[must_use]
    pub fn signature(&self) -> Signature {
        let block = self.method_of.as_ref().map(|of| of.block.clone());
        Signature { block, ..self.written.signature() }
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
