//! The reply's type, and `Reply` when the header has patterns.

use std::collections::HashSet;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use redis_script_analyzer::contract::{Case, Contract, DeclaredReply, Pattern};
use redis_script_analyzer::declaration::ScriptAttribute;
use syn::Ident;

use super::docs;
use super::expansion::Expansion;
use super::names::{Aliases, ident};

/// What a `Reply` has without being asked, so `derive(…)` may name it to no effect.
const STANDARD: [&str; 4] = ["Debug", "Clone", "PartialEq", "Eq"];

const INTEGERS: [&str; 5] = ["u32", "u64", "i32", "i64", "usize"];

const WHENCE: &str =
    "a `Reply` comes from patterns in the header, such as `RETURN Found = <value: String>`";

pub(super) struct ReplyCode {
    /// As the function spells it.
    pub(super) ty: TokenStream,
    /// Go inside the module.
    pub(super) items: TokenStream,
}

/// A variant, or the struct.
struct Variant<'a> {
    case: &'a Case,
    /// `Self` or `Self::Name`
    path: TokenStream,
    fields: Vec<Ident>,
    types: Vec<TokenStream>,
}

pub(super) fn generate(input: &Expansion<'_>, aliases: &mut Aliases) -> ReplyCode {
    let (runtime, module) = (&input.runtime, input.module());
    // `derive(…)` without a `Reply` is reported for a library as a whole, not for each function.
    let plain = |ty| {
        let items = input.member.is_none().then(|| nothing_to_derive(input.attribute));
        ReplyCode { ty, items: items.into_token_stream() }
    };
    let cases = match (&input.written.reply, &input.contract.reply) {
        (Some(written), _) => return plain(input.resolved(written.clone()).into_token_stream()),
        (_, Some(DeclaredReply::Type(..) | DeclaredReply::Raw))
            if input.written.names_own_reply =>
        {
            let message = format!("there is no `{module}::Reply`: {WHENCE}").replace(" :: ", "::");
            let error = syn::Error::new(input.head.name.span(), message).into_compile_error();
            return ReplyCode { ty: quote!(#runtime::__private::Value), items: error };
        }
        (_, Some(DeclaredReply::Type(ty, _))) => {
            return plain(input.header_type(ty).into_token_stream());
        }
        (_, None | Some(DeclaredReply::Raw)) => return plain(quote!(#runtime::__private::Value)),
        (_, Some(patterns)) => patterns.cases(),
    };
    let variants: Vec<_> = cases.iter().map(|case| Variant::of(case, input, aliases)).collect();
    let (definition, derives) = (definition(&variants), derives(input, aliases));
    let (decoding, standard) = (decoding(input, &variants), standard_traits(&variants));
    let items = quote!(#[derive(#(#derives),*)] #definition #decoding #standard);
    ReplyCode { ty: quote!(#module::Reply), items }
}

/// A struct for one pattern without a name, and else an enum.
fn definition(variants: &[Variant<'_>]) -> TokenStream {
    match variants {
        [only] if only.case.name.is_empty() => {
            let (docs, fields) = (only.docs(), only.definition(&quote!(pub)));
            let end = only.fields.is_empty().then(|| quote!(;));
            quote!(#docs pub struct Reply #fields #end)
        }
        _ => {
            let definitions = variants.iter().map(|variant| {
                let (docs, name, fields) =
                    (variant.docs(), ident(&variant.case.name), variant.definition(&quote!()));
                quote!(#docs #name #fields)
            });
            quote! {
                /// What the script returns.
                #[must_use = "the reply says what the script did"]
                pub enum Reply { #(#definitions),* }
            }
        }
    }
}

/// The derives that the block and the declaration ask for, each once, without the [`STANDARD`] ones.
fn derives(input: &Expansion<'_>, aliases: &mut Aliases) -> Vec<TokenStream> {
    let is_standard = |path: &&syn::Path| {
        path.segments.last().is_some_and(|last| STANDARD.iter().any(|name| last.ident == name))
    };
    let of_block = input.block.iter().flat_map(|block| &block.attribute.derives);
    let mut seen = HashSet::new();
    let derives = of_block.chain(&input.attribute.derives).filter(|path| !is_standard(path));
    let derives = derives.filter(|path| seen.insert(path.to_token_stream().to_string()));
    derives.map(|path| aliases.derive(&input.resolved_path(path.clone()))).collect()
}

pub(super) fn has_patterns(contract: &Contract) -> bool {
    contract.reply.as_ref().is_some_and(|reply| !reply.cases().is_empty())
}

pub(super) fn nothing_to_derive(attribute: &ScriptAttribute) -> TokenStream {
    let message =
        format!("`derive(…)` is for the generated `Reply`, and this script has none\n{WHENCE}");
    let error = |path| syn::Error::new_spanned(path, &message).into_compile_error();
    attribute.derives.first().map(error).unwrap_or_default()
}

impl<'a> Variant<'a> {
    fn of(case: &'a Case, input: &Expansion<'_>, aliases: &mut Aliases) -> Self {
        let (runtime, holes) = (&input.runtime, case.pattern.holes());
        let types = holes.iter().map(|hole| {
            if let Some(ty) = &hole.ty {
                aliases.inside(input.header_type(ty), None, &[])
            } else {
                quote!(#runtime::__private::Value)
            }
        });
        let name = (!case.name.is_empty()).then(|| ident(&case.name)).into_iter();
        Self {
            case,
            path: quote!(Self #(::#name)*),
            fields: holes.iter().map(|hole| ident(&hole.name)).collect(),
            types: types.collect(),
        }
    }

    fn docs(&self) -> TokenStream {
        docs::item(
            &self.case.description,
            &format!("The script returned {}.", docs::code(&self.case.text)),
        )
    }

    fn definition(&self, visibility: &TokenStream) -> Option<TokenStream> {
        let Self { fields, types, .. } = self;
        (!fields.is_empty())
            .then(|| quote!({ #(#[doc = "A hole of the pattern."] #visibility #fields: #types),* }))
    }

    /// A pattern that binds the fields, and the names that it gives them.
    fn bind(&self, prefix: &str) -> (TokenStream, Vec<Ident>) {
        let Self { path, fields, .. } = self;
        let names: Vec<_> =
            (0..fields.len()).map(|index| format_ident!("{prefix}{index}")).collect();
        (quote!(#path { #(#fields: #names),* }), names)
    }
}

fn decoding(input: &Expansion<'_>, variants: &[Variant<'_>]) -> TokenStream {
    let runtime = &input.runtime;
    let declared = variants
        .iter()
        .map(|variant| format!("`{}`", variant.case.text))
        .collect::<Vec<_>>()
        .join(" or ");
    let patterns = variants.iter().map(|it| pattern(&it.case.pattern, input.behaviour.resp3));
    let arms = variants.iter().enumerate().map(|(index, Variant { case, path, fields, .. })| {
        let arm = if index + 1 == variants.len() { quote!(_) } else { quote!(#index) };
        let (indices, names) =
            (0..fields.len(), case.pattern.holes().into_iter().map(|hole| &hole.name));
        quote!(#arm => #path { #(#fields: _holes.get(#indices, #names)?),* })
    });
    let errors = variants.iter().filter_map(|Variant { case, path, .. }| match &case.pattern {
        Pattern::Error(words) => Some(quote!((#words, #path))),
        _ => None,
    });
    let errors: Vec<_> = errors.collect();
    let from_own_error = (!errors.is_empty()).then(|| {
        quote! {
            fn from_own_error(error: ::core::option::Option<&__private::OwnError<'_>>) -> ::core::option::Option<Self> {
                error?.first_of([#(#errors),*])
            }
        }
    });
    quote! {
        use ::core::result::Result::{self, Ok};
        use #runtime::__private::{self as __private, Pattern};

        impl #runtime::FromReply for Reply {
            fn from_reply(reply: &__private::Value) -> Result<Self, #runtime::ReplyError> {
                __private::decode(reply, #declared, &[#(#patterns),*], |_case, _holes| {
                    Ok(match _case { #(#arms),* })
                })
            }
            #from_own_error
        }
        impl __private::FromRedisValue for Reply {
            fn from_redis_value(reply: __private::Value) -> Result<Self, __private::ParsingError> {
                __private::from_redis_value(&reply)
            }
        }
    }
}

fn pattern(written: &Pattern, resp3: bool) -> TokenStream {
    match written {
        Pattern::Any => quote!(Pattern::Any),
        Pattern::Error(_) => quote!(Pattern::Error),
        Pattern::Hole(_) => quote!(Pattern::Hole),
        Pattern::False if resp3 => quote!(Pattern::NilOrZero),
        Pattern::Nil | Pattern::False => quote!(Pattern::Nil),
        Pattern::Int(int) => quote!(Pattern::Int(#int)),
        Pattern::Text(text) => {
            let text = Literal::byte_string(text);
            quote!(Pattern::Text(#text))
        }
        Pattern::Array(items) => {
            let items = items.iter().map(|item| pattern(item, resp3));
            quote!(Pattern::Array(&[#(#items),*]))
        }
    }
}

/// `Debug`, `Clone`, `PartialEq` and `Eq`, each if the holes' types have it.
///
/// `#[derive(Eq)]` would not compile with an `f64` hole. An impl with `where for<'a> f64: Eq` does,
/// and just never applies.
fn standard_traits(variants: &[Variant<'_>]) -> TokenStream {
    // A bound costs build time, and an integer needs none.
    let is_plain = |ty: &&TokenStream| INTEGERS.contains(&ty.to_string().as_str());
    let types: Vec<_> =
        variants.iter().flat_map(|variant| &variant.types).filter(|ty| !is_plain(ty)).collect();
    let (mut debug, mut clone, mut equal) = (Vec::new(), Vec::new(), Vec::new());
    for variant in variants {
        let Variant { path, fields, case, .. } = variant;
        let ((this, a), (that, b)) = (variant.bind("a"), variant.bind("b"));
        let name = if case.name.is_empty() { "Reply" } else { &case.name };
        let labels = case.pattern.holes().into_iter().map(|hole| &hole.name);
        debug.push(quote!(#this => f.debug_struct(#name)#(.field(#labels, #a))*.finish()));
        clone.push(quote!(#this => #path { #(#fields: ::core::clone::Clone::clone(#a)),* }));
        equal.push(quote!((#this, #that) => true #(&& #a == #b)*));
    }
    let otherwise = (variants.len() > 1).then(|| quote!(_ => false));
    quote! {
        #[automatically_derived]
        impl ::core::fmt::Debug for Reply where #(for<'a> #types: ::core::fmt::Debug),* {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                match self { #(#debug,)* }
            }
        }
        #[automatically_derived]
        impl ::core::clone::Clone for Reply where #(for<'a> #types: ::core::clone::Clone),* {
            fn clone(&self) -> Self {
                match self { #(#clone,)* }
            }
        }
        #[automatically_derived]
        impl ::core::cmp::PartialEq for Reply where #(for<'a> #types: ::core::cmp::PartialEq),* {
            fn eq(&self, other: &Self) -> bool {
                match (self, other) { #(#equal,)* #otherwise }
            }
        }
        #[automatically_derived]
        impl ::core::cmp::Eq for Reply where #(for<'a> #types: ::core::cmp::Eq),* {}
    }
}
