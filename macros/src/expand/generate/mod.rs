//! Writes the function, its module, and the compiler's messages.

mod docs;
mod encode;
mod findings;
mod keys;
pub(super) mod library;
mod lints;
mod names;
mod once;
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
use redis_script_analyzer::{Behaviour, Package, Report, Sent, Source};

use findings::Findings;
use names::Aliases;
use parameters::Parameters;

/// What every part of the output is made from.
struct Expansion<'a> {
    head: &'a Head,
    lua: &'a Lua,
    attribute: &'a ScriptAttribute,
    written: &'a WrittenSignature,
    source: &'a Source,
    sent: &'a Sent,
    contract: &'a Contract,
    behaviour: &'a Behaviour,
    /// Set for a library's function.
    member: Option<InLibrary<'a>>,
    /// The path of the `redis_script` crate.
    runtime: TokenStream,
}

/// What a function's code needs to know of its library.
#[derive(Clone, Copy)]
struct InLibrary<'a> {
    /// The function's name on the server.
    loaded_name: &'a str,
    /// The Rust names of all the module's functions.
    siblings: &'a [syn::Ident],
}

impl Expansion<'_> {
    /// What the function returns, without its parameter.
    fn call_type(&self) -> TokenStream {
        let runtime = &self.runtime;
        let name =
            if self.attribute.options.once.is_some() { quote!(OnceCall) } else { quote!(Call) };
        quote!(#runtime::#name)
    }
}

pub(super) fn items(declaration: &Declaration, package: &Package, report: &Report) -> TokenStream {
    let Declaration { head, lua, attribute, written } = declaration;
    let Findings { errors, warnings } = Findings::of(declaration.span(), attribute, report);
    let tracking = tracking(package, report);
    let Report { source, sent, contract: Some(contract), behaviour, .. } = report else {
        let messages = quote!(#errors #tracking const _: () = { #warnings };);
        return stub(&head.visibility, &head.name, &messages);
    };
    if attribute.options.once.is_some() && !crate::HAS_FEATURE_ONCE {
        let message = "the option `once` needs redis-script's feature `once`";
        let missing = syn::Error::new(declaration.span(), message).into_compile_error();
        return stub(&head.visibility, &head.name, &missing);
    }
    let (member, runtime) = (None, runtime(attribute));
    let input = Expansion {
        head,
        lua,
        attribute,
        written,
        source,
        sent,
        contract,
        behaviour,
        member,
        runtime,
    };
    let function = function(&input, &quote!(#tracking #warnings));
    let outside_impl = outside_impl(&head.name);
    quote!(#errors #outside_impl #function)
}

/// Reading the files through the compiler makes it build again when one of them changes.
fn tracking(package: &Package, report: &Report) -> TokenStream {
    let files = report.source.files.iter().filter(|file| !file.is_inline()).map(|file| &file.path);
    let paths = files.chain(&package.manifests).filter_map(|path| path.to_str());
    quote!(const _: &[&[u8]] = &[#(::core::include_bytes!(#paths)),*];)
}

fn runtime(attribute: &ScriptAttribute) -> TokenStream {
    attribute.runtime.as_ref().map_or_else(|| quote!(::redis_script), ToTokens::to_token_stream)
}

/// The function, whose body starts with `first`, and its module.
fn function(input: &Expansion<'_>, first: &TokenStream) -> TokenStream {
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
    // Inside a module, a function's `cfg` is still there.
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

/// Stands for a script whose parameters are unknown.
///
/// No function accepts every call. But an import from a module in which a macro failed gives a name
/// about which the compiler says nothing more, whether it is called or used as a module.
pub(super) fn stub(
    visibility: &syn::Visibility,
    name: &syn::Ident,
    errors: &TokenStream,
) -> TokenStream {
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
