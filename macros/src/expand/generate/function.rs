//! Puts the parts together into one function and its module.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use redis_script_analyzer::declaration::{BlockDeclaration, Declaration, Head, Receiver};
use redis_script_analyzer::{Package, Report};

use super::expansion::{Expansion, runtime};
use super::findings::{Findings, tracking};
use super::names::{Aliases, further_in};
use super::parameters::{self, Parameters};
use super::{docs, encode, keys, lints, params, reply, script};
use crate::features;

/// The three parts are apart because a method's go to different places: see `BlockCode`.
#[derive(Default)]
pub(super) struct FunctionCode {
    pub(super) function: TokenStream,
    pub(super) module: TokenStream,
    /// What must stand where the macro does.
    pub(super) beside: TokenStream,
}

impl ToTokens for FunctionCode {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend([&self.function, &self.module, &self.beside].map(Clone::clone));
    }
}

/// A script's code with its findings or, if its parameters are unknown, the findings alone.
pub(super) fn checked(
    declaration: &Declaration,
    package: &Package,
    report: &Report,
    block: Option<&BlockDeclaration>,
) -> Result<FunctionCode, TokenStream> {
    let Declaration { head, lua, attribute, written, .. } = declaration;
    let Findings { errors, warnings } = Findings::of(declaration.span(), attribute, report);
    let tracking = tracking(package, report);
    let Report { source, sent, contract: Some(contract), behaviour, .. } = report else {
        return Err(quote!(#errors #tracking const _: () = { #warnings };));
    };
    if attribute.options.once.is_some() && !features::ONCE {
        let message = "the option `once` needs redis-script's feature `once`";
        return Err(syn::Error::new(declaration.span(), message).into_compile_error());
    }
    let (member, name, runtime) = (None, declaration.name(), runtime(attribute));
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
        block,
        name,
        runtime,
    };
    let mut code = function(&input, &quote!(#tracking #warnings));
    code.beside.extend(errors);
    Ok(code)
}

/// The function, whose body starts with `first`, and its module.
pub(super) fn function(input: &Expansion<'_>, first: &TokenStream) -> FunctionCode {
    let Head { attributes, visibility, fn_token, name, .. } = input.head;
    let (call_type, mut aliases) = (input.call_type(), Aliases::new(input));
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
    let receiver = input.written.receiver.as_ref();
    let unused_self = receiver.map(|_| quote!(#[allow(clippy::unused_self)]));
    let receiver = receiver.map(|Receiver { borrow, token }| quote!(#borrow #token,));
    let (naming, underscores) = (lints::naming(input), lints::underscores(input));
    // The compiler has not yet applied the `#[cfg]` of a function in a module or an `impl`, so each item needs it.
    let cfg = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    let cfg = quote!(#(#cfg)*);
    let aliases = aliases.into_items();
    let function = quote! {
        #(#attributes)*
        #function_docs
        #unused_self
        #naming
        #underscores
        #[allow(clippy::too_many_arguments, clippy::fn_params_excessive_bools)]
        #[allow(clippy::needless_pass_by_value, clippy::ptr_arg, clippy::implicit_hasher)]
        #visibility #fn_token #name #generics(#receiver #(#typed),*) -> #call_type<#reply> {
            #first
            #body
        }
    };
    let visibility = input.block.map_or_else(|| visibility.clone(), |_| further_in(visibility));
    let module = quote! {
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
    };
    FunctionCode { function, module, beside: quote!(#cfg #call #(#cfg #aliases)*) }
}
