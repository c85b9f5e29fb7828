//! A type and its `#[script(…)]` attributes, as both derives see them.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Data, DeriveInput, Error, Fields, Generics, Ident, LitStr, Path, Type};

use super::case::LetterCase;
use crate::expand::tokens::mentions;

pub(super) struct DerivedType<'a> {
    pub(super) name: &'a Ident,
    pub(super) generics: &'a Generics,
    pub(super) form: TypeForm<'a>,
    /// The path of the `redis_script` crate.
    pub(super) runtime: TokenStream,
    /// `#[script(redis)]`
    pub(super) serves_redis: bool,
    /// `#[repr(packed)]`
    pub(super) is_packed: bool,
}

pub(super) enum TypeForm<'a> {
    /// A struct of one unnamed field.
    Newtype(&'a Type),
    /// An enum without fields.
    Enum(Vec<Named<'a>>),
    /// A struct of several unnamed fields.
    Tuple(Vec<&'a Type>),
    /// A struct with named fields.
    Record(Vec<Named<'a>>, Vec<&'a Type>),
    /// A form that neither derive takes: its description for the error, and the place to point at.
    Other(&'static str, Span),
}

/// A variant or a field.
pub(super) struct Named<'a> {
    pub(super) ident: &'a Ident,
    /// What Lua calls it.
    pub(super) text: String,
}

impl<'a> DerivedType<'a> {
    pub(super) fn read(item: &'a DeriveInput) -> syn::Result<Self> {
        let (mut case, mut runtime, mut serves_redis) = (None, None, None);
        each_option(&item.attrs, |option| {
            if option.path.is_ident("rename_all") {
                set(&mut case, LetterCase::parse(&option.value()?.parse()?)?, option)
            } else if option.path.is_ident("crate") {
                set(&mut runtime, crate_path(option)?, option)
            } else if option.path.is_ident("redis") {
                set(&mut serves_redis, (), option)
            } else {
                Err(option.error(
                    "a type takes `rename_all = \"…\"`, `redis` and `crate = path`; \
                     `rename = \"…\"` stands on a variant or a named field",
                ))
            }
        })?;
        Ok(Self {
            name: &item.ident,
            generics: &item.generics,
            form: TypeForm::of(item, case)?,
            runtime: runtime.map_or_else(|| quote!(::redis_script), Path::into_token_stream),
            serves_redis: serves_redis.is_some(),
            is_packed: item.attrs.iter().any(|attribute| {
                attribute.path().is_ident("repr")
                    && mentions(attribute.to_token_stream(), &|word| word == "packed")
            }),
        })
    }
}

impl<'a> TypeForm<'a> {
    fn of(item: &'a DeriveInput, case: Option<LetterCase>) -> syn::Result<Self> {
        let other = |what| Ok(Self::Other(what, item.ident.span()));
        match &item.data {
            Data::Union(_) => other("a union"),
            Data::Enum(data) if data.variants.is_empty() => other("an enum without variants"),
            Data::Enum(data) => {
                if let Some(variant) = data.variants.iter().find(|one| !one.fields.is_empty()) {
                    return Ok(Self::Other("a variant with fields", variant.ident.span()));
                }
                let variants = data.variants.iter().map(|one| (&one.ident, &one.attrs[..]));
                names(variants, |name| case.map(|case| case.of_variant(name))).map(Self::Enum)
            }
            Data::Struct(data) if data.fields.is_empty() => other("a struct without fields"),
            Data::Struct(data) => Self::of_fields(&data.fields, case),
        }
    }

    fn of_fields(fields: &'a Fields, case: Option<LetterCase>) -> syn::Result<Self> {
        let types: Vec<_> = fields.iter().map(|field| &field.ty).collect();
        if let Fields::Named(_) = fields {
            let fields =
                fields.iter().filter_map(|one| Some((one.ident.as_ref()?, &one.attrs[..])));
            let names = names(fields, |name| case.map(|case| case.of_field(name)))?;
            return Ok(Self::Record(names, types));
        }
        for field in fields {
            each_option(&field.attrs, |option| {
                Err(option.error("a field without a name takes no options"))
            })?;
        }
        Ok(if let [only] = types[..] { Self::Newtype(only) } else { Self::Tuple(types) })
    }
}

fn names<'a>(
    members: impl Iterator<Item = (&'a Ident, &'a [Attribute])>,
    in_case: impl Fn(&str) -> Option<String>,
) -> syn::Result<Vec<Named<'a>>> {
    let mut names = Vec::<Named<'a>>::new();
    for (ident, attributes) in members {
        let mut renamed = None;
        each_option(attributes, |option| {
            if !option.path.is_ident("rename") {
                return Err(option.error("a variant or a field takes only `rename = \"…\"`"));
            }
            set(&mut renamed, option.value()?.parse::<LitStr>()?.value(), option)
        })?;
        let own = ident.unraw().to_string();
        let text = renamed.or_else(|| in_case(&own)).unwrap_or(own);
        if let Some(first) = names.iter().find(|known| known.text == text) {
            let message = format!(
                "`{}` and `{ident}` are both named {text:?}; give one `#[script(rename = \"…\")]`",
                first.ident
            );
            return Err(Error::new(ident.span(), message));
        }
        names.push(Named { ident, text });
    }
    Ok(names)
}

fn each_option(
    attributes: &[Attribute],
    mut read: impl FnMut(&ParseNestedMeta<'_>) -> syn::Result<()>,
) -> syn::Result<()> {
    let mut ours = attributes.iter().filter(|attribute| attribute.path().is_ident("script"));
    ours.try_for_each(|attribute| attribute.parse_nested_meta(|option| read(&option)))
}

fn set<T>(slot: &mut Option<T>, value: T, option: &ParseNestedMeta<'_>) -> syn::Result<()> {
    match slot.replace(value) {
        Some(_) => Err(option.error(format!("`{}` is given twice", option.path.to_token_stream()))),
        None => Ok(()),
    }
}

/// A path, bare as in `#[redis_script]` or quoted as in serde.
fn crate_path(option: &ParseNestedMeta<'_>) -> syn::Result<Path> {
    let value = option.value()?;
    match value.parse::<Option<LitStr>>()? {
        Some(quoted) => quoted.parse_with(Path::parse_mod_style),
        None => value.call(Path::parse_mod_style),
    }
}
