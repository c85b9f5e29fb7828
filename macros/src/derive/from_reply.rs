//! Writes `FromReply`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Error;

use super::bounds::bounded;
use super::input::{DerivedType, TypeForm};

pub(super) fn generate(input: &DerivedType<'_>) -> syn::Result<TokenStream> {
    let DerivedType { name, runtime, .. } = input;
    let (derived, value) =
        (quote!(#runtime::__private::derived), quote!(#runtime::__private::Value));
    let (result, ok) = (
        quote!(::core::result::Result<Self, #runtime::ReplyError>),
        quote!(::core::result::Result::Ok),
    );
    let mut as_field = None;
    let (types, body) = match &input.form {
        TypeForm::Newtype(ty) => {
            as_field = Some(quote! {
                fn from_field(__field: ::core::option::Option<&#value>) -> #result {
                    <#ty as #runtime::FromReply>::from_field(__field).map(Self)
                }
            });
            (std::slice::from_ref(ty), quote!(#derived::wrapped::<#ty>(__reply).map(Self)))
        }
        TypeForm::Enum(variants) => {
            let texts = variants.iter().map(|variant| &variant.text);
            let arms = variants.iter().enumerate().map(|(index, variant)| {
                let ident = variant.ident;
                let index = if index + 1 == variants.len() { quote!(_) } else { quote!(#index) };
                quote!(#index => Self::#ident {})
            });
            let index = quote!(#derived::variant::<Self>(__reply, &[#(#texts),*])?);
            (&[][..], quote!(#ok(match #index { #(#arms,)* })))
        }
        TypeForm::Tuple(types) => {
            let (length, indices) = (types.len(), 0..types.len());
            let body = quote! {
                let __tuple = #derived::TupleReply::of::<Self>(__reply, #length)?;
                #ok(Self(#(__tuple.get::<#types>(#indices)?),*))
            };
            (&types[..], body)
        }
        TypeForm::Record(fields, types) => {
            let idents = fields.iter().map(|field| field.ident);
            let (texts, indices) = (fields.iter().map(|field| &field.text), 0..fields.len());
            let body = quote! {
                let __record = #derived::Record::of::<Self>(__reply, &[#(#texts),*])?;
                #ok(Self { #(#idents: __record.get::<#types>(#indices)?),* })
            };
            (&types[..], body)
        }
        TypeForm::Other(what, span) => {
            let message = format!(
                "`FromReply` cannot be derived for {what}\n\
                 it can be derived for a struct with fields, and for an enum without fields\n\
                 for cases that hold values, write `RETURN Name = pattern` lines in the script's header"
            );
            return Err(Error::new(*span, message));
        }
    };
    let generics = bounded(input, types, &quote!(#runtime::FromReply));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters #runtime::FromReply for #name #arguments #bounds {
            fn from_reply(__reply: &#value) -> #result { #body }
            #as_field
        }
    })
}
