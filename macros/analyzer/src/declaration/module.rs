//! Reads a library's declaration: `#[redis_script("path", options)] mod name { … }`.

use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, Error, Ident, LitStr, Token, Visibility};

use super::attribute::end_of_argument;
use super::{Head, ItemKind, ScriptAttribute, WrittenSignature};
use crate::{Options, RequestedFunction};

/// A module up to its name. It is read first, so that the name exists even after an error.
#[derive(Clone)]
pub struct ModuleHead {
    /// Its other attributes.
    pub attributes: Vec<Attribute>,
    /// Its visibility.
    pub visibility: Visibility,
    /// Its name.
    pub name: Ident,
    /// The braces.
    rest: TokenStream,
}

impl Parse for ModuleHead {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![mod]>()?;
        Ok(Self { attributes, visibility, name: input.parse()?, rest: input.parse()? })
    }
}

/// A module under `#[redis_script]`.
pub struct LibraryDeclaration {
    /// All up to its name.
    pub head: ModuleHead,
    /// The library's file, relative to the package.
    pub path: LitStr,
    /// The attribute's options.
    pub attribute: ScriptAttribute,
    /// Its `//!` comments and `#![…]` attributes.
    pub inner_attributes: Vec<Attribute>,
    /// The functions that it lists. Without any, it has all that have a header.
    pub functions: Vec<DeclaredFunction>,
}

/// A function inside a library's module.
pub struct DeclaredFunction {
    /// All up to its name, without `#[script(…)]`.
    pub head: Head,
    /// Its name in Lua.
    pub lua_name: String,
    /// The parameters and the return type.
    pub written: WrittenSignature,
}

impl LibraryDeclaration {
    /// Reads what follows `head`, and the attribute's `arguments`, which override the package's options.
    ///
    /// # Errors
    /// When either is malformed.
    pub fn parse(arguments: TokenStream, head: ModuleHead, package: &Options) -> syn::Result<Self> {
        let attribute = |input: ParseStream<'_>| {
            let path = input.parse().map_err(|error| {
                let message = "expected the library's path: `#[redis_script(\"library.lua\")]`";
                Error::new(error.span(), message)
            })?;
            end_of_argument(input)?;
            Ok((path, ScriptAttribute::parse(input, package.clone(), ItemKind::Library)?))
        };
        let body = |input: ParseStream<'_>| {
            let inside;
            syn::braced!(inside in input);
            let inner_attributes = inside.call(Attribute::parse_inner)?;
            let functions = std::iter::from_fn(|| (!inside.is_empty()).then(|| inside.parse()));
            Ok((inner_attributes, functions.collect::<syn::Result<_>>()?))
        };
        let (path, attribute) = attribute.parse2(arguments)?;
        let (inner_attributes, functions) = body.parse2(head.rest.clone())?;
        Ok(Self { head, path, attribute, inner_attributes, functions })
    }

    /// The functions that the library must register for it.
    #[must_use]
    pub fn requests(&self) -> Vec<RequestedFunction> {
        let request = |function: &DeclaredFunction| RequestedFunction {
            name: function.lua_name.clone(),
            signature: function.written.signature(),
        };
        self.functions.iter().map(request).collect()
    }
}

impl Parse for DeclaredFunction {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        const FORM: &str = "a library's module holds only functions without a body, such as \
                            `pub fn name();`; put types and `use` outside it";
        let in_form = |error: Error| Error::new(error.span(), FORM);
        let mut tokens = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![;]) {
            tokens.extend([input.parse::<TokenTree>()?]);
        }
        let mut head: Head = syn::parse2(tokens).map_err(in_form)?;
        let signature = |input: ParseStream<'_>| {
            let written: WrittenSignature = input.parse()?;
            if input.is_empty() { Ok(written) } else { Err(input.error(FORM)) }
        };
        let written = signature.parse2(head.rest.clone())?.of_function(&head.name);
        input.parse::<Token![;]>()?;

        let mut lua_name = head.name.unraw().to_string();
        for attribute in head.attributes.extract_if(.., |it| it.path().is_ident("script")) {
            attribute.parse_nested_meta(|meta| {
                if !meta.path.is_ident("rename") {
                    return Err(meta.error("a library's function takes only `rename = \"name\"`"));
                }
                lua_name = meta.value()?.parse::<LitStr>()?.value();
                Ok(())
            })?;
        }
        Ok(Self { head, lua_name, written })
    }
}
