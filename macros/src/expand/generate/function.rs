//! Puts the parts together into one function and its module.

use proc_macro2::TokenStream;
use quote::quote;
use redis_script_analyzer::declaration::Head;

use super::expansion::Expansion;
use super::names::Aliases;
use super::parameters::{self, Parameters};
use super::{docs, encode, keys, lints, params, reply, script};

/// The function, whose body starts with `first`, and its module.
pub(super) fn function(input: &Expansion<'_>, first: &TokenStream) -> TokenStream {
    let Head { attributes, visibility, fn_token, name, .. } = input.head;
    let (call_type, mut aliases) = (input.call_type(), Aliases::new(name));
    let parameters = Parameters::of(input);
    let reply::ReplyCode { ty: reply, items: reply_items } = reply::generate(input, &mut aliases);
    let params::ParamsCode { definition, call } =
        params::generate(input, &parameters, &reply, &mut aliases);
    let keys = keys::module(input, &parameters, &mut aliases);
    let prose = docs::prose(input);
    let function_docs = docs::function(input, &prose);
    let (body, script) = (encode::body(input, &parameters), script::items(input));
    let generics = &parameters.generics;
    let typed =
        parameters.list.iter().map(|parameters::ParameterCode { name, ty, .. }| quote!(#name: #ty));
    let naming = lints::naming(input);
    // The compiler has not yet applied the `#[cfg]` of a function in a library's module, so each item needs it.
    let cfg = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let cfg = quote!(#(#cfg)*);
    let aliases = aliases.into_items();
    quote! {
        #(#attributes)*
        #function_docs
        #naming
        #[allow(clippy::too_many_arguments, clippy::fn_params_excessive_bools)]
        #[allow(clippy::needless_pass_by_value, clippy::ptr_arg, clippy::implicit_hasher)]
        #visibility #fn_token #name #generics(#(#typed),*) -> #call_type<#reply> {
            #first
            #body
        }

        #cfg
        #[doc = #prose]
        #naming
        #[allow(dead_code, clippy::pub_underscore_fields)]
        #visibility mod #name {
            #script
            #definition
            #reply_items
            #keys
        }

        #cfg #call
        #(#cfg #aliases)*
    }
}
