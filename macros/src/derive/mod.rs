//! `#[derive(Arg)]` and `#[derive(FromReply)]`.

mod arg;
mod bounds;
mod case;
mod from_reply;
mod input;
mod spelling;

use proc_macro2::TokenStream;

use input::DerivedType;

pub(crate) fn arg(tokens: TokenStream) -> syn::Result<TokenStream> {
    arg::generate(&DerivedType::read(&syn::parse2(tokens)?)?)
}

pub(crate) fn from_reply(tokens: TokenStream) -> syn::Result<TokenStream> {
    from_reply::generate(&DerivedType::read(&syn::parse2(tokens)?)?)
}
