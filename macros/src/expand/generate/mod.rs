//! Writes the function, its module, and the compiler's messages.

mod docs;
mod encode;
mod findings;
mod keys;
mod names;
mod parameters;
mod params;
mod reply;
mod script;

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use redis_script_analyzer::Report;
use redis_script_analyzer::contract::Contract;
use redis_script_analyzer::declaration::{Declaration, Head, ScriptAttribute, WrittenSignature};

use findings::Findings;
use names::Aliases;
use parameters::Parameters;

/// What every part of the output is made from.
struct Input<'a> {
    head: &'a Head,
    attribute: &'a ScriptAttribute,
    written: &'a WrittenSignature,
    report: &'a Report,
    contract: &'a Contract,
    /// The path of the `redis_script` crate.
    runtime: TokenStream,
}

pub(super) fn items(declaration: &Declaration, report: &Report) -> TokenStream {
    let Declaration { head, attribute, written } = declaration;
    let Findings { errors, warnings } = Findings::of(attribute, report);
    // Reading the files through the compiler makes it build again when one of them changes.
    let paths = report.source.files.iter().filter_map(|file| file.path.to_str());
    let tracking = quote!(#(const _: &[u8] = ::core::include_bytes!(#paths);)*);
    let Some(contract) = &report.contract else {
        return stub(head, &quote!(#errors #tracking const _: () = { #warnings };));
    };
    let runtime = attribute
        .runtime
        .as_ref()
        .map_or_else(|| quote!(::redis_script), ToTokens::to_token_stream);
    let input = Input { head, attribute, written, report, contract, runtime };

    let Head { attributes, visibility, fn_token, name, .. } = head;
    let (runtime, mut aliases) = (&input.runtime, Aliases::new(name));
    let parameters = Parameters::of(&input);
    let reply::Reply { ty: reply, items: reply_items } = reply::generate(&input, &mut aliases);
    let params::Params { definition, call } =
        params::generate(&input, &parameters, &reply, &mut aliases);
    let keys = keys::module(&input, &parameters, &mut aliases);
    let prose = docs::prose(&input);
    let function_docs = docs::function(&input, &prose);
    let (body, script) = (encode::body(&input, &parameters), script::items(&input));
    let generics = &parameters.generics;
    let typed =
        parameters.list.iter().map(|parameters::Parameter { name, ty, .. }| quote!(#name: #ty));
    quote! {
        #errors

        #(#attributes)*
        #function_docs
        #[allow(non_snake_case, clippy::too_many_arguments, clippy::fn_params_excessive_bools)]
        #[allow(clippy::needless_pass_by_value, clippy::ptr_arg, clippy::implicit_hasher)]
        #visibility #fn_token #name #generics(#(#typed),*) -> #runtime::Call<#reply> {
            #tracking
            #warnings
            #body
        }

        #[doc = #prose]
        #[allow(dead_code, non_snake_case, non_camel_case_types, clippy::pub_underscore_fields)]
        #visibility mod #name {
            #script
            #definition
            #reply_items
            #keys
        }

        #call
        #aliases
    }
}

/// Stands for a script whose parameters are unknown.
///
/// No function accepts every call. But an import from a module in which a macro failed gives a name
/// about which the compiler says nothing more, whether it is called or used as a module.
pub(super) fn stub(Head { visibility, name, .. }: &Head, errors: &TokenStream) -> TokenStream {
    let failed = format_ident!("__{}_failed", name);
    quote! {
        mod #failed { #errors }
        #[allow(unused_imports)]
        #visibility use #failed::#name;
    }
}
