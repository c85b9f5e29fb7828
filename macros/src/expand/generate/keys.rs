//! The functions that build a key: the module `keys`, and a block's `#[key]` methods.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use redis_script_analyzer::contract::{Entry, Piece, field_of_self};
use redis_script_analyzer::declaration::{
    Head, KeyMethod, Receiver, WrittenParameter, WrittenSignature,
};
use syn::ext::IdentExt;

use super::docs;
use super::expansion::Expansion;
use super::names::{Aliases, field, ident};
use super::parameters::{ParameterCode, Parameters};
use crate::expand::tokens::mentions;

/// The bytes reserved for a hole's value. A longer value only costs a reallocation.
const HOLE_ROOM: usize = 24;

pub(super) fn module(
    input: &Expansion<'_>,
    parameters: &Parameters,
    aliases: &mut Aliases,
) -> Option<TokenStream> {
    // A block's key is already a method, and a function in the module has no `self`.
    let needs_function = |&(entry, pieces): &(&Entry, &[Piece])| {
        !input.contract.is_shared(&entry.name)
            && pieces.iter().all(|it| field_of_self(it).is_none())
    };
    let templates: Vec<_> = input.contract.templates().filter(needs_function).collect();
    // Two templates with one Rust name, such as `self` and `self_`, get no function.
    let names: Vec<_> = templates.iter().map(|(entry, _)| ident(&entry.name)).collect();
    let is_unique = |name| names.iter().filter(|&other| *other == name).count() == 1;
    let functions: Vec<_> = templates
        .iter()
        .filter(|(entry, _)| is_unique(ident(&entry.name)))
        .map(|(entry, pieces)| function(entry, pieces, input, parameters, aliases))
        .collect();
    (!functions.is_empty()).then(|| {
        quote! {
            /// The script's key templates as functions, so that other commands can use the same keys.
            pub mod keys { #(#functions)* }
        }
    })
}

fn function(
    entry: &Entry,
    pieces: &[Piece],
    input: &Expansion<'_>,
    parameters: &Parameters,
    aliases: &mut Aliases,
) -> TokenStream {
    let (runtime, mut holes) = (&input.runtime, Vec::<&ParameterCode>::new());
    for piece in pieces {
        if let Piece::Hole(label, _) = piece
            && holes.iter().all(|known| known.key != *label)
        {
            holes.extend(parameters.named(label));
        }
    }
    let mut generics = None;
    let mut typed = Vec::new();
    for ParameterCode { name, ty, .. } in &holes {
        // No alias can stand for `impl Trait`, and a hole needs nothing of its value but `Arg`.
        let ty = if mentions(ty.to_token_stream(), &|word| word == "impl") {
            quote!(impl #runtime::Arg)
        } else {
            let mut ty = ty.clone();
            let borrow = input.name_lifetimes(&mut ty).then(|| input.lifetime());
            generics = generics.or(borrow.clone());
            aliases.at_depth(1, ty, borrow.as_ref(), &[])
        };
        typed.push(quote!(#name: #ty));
    }
    let (name, docs) = (ident(&entry.name), docs::key(&entry.description, pieces));
    let body =
        writer(pieces, runtime, |label| Some(parameters.named(label)?.name.to_token_stream()));
    quote! {
        #docs
        #[track_caller]
        #[allow(clippy::too_many_arguments, clippy::fn_params_excessive_bools)]
        #[allow(clippy::needless_pass_by_value, clippy::ptr_arg)]
        pub fn #name<#generics>(#(#typed),*) -> #runtime::Key {
            #body
        }
    }
}

pub(super) fn method(head: &Head, key: &KeyMethod, runtime: &TokenStream) -> TokenStream {
    let Head { attributes, visibility, fn_token, name, .. } = head;
    let WrittenSignature { generics, receiver, parameters, reply, .. } = &key.written;
    let body = writer(&key.pieces, runtime, |label| {
        let parameter = parameters.iter().find(|it| it.name.unraw() == label);
        parameter
            .map(|it| it.name.to_token_stream())
            .or_else(|| field(receiver.as_ref()?, label, key.template.span()))
    });
    let receiver = receiver.iter().map(|Receiver { borrow, token }| quote!(#borrow #token));
    let typed = receiver
        .chain(parameters.iter().map(|WrittenParameter { name, ty, .. }| quote!(#name: #ty)));
    let ty = reply.as_ref().map_or_else(|| quote!(#runtime::Key), ToTokens::to_token_stream);
    let docs = docs::key("", &key.pieces);
    quote! {
        #(#attributes)*
        #[doc = ""]
        #docs
        #[track_caller]
        // `dead_code`: a key that only the Lua uses is never called from Rust.
        #[allow(dead_code, clippy::unused_self, clippy::needless_pass_by_value, clippy::ptr_arg)]
        #visibility #fn_token #name #generics(#(#typed),*) -> #ty { #body }
    }
}

/// The expression that builds the key. `value` gives what fills a hole.
fn writer(
    pieces: &[Piece],
    runtime: &TokenStream,
    value: impl Fn(&str) -> Option<TokenStream>,
) -> TokenStream {
    let step = |piece: &Piece| match piece {
        Piece::Text(text) => Some((text.len(), quote!(.text(#text)))),
        Piece::Hole(label, _) => value(label).map(|it| (HOLE_ROOM, quote!(.hole(#label, &#it)))),
    };
    let (sizes, steps): (Vec<_>, Vec<_>) = pieces.iter().filter_map(step).unzip();
    let size: usize = sizes.iter().sum();
    quote!(#runtime::__private::KeyWriter::new(#size) #(#steps)* .finish())
}
