//! The function's body: each parameter into the runtime's encoder.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use redis_script_analyzer::contract::{Entry, Form, Piece, Shape};
use syn::{Ident, Type, parse_quote};

use super::expansion::Expansion;
use super::names::field;
use super::parameters::Parameters;

pub(super) fn body(input: &Expansion<'_>, parameters: &Parameters) -> TokenStream {
    let (runtime, module) = (&input.runtime, input.module());
    let encoder = Ident::new("__encoder", Span::mixed_site());
    let steps = |entries: &[Entry]| {
        entries
            .iter()
            .filter_map(|entry| step(entry, &encoder, parameters, input))
            .collect::<TokenStream>()
    };
    let (keys, args) =
        (steps(&input.contract.tables.keys.entries), steps(&input.contract.tables.argv.entries));
    let (placeholder, call) = match input.attribute.options.once {
        Some(_) => {
            (quote!(#encoder.value(&"");), quote!(#runtime::__private::once(#encoder.finish())))
        }
        None => (quote!(), quote!(#encoder.finish())),
    };
    let hidden = input.contract.block.as_ref().map_or(&[][..], |block| &block.hidden);
    let (count, hidden) =
        (hidden.len(), hidden.iter().map(|it| template(it, &encoder, parameters, input)));
    let hidden = (count > 0).then(|| quote!(#encoder.end_args(); #(#hidden)*));
    let agreement = agreement(input, parameters);
    quote! {
        #agreement
        let mut #encoder = #runtime::__private::Encoder::new(&#module::SCRIPT, #count);
        #keys
        #placeholder
        #encoder.end_keys();
        #args
        #hidden
        #placeholder
        #call
    }
}

/// Makes the compiler check that each parameter of a signature has the type that the header gives it,
/// and the type of each hole that it fills in a key of its block.
fn agreement(input: &Expansion<'_>, parameters: &Parameters) -> TokenStream {
    let pinned = input.contract.parameters.iter().filter(|_| !input.written.parameters.is_empty());
    let checks = pinned.filter_map(|declared| {
        let (name, ty) = (&parameters.named(&declared.name)?.name, declared.ty.as_ref()?);
        let ty = match (&declared.form, input.header_type(ty)) {
            // The encoder checks a list's items. A named lifetime may not exist here.
            (form, _) if *form == Form::List || ty.text.contains('\'') => return None,
            (Form::Omittable, value) if !matches!(ty.shape, Shape::Option(_)) => {
                parse_quote!(::core::option::Option<#value>)
            }
            (_, ty) => ty,
        };
        Some(has_type(name, &ty))
    });
    let holes = input.contract.block.iter().flat_map(|block| &block.holes);
    let holes = holes.filter_map(|(name, ty)| {
        Some(has_type(&parameters.named(name)?.name, &input.header_type(ty.as_ref()?)))
    });
    checks.chain(holes).collect()
}

/// A statement that compiles if `name` is a `ty`, or derefs to one as a `String` does to a `str`.
fn has_type(name: &Ident, ty: &Type) -> TokenStream {
    let ty = if let Type::Reference(reference) = ty { &reference.elem } else { ty };
    let borrowed = quote_spanned!(name.span()=> &#name);
    quote!(let _: &#ty = #borrowed;)
}

fn template(
    pieces: &[Piece],
    encoder: &Ident,
    parameters: &Parameters,
    input: &Expansion<'_>,
) -> TokenStream {
    let mark = Ident::new("__mark", Span::mixed_site());
    let pieces = pieces.iter().filter_map(|piece| match piece {
        Piece::Text(text) => Some(quote!(#encoder.text(#text);)),
        Piece::Hole(name, _) => {
            let parameter = parameters.named(name).map(|it| it.name.to_token_stream());
            let of_self =
                || field(input.written.receiver.as_ref()?, name, input.place_of_field(name));
            parameter.or_else(of_self).map(|value| quote!(#encoder.hole(&#value);))
        }
    });
    quote!(let #mark = #encoder.open(); #(#pieces)* #encoder.close(#mark);)
}

fn step(
    entry: &Entry,
    encoder: &Ident,
    parameters: &Parameters,
    input: &Expansion<'_>,
) -> Option<TokenStream> {
    if let Form::Template(pieces) = &entry.form {
        return Some(template(pieces, encoder, parameters, input));
    }
    let runtime = &input.runtime;
    let parameter = parameters.named(&entry.name)?;
    let name = &parameter.name;
    // With this span, the compiler blames the parameter if its type is no `Arg`.
    let borrowed = quote_spanned!(name.span()=> &#name);
    Some(match (&entry.form, &parameter.item) {
        (Form::List, Some(Type::Tuple(group))) => {
            let writers = group
                .elems
                .iter()
                .map(|field| quote!(<#field as #runtime::__private::Declared<_>>::encode));
            quote!(#encoder.groups::<#group>(#name, (#(#writers,)*));)
        }
        (Form::List, Some(item)) => quote!(#encoder.items::<#item, _>(#name);),
        (Form::List, None) => quote!(#encoder.list(#name);),
        (Form::Omittable, _) => quote!(#encoder.omittable(#borrowed);),
        _ => quote!(#encoder.value(#borrowed);),
    })
}
