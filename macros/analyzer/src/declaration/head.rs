//! A function's declaration up to its name. It is read first, so that the name exists even after an error.

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, Token, Visibility};

/// A function up to its name.
#[derive(Clone)]
pub struct Head {
    /// Its other attributes.
    pub attributes: Vec<Attribute>,
    /// Its visibility.
    pub visibility: Visibility,
    /// The word `fn`.
    pub fn_token: Token![fn],
    /// Its name.
    pub name: Ident,
    /// The generics, the parameters, the return type, and the body or `;`.
    pub(super) rest: TokenStream,
}

impl Parse for Head {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        if input.peek(Token![async]) {
            return Err(
                input.error("remove `async`: the function builds a call, which has `invoke_async`")
            );
        }
        let fn_token = input.parse().map_err(|error| {
            let message = "expected a plain function, `fn name();`, or for a library `mod name {}`";
            syn::Error::new(error.span(), message)
        })?;
        Ok(Self { attributes, visibility, fn_token, name: input.parse()?, rest: input.parse()? })
    }
}
