//! Writes the function, its module, and the compiler's messages.

mod docs;
mod encode;
mod expansion;
mod findings;
mod function;
mod keys;
pub(super) mod library;
mod lints;
mod names;
mod parameters;
mod params;
mod reply;
mod script;
mod stub;

use proc_macro2::TokenStream;
use quote::quote;
use redis_script_analyzer::declaration::Declaration;
use redis_script_analyzer::{Package, Report};

use crate::features;
use expansion::{Expansion, runtime};
use findings::{Findings, tracking};
use function::function;
use stub::outside_impl;
pub(super) use stub::stub;

pub(super) fn items(declaration: &Declaration, package: &Package, report: &Report) -> TokenStream {
    let Declaration { head, lua, attribute, written } = declaration;
    let Findings { errors, warnings } = Findings::of(declaration.span(), attribute, report);
    let tracking = tracking(package, report);
    let Report { source, sent, contract: Some(contract), behaviour, .. } = report else {
        let messages = quote!(#errors #tracking const _: () = { #warnings };);
        return stub(&head.visibility, &head.name, &messages);
    };
    if attribute.options.once.is_some() && !features::ONCE {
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
