//! Writes the function, its module, and the compiler's messages.

mod docs;
mod encode;
mod findings;
mod keys;
mod lints;
mod names;
mod parameters;
mod params;
mod reply;
mod script;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use redis_script_analyzer::contract::Contract;
use redis_script_analyzer::declaration::{
    Declaration, Head, Lua, ScriptAttribute, WrittenSignature,
};
use redis_script_analyzer::{Package, Report};

use findings::Findings;
use names::Aliases;
use parameters::Parameters;

/// What every part of the output is made from.
struct Input<'a> {
    head: &'a Head,
    lua: &'a Lua,
    attribute: &'a ScriptAttribute,
    written: &'a WrittenSignature,
    report: &'a Report,
    contract: &'a Contract,
    /// The path of the `redis_script` crate.
    runtime: TokenStream,
}

pub(super) fn items(declaration: &Declaration, package: &Package, report: &Report) -> TokenStream {
    let Declaration { head, lua, attribute, written } = declaration;
    let Findings { errors, warnings } = Findings::of(declaration, report);
    // Reading the files through the compiler makes it build again when one of them changes.
    let files = report.source.files.iter().filter(|file| !file.is_inline()).map(|file| &file.path);
    let paths = files.chain(&package.manifests).filter_map(|path| path.to_str());
    let tracking = quote!(const _: &[&[u8]] = &[#(::core::include_bytes!(#paths)),*];);
    let Some(contract) = &report.contract else {
        return stub(head, &quote!(#errors #tracking const _: () = { #warnings };));
    };
    let runtime = attribute
        .runtime
        .as_ref()
        .map_or_else(|| quote!(::redis_script), ToTokens::to_token_stream);
    let input = Input { head, lua, attribute, written, report, contract, runtime };

    let Head { attributes, visibility, fn_token, name, .. } = head;
    let (runtime, mut aliases) = (&input.runtime, Aliases::new(name));
    let parameters = Parameters::of(&input);
    let reply::ReplyCode { ty: reply, items: reply_items } = reply::generate(&input, &mut aliases);
    let params::ParamsCode { definition, call } =
        params::generate(&input, &parameters, &reply, &mut aliases);
    let keys = keys::module(&input, &parameters, &mut aliases);
    let prose = docs::prose(&input);
    let function_docs = docs::function(&input, &prose);
    let (body, script) = (encode::body(&input, &parameters), script::items(&input));
    let generics = &parameters.generics;
    let typed =
        parameters.list.iter().map(|parameters::ParameterCode { name, ty, .. }| quote!(#name: #ty));
    let (naming, outside_impl) = (lints::naming(&input), outside_impl(name));
    quote! {
        #errors
        #outside_impl

        #(#attributes)*
        #function_docs
        #naming
        #[allow(clippy::too_many_arguments, clippy::fn_params_excessive_bools)]
        #[allow(clippy::needless_pass_by_value, clippy::ptr_arg, clippy::implicit_hasher)]
        #visibility #fn_token #name #generics(#(#typed),*) -> #runtime::Call<#reply> {
            #tracking
            #warnings
            #body
        }

        #[doc = #prose]
        #naming
        #[allow(dead_code, clippy::pub_underscore_fields)]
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
    let outside_impl = outside_impl(name);
    quote! {
        #outside_impl
        mod #failed { #errors }
        #[allow(unused_imports)]
        #visibility use #failed::#name;
    }
}

/// Items that fail to compile only inside an `impl` or a trait, where a macro cannot see that it is.
///
/// There a constant's bare name is not in scope, so as a pattern it is a variable and matches anything.
fn outside_impl(name: &syn::Ident) -> TokenStream {
    // With the macro's own span, the names raise no lints.
    let [marker, test] = ["free", "is_free"]
        .map(|suffix| format_ident!("__{}_{}", name, suffix, span = Span::call_site()));
    let message = "`#[redis_script]` makes a function and a module, so it cannot stand in an `impl` \
                   or a trait: declare the script outside, and call it from the method";
    quote! {
        const #marker: bool = false;
        const #test: () = {
            const _: () = match true {
                #marker => ::core::panic!(#message),
                _ => {}
            };
        };
    }
}
