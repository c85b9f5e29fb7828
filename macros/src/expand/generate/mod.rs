//! Writes the function, its module, and the compiler's messages.

pub(super) mod block;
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

use stub::outside_impl;
pub(super) use stub::stub;

pub(super) fn items(declaration: &Declaration, package: &Package, report: &Report) -> TokenStream {
    let head = &declaration.head;
    match function::checked(declaration, package, report, None) {
        Ok(code) => {
            let outside_impl = outside_impl(&head.name);
            quote!(#outside_impl #code)
        }
        Err(messages) => stub(&head.visibility, &head.name, &messages),
    }
}
