//! What the code for one function is written from.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use redis_script_analyzer::contract::Contract;
use redis_script_analyzer::declaration::{Head, Lua, ScriptAttribute, WrittenSignature};
use redis_script_analyzer::{Behaviour, Sent, Source};

/// What every part of the output is made from.
pub(super) struct Expansion<'a> {
    pub(super) head: &'a Head,
    pub(super) lua: &'a Lua,
    pub(super) attribute: &'a ScriptAttribute,
    pub(super) written: &'a WrittenSignature,
    pub(super) source: &'a Source,
    pub(super) sent: &'a Sent,
    pub(super) contract: &'a Contract,
    pub(super) behaviour: &'a Behaviour,
    /// Set for a library's function.
    pub(super) member: Option<InLibrary<'a>>,
    /// The path of the `redis_script` crate.
    pub(super) runtime: TokenStream,
}

/// What a function's code needs to know of its library.
#[derive(Clone, Copy)]
pub(super) struct InLibrary<'a> {
    /// The function's name on the server.
    pub(super) loaded_name: &'a str,
    /// The Rust names of all the module's functions.
    pub(super) siblings: &'a [syn::Ident],
}

impl Expansion<'_> {
    /// `Call` or `OnceCall`, which the function returns.
    pub(super) fn call_type(&self) -> TokenStream {
        let runtime = &self.runtime;
        let name =
            if self.attribute.options.once.is_some() { quote!(OnceCall) } else { quote!(Call) };
        quote!(#runtime::#name)
    }
}

/// The path of the `redis_script` crate.
pub(super) fn runtime(attribute: &ScriptAttribute) -> TokenStream {
    attribute.runtime.as_ref().map_or_else(|| quote!(::redis_script), ToTokens::to_token_stream)
}
