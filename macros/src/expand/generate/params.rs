//! `Params`: the parameters by name.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use redis_script_analyzer::declaration::BlockHead;
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Type, parse_quote};

use super::expansion::Expansion;
use super::lints;
use super::names::Aliases;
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

/// How `Params::call` calls the function or method. A function needs only `path`.
#[derive(Default)]
struct Callee {
    path: TokenStream,
    generics: TokenStream,
    bounds: TokenStream,
    /// `receiver: &Queue`
    receiver: TokenStream,
    /// `receiver,`
    passed: TokenStream,
}

impl Callee {
    fn of(input: &Expansion<'_>) -> Self {
        let name = &input.head.name;
        let Some(BlockHead { generics, ty, .. }) = input.block.map(|block| &block.head) else {
            return Self { path: quote!(#name), ..Self::default() };
        };
        let borrow = input.written.receiver.as_ref().map(|it| &it.borrow);
        Self {
            path: quote!(<#ty>::#name),
            generics: generics.params.to_token_stream(),
            bounds: generics.where_clause.as_ref().map(|it| &it.predicates).to_token_stream(),
            receiver: borrow.map(|borrow| quote!(receiver: #borrow #ty)).unwrap_or_default(),
            passed: borrow.map(|_| quote!(receiver,)).unwrap_or_default(),
        }
    }
}

pub(super) fn generate(
    input: &Expansion<'_>,
    parameters: &Parameters,
    reply: &TokenStream,
    aliases: &mut Aliases,
) -> ParamsCode {
    let (call_type, module, lifetime) = (input.call_type(), input.module(), input.lifetime());
    let mut generics = Generics::default();
    let (mut borrows, mut field_borrows) = (false, false);
    let mut fields = Vec::new();
    for parameter in &parameters.list {
        let (mut ty, first) = (parameter.ty.clone(), generics.names.len());
        borrows |= input.name_lifetimes(&mut ty);
        generics.visit_type_mut(&mut ty);
        let own_lifetime = input.name_lifetimes(&mut ty).then_some(&lifetime);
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
    let on_method = (borrows && !field_borrows).then(|| quote!(#lifetime,));
    let arguments = parameters.list.iter().map(|parameter| &parameter.name);
    let definition = quote! {
        /// The parameters by name.
        pub struct Params<#on_struct #(#names),*> { #(#fields),* }
    };
    let deprecation = lints::deprecation(input);
    let Callee { path, generics, bounds: of_block, receiver, passed } = Callee::of(input);
    // The block's type may be less visible than its methods, and `call` repeats its bounds as they are written.
    let allowed = input.block.map(
        |_| quote!(#[allow(private_interfaces, private_bounds, clippy::multiple_bound_locations)]),
    );
    let call = quote! {
        #deprecation
        #[allow(dead_code)]
        #allowed
        impl<#on_struct #(#names),*> #module::Params<#on_struct #(#names),*> {
            /// Builds the call, as the function does.
            pub fn call<#on_method #generics>(self, #receiver) -> #call_type<#reply>
            where #(#names: #bounds,)* #of_block {
                #path(#passed #(self.#arguments),*)
            }
        }
    };
    ParamsCode { definition, call }
}
