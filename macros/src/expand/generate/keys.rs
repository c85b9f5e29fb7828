//! The module `keys`: a function for each key template.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use redis_script_analyzer::contract::{Entry, Form, Piece};

use super::docs;
use super::expansion::Expansion;
use super::names::{Aliases, ident, lifetime, name_lifetimes};
use super::parameters::{ParameterCode, Parameters};
use crate::expand::tokens::mentions;

/// The bytes reserved for a hole's value. A longer value only costs a reallocation.
const HOLE_ROOM: usize = 24;

pub(super) fn module(
    input: &Expansion<'_>,
    parameters: &Parameters,
    aliases: &mut Aliases<'_>,
) -> Option<TokenStream> {
    let templates =
        input.contract.tables.keys.entries.iter().filter_map(|entry| match &entry.form {
            Form::Template(pieces) => Some((entry, pieces, ident(&entry.name))),
            _ => None,
        });
    let templates: Vec<_> = templates.collect();
    // Two templates with one Rust name, such as `self` and `self_`, get no function.
    let is_unique = |name| templates.iter().filter(|other| other.2 == name).count() == 1;
    let functions: Vec<_> = templates
        .iter()
        .filter(|(.., name)| is_unique(name.clone()))
        .map(|(entry, pieces, _)| function(entry, pieces, input, parameters, aliases))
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
    Expansion { runtime, .. }: &Expansion<'_>,
    parameters: &Parameters,
    aliases: &mut Aliases<'_>,
) -> TokenStream {
    let (mut holes, mut steps, mut size) = (Vec::<&ParameterCode>::new(), Vec::new(), 0);
    for piece in pieces {
        match piece {
            Piece::Text(text) => {
                size += text.len();
                steps.push(quote!(.text(#text)));
            }
            Piece::Hole(label, _) => {
                let Some(hole @ ParameterCode { name, .. }) = parameters.named(label) else {
                    continue;
                };
                size += HOLE_ROOM;
                steps.push(quote!(.hole(#label, &#name)));
                if holes.iter().all(|known| known.key != hole.key) {
                    holes.push(hole);
                }
            }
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
            let borrow = name_lifetimes(&mut ty).then(lifetime);
            generics = generics.or(borrow.clone());
            aliases.at_depth(2, ty, borrow.as_ref(), &[])
        };
        typed.push(quote!(#name: #ty));
    }
    let (name, docs) = (ident(&entry.name), docs::key(entry, pieces));
    quote! {
        #docs
        #[track_caller]
        #[allow(clippy::too_many_arguments, clippy::fn_params_excessive_bools)]
        #[allow(clippy::needless_pass_by_value, clippy::ptr_arg)]
        pub fn #name<#generics>(#(#typed),*) -> #runtime::Key {
            #runtime::__private::KeyWriter::new(#size) #(#steps)* .finish()
        }
    }
}
