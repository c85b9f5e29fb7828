//! The function's parameters, from the signature or from the header.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use redis_script_analyzer::contract::{self, Form, Shape};
use redis_script_analyzer::declaration::{WrittenParameter, item_type};
use syn::ext::IdentExt;
use syn::{Ident, Type, parse_quote};

use super::docs;
use super::expansion::Expansion;
use super::names::ident;

pub(super) struct Parameters {
    pub(super) generics: TokenStream,
    pub(super) list: Vec<ParameterCode>,
}

pub(super) struct ParameterCode {
    /// Its name in the contract, which may be no valid Rust name.
    pub(super) key: String,
    pub(super) name: Ident,
    pub(super) ty: Type,
    /// For a list, the declared type of an item.
    pub(super) item: Option<Type>,
    pub(super) docs: TokenStream,
}

impl Parameters {
    pub(super) fn of(input: &Expansion<'_>) -> Self {
        if !input.written.parameters.is_empty() {
            let list =
                input.written.parameters.iter().map(|it| from_signature(it, input)).collect();
            return Self { generics: input.written.generics.to_token_stream(), list };
        }
        let mut borrows = false;
        let list = input
            .contract
            .parameters
            .iter()
            .map(|parameter| from_header(parameter, input, &mut borrows))
            .collect();
        let lifetime = input.lifetime();
        Self { generics: if borrows { quote!(<#lifetime>) } else { TokenStream::new() }, list }
    }

    pub(super) fn named(&self, key: &str) -> Option<&ParameterCode> {
        self.list.iter().find(|parameter| parameter.key == key)
    }
}

fn from_signature(
    WrittenParameter { docs, name, ty, .. }: &WrittenParameter,
    input: &Expansion<'_>,
) -> ParameterCode {
    let (key, ty) = (name.unraw().to_string(), input.resolved(ty.clone()));
    // The body spells the item's type, and Rust allows no `impl Trait` there.
    let item = item_type(&ty).filter(|item| !item.to_token_stream().to_string().contains("impl "));
    let pinned = input.contract.parameters.iter().find(|it| it.name == key);
    let item = pinned.and_then(|it| it.ty.as_ref()).map(|ty| input.header_type(ty)).or(item);
    let docs = if docs.is_empty() {
        docs::item(pinned.map_or("", |it| &it.description), &format!("The parameter `{key}`."))
    } else {
        quote!(#(#docs)*)
    };
    ParameterCode { key, name: name.clone(), ty, item, docs }
}

/// A lifetime inside `impl Trait` must have a name; `borrows` is set when one is needed.
fn from_header(
    parameter: &contract::Parameter,
    input: &Expansion<'_>,
    borrows: &mut bool,
) -> ParameterCode {
    let runtime = &input.runtime;
    let mut declared = parameter.ty.as_ref().map(|ty| input.header_type(ty));
    let is_option = parameter.ty.as_ref().is_some_and(|ty| matches!(ty.shape, Shape::Option(_)));
    let is_named = parameter.ty.as_ref().is_some_and(|ty| ty.text.contains('\''));
    if let Some(ty) = declared.as_mut().filter(|_| parameter.form == Form::List || is_named) {
        *borrows |= input.name_lifetimes(ty);
    }
    let one = || declared.clone().unwrap_or_else(|| parse_quote!(impl #runtime::Arg));
    let ty = match &parameter.form {
        Form::Omittable if !is_option => {
            let one = one();
            parse_quote!(::core::option::Option<#one>)
        }
        Form::List => {
            let bound = match &declared {
                Some(Type::Tuple(group)) => quote!(Group<#group>),
                Some(item) => quote!(Item<#item>),
                None => quote!(Arg),
            };
            parse_quote!(impl ::core::iter::IntoIterator<Item: #runtime::#bound>)
        }
        _ => one(),
    };
    let docs = docs::item(&parameter.description, &format!("The parameter `{}`.", parameter.name));
    ParameterCode {
        key: parameter.name.clone(),
        name: ident(&parameter.name),
        ty,
        item: declared,
        docs,
    }
}
