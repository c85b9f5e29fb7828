//! `Params`: the parameters by name.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Type, parse_quote};

use super::expansion::Expansion;
use super::lints;
use super::names::{Aliases, lifetime, name_lifetimes};
use super::parameters::Parameters;

pub(super) struct ParamsCode {
    /// Goes inside the module.
    pub(super) definition: TokenStream,
    /// Goes beside the function, where the bounds' types are in scope.
    pub(super) call: TokenStream,
}

/// Replaces each `impl Trait` by a type parameter.
#[derive(Default)]
struct Generics {
    names: Vec<Ident>,
    bounds: Vec<TokenStream>,
}

impl VisitMut for Generics {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if let Type::ImplTrait(anonymous) = ty {
            let name = format_ident!("_T{}", self.names.len());
            self.bounds.push(anonymous.bounds.to_token_stream());
            *ty = parse_quote!(#name);
            self.names.push(name);
        }
    }
}

pub(super) fn generate(
    input: &Expansion<'_>,
    parameters: &Parameters,
    reply: &TokenStream,
    aliases: &mut Aliases<'_>,
) -> ParamsCode {
    let (call_type, function, lifetime) = (input.call_type(), &input.head.name, lifetime());
    let mut generics = Generics::default();
    let (mut borrows, mut field_borrows) = (false, false);
    let mut fields = Vec::new();
    for parameter in &parameters.list {
        let (mut ty, first) = (parameter.ty.clone(), generics.names.len());
        borrows |= name_lifetimes(&mut ty);
        generics.visit_type_mut(&mut ty);
        let own_lifetime = name_lifetimes(&mut ty).then_some(&lifetime);
        field_borrows |= own_lifetime.is_some();
        let (docs, name, ty) = (
            &parameter.docs,
            &parameter.name,
            aliases.inside(ty, own_lifetime, &generics.names[first..]),
        );
        fields.push(quote!(#docs pub #name: #ty));
    }

    let Generics { names, bounds } = generics;
    // If only a bound such as `I: IntoIterator<Item = &'a str>` has `'a`, the struct may not declare it.
    let on_struct = field_borrows.then(|| quote!(#lifetime,));
    let on_method = (borrows && !field_borrows).then_some(&lifetime);
    let arguments = parameters.list.iter().map(|parameter| &parameter.name);
    let definition = quote! {
        /// The parameters by name.
        pub struct Params<#on_struct #(#names),*> { #(#fields),* }
    };
    let deprecation = lints::deprecation(input);
    let call = quote! {
        #deprecation
        #[allow(dead_code)]
        impl<#on_struct #(#names),*> #function::Params<#on_struct #(#names),*> {
            /// Builds the call, as the function does.
            pub fn call<#on_method>(self) -> #call_type<#reply> where #(#names: #bounds),* {
                #function(#(self.#arguments),*)
            }
        }
    };
    ParamsCode { definition, call }
}
