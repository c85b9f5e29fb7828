//! What the code for one function is written from.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use redis_script_analyzer::contract::{Contract, Piece};
use redis_script_analyzer::declaration::{
    BlockDeclaration, Head, Lua, ScriptAttribute, WrittenSignature,
};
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
    /// Set for a method.
    pub(super) block: Option<&'a BlockDeclaration>,
    /// What errors call it: `pop` or `Queue::pop`.
    pub(super) name: String,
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
    /// Its module, from where the macro stands: `pop` or `queue::pop`.
    pub(super) fn module(&self) -> TokenStream {
        let (block, name) = (self.block.iter().map(|block| &block.module), &self.head.name);
        quote!(#(#block::)* #name)
    }

    /// Where the compiler reports that the field in `<self.field>` does not exist.
    ///
    /// All scripts point at the first template that has it, so the error appears only once.
    pub(super) fn place_of_field(&self, hole: &str) -> Span {
        let mut keys = self.block.iter().flat_map(|block| block.keys.iter().flatten());
        let key = keys.find(|key| key.pieces.contains(&Piece::Hole(hole.to_owned(), None)));
        key.map_or(self.head.name.span(), |key| key.template.span())
    }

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
