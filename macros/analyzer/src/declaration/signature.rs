//! The parameters and the return type that a declaration spells out.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Error, GenericArgument, Generics, Ident, Lifetime, PathArguments, ReturnType, Token,
    Type, TypeParamBound,
};

use crate::contract::{Entry, Form, PerTable, RustType, Signature, TableName};

/// A signature as Rust syntax.
#[derive(Default)]
pub struct WrittenSignature {
    /// Its lifetimes.
    pub generics: Generics,
    /// A method's `self`.
    pub receiver: Option<Receiver>,
    /// Empty when the header gives them.
    pub parameters: Vec<WrittenParameter>,
    /// The return type, if one is written.
    pub reply: Option<Type>,
    /// The return type is `name::Reply`, so `reply` is left empty.
    pub names_own_reply: bool,
}

/// `self`, `&self` or `&mut self`.
pub struct Receiver {
    /// What stands before `self`.
    pub borrow: TokenStream,
    /// The word itself. Generated code must use this very token to mean the receiver.
    pub token: Token![self],
}

impl Receiver {
    /// Takes the receiver and its comma, if they come next.
    pub(super) fn parse(list: ParseStream<'_>) -> syn::Result<Option<Self>> {
        if !list.peek(Token![&]) && !list.peek(Token![self]) {
            return Ok(None);
        }
        // Nothing that a method returns borrows from `self`, so a lifetime here is dropped.
        let (and, _, mutable): (Option<Token![&]>, Option<Lifetime>, Option<Token![mut]>) =
            (list.parse()?, list.parse()?, list.parse()?);
        let token =
            list.parse().ok().filter(|_| list.is_empty() || list.parse::<Token![,]>().is_ok());
        let token = token.ok_or_else(|| list.error("take `&self`, `&mut self` or `self`"))?;
        Ok(Some(Self { borrow: quote::quote!(#and #mutable), token }))
    }
}

/// A parameter as Rust syntax.
pub struct WrittenParameter {
    /// Its doc comments.
    pub docs: Vec<Attribute>,
    /// Its name.
    pub name: Ident,
    /// Its type.
    pub ty: Type,
    /// `KEYS` if it has `#[key]` or `#[keys]`, and else `ARGV`.
    pub table: TableName,
    /// How many values it stands for: `#[keys]` and `#[args]` make a list.
    pub form: Form,
}

impl Parse for WrittenSignature {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        Self::with_receiver(input, |_| Ok(None))
    }
}

impl WrittenSignature {
    pub(super) fn of_method(input: ParseStream<'_>) -> syn::Result<Self> {
        Self::with_receiver(input, Receiver::parse)
    }

    fn with_receiver(
        input: ParseStream<'_>,
        receiver: fn(ParseStream<'_>) -> syn::Result<Option<Receiver>>,
    ) -> syn::Result<Self> {
        let generics: Generics = input.parse()?;
        if generics.lifetimes().count() != generics.params.len() {
            let message = "write `impl Trait` in the parameter's type instead of a generic";
            return Err(Error::new_spanned(generics, message));
        }
        let list;
        syn::parenthesized!(list in input);
        let receiver = receiver(&list)?;
        let parameters =
            list.parse_terminated(WrittenParameter::parse, Token![,])?.into_iter().collect();
        let reply = match input.parse()? {
            ReturnType::Type(_, ty) => Some(*ty),
            ReturnType::Default => None,
        };
        let written = Self { generics, receiver, parameters, reply, names_own_reply: false };
        written.check_order()?;
        Ok(written)
    }

    /// Drops the return type of `fn pop() -> pop::Reply`. That type is generated from the header, and so must
    /// not override it.
    pub(super) fn of_function(mut self, name: &impl ToTokens) -> Self {
        let own = quote::quote!(#name::Reply).to_string().replace(' ', "");
        self.names_own_reply = self.reply.take_if(|reply| rust_type(reply).text == own).is_some();
        self
    }

    /// Refuses a parameter after a list, or after an argument that may be left out: its index would vary.
    fn check_order(&self) -> syn::Result<()> {
        let mut last = PerTable::<Option<&WrittenParameter>>::default();
        for parameter in &self.parameters {
            let message = match last[parameter.table].replace(parameter) {
                Some(WrittenParameter { form: Form::List, name, .. }) => {
                    format!("the list `{name}` must be last in {}", parameter.table.lua())
                }
                Some(WrittenParameter { form: Form::Omittable, name, .. })
                    if parameter.form != Form::Omittable =>
                {
                    format!(
                        "leaving `{name}` out would shift this; only another `#[omit]` may follow \
                         it"
                    )
                }
                _ => continue,
            };
            return Err(Error::new(parameter.name.span(), message));
        }
        Ok(())
    }

    /// What it says about the contract.
    #[must_use]
    pub fn signature(&self) -> Signature {
        let (mut entries, mut item_types) = (PerTable::<Vec<Entry>>::default(), HashMap::new());
        for WrittenParameter { name, ty, table, form, .. } in &self.parameters {
            let name = name.unraw().to_string();
            let item = item_type(ty).as_ref().map(rust_type);
            let ty = if *form == Form::List { item.clone() } else { Some(rust_type(ty)) };
            entries[*table].push(Entry { ty, ..Entry::new(&name, form.clone()) });
            item_types.extend(item.map(|item| (name, item)));
        }
        Signature {
            item_types,
            entries: (!self.parameters.is_empty()).then_some(entries),
            reply: self.reply.as_ref().map(rust_type),
            names_own_reply: self.names_own_reply,
            block: None,
        }
    }
}

impl WrittenParameter {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let name = input.parse().map_err(|error| {
            let message =
                "expected `name: Type`; for a method, put `#[redis_script]` on the `impl`";
            Error::new(error.span(), message)
        })?;
        input.parse::<Token![:]>()?;
        let (docs, marks): (Vec<_>, Vec<_>) =
            attributes.into_iter().partition(|attribute| attribute.path().is_ident("doc"));
        let ty = input.parse()?;
        let mark = marks.first().map(|mark| mark.meta.to_token_stream().to_string());
        let (table, form) = match (mark.as_deref(), marks.len()) {
            (None, _) => (TableName::Argv, Form::One),
            (Some("key"), 1) => (TableName::Keys, Form::One),
            (Some("keys"), 1) => (TableName::Keys, Form::List),
            (Some("args"), 1) => (TableName::Argv, Form::List),
            (Some("omit"), 1) if rust_type(&ty).shape.may_be_option() => {
                (TableName::Argv, Form::Omittable)
            }
            (Some("omit"), 1) => {
                return Err(Error::new_spanned(ty, "an `#[omit]` parameter must be an `Option`"));
            }
            _ => {
                let message =
                    "a parameter takes one of `#[key]`, `#[keys]`, `#[args]` and `#[omit]`";
                return Err(Error::new_spanned(marks.last(), message));
            }
        };
        Ok(Self { docs, name, ty, table, form })
    }
}

pub(super) fn rust_type(ty: &Type) -> RustType {
    let text = ty.to_token_stream().to_string().replace(' ', "").replace(',', ", ");
    RustType::new(text, ty)
}

/// The type of a list's items, where its spelling shows it.
#[must_use]
pub fn item_type(list: &Type) -> Option<Type> {
    let (segment, arguments) = match list {
        Type::Reference(reference) => return item_type(&reference.elem),
        Type::Group(group) => return item_type(&group.elem),
        Type::Slice(slice) => return Some((*slice.elem).clone()),
        Type::Array(array) => return Some((*array.elem).clone()),
        Type::Path(path) => {
            path.path.segments.last().map(|last| (last.ident.to_string(), &last.arguments))?
        }
        Type::ImplTrait(bounds) => match bounds.bounds.first()? {
            TypeParamBound::Trait(bound) => (String::new(), &bound.path.segments.last()?.arguments),
            _ => return None,
        },
        _ => return None,
    };
    let PathArguments::AngleBracketed(arguments) = arguments else { return None };
    match (segment.as_str(), &arguments.args.iter().collect::<Vec<_>>()[..]) {
        ("", [GenericArgument::AssocType(item)]) => Some(item.ty.clone()),
        ("Vec" | "VecDeque" | "HashSet" | "BTreeSet", [GenericArgument::Type(item), ..]) => {
            Some(item.clone())
        }
        ("HashMap" | "BTreeMap", [key, value, ..]) => Some(syn::parse_quote!((#key, #value))),
        _ => None,
    }
}
