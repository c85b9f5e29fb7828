//! Writes `Arg`, or the `redis` crate's `ToSingleRedisArg`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Type, parse_quote};

use super::input::{DerivedType, TypeForm};

pub(super) fn generate(input: &DerivedType<'_>) -> syn::Result<TokenStream> {
    let refuse = |what, span| {
        let message = format!(
            "`Arg` cannot be derived for {what}, because an argument is one string\n\
             it can be derived for a struct of one unnamed field, `struct Id(u64);`, and for an enum \
             without fields\n\
             send other types as `Json<T>` or `MsgPack<T>`, or by their `Display` as `Text<T>`"
        );
        Err(Error::new(span, message))
    };
    let (ty, value) = match &input.form {
        TypeForm::Newtype(ty) => ((*ty).clone(), quote!(&self.0)),
        TypeForm::Enum(variants) => {
            let idents = variants.iter().map(|variant| variant.ident);
            let texts = variants.iter().map(|variant| &variant.text);
            let name = quote!(&match self { #(Self::#idents { .. } => #texts,)* });
            (parse_quote!(&::core::primitive::str), name)
        }
        TypeForm::Tuple(_) => return refuse("a struct of several fields", input.name.span()),
        TypeForm::Record(..) => return refuse("a struct with named fields", input.name.span()),
        TypeForm::Other(what, span) => return refuse(what, *span),
    };
    let write = if input.serves_redis { for_redis } else { for_scripts };
    Ok(write(input, &ty, &value))
}

/// The type is sent as `value`, which is a `&ty`.
fn for_scripts(input: &DerivedType<'_>, ty: &Type, value: &TokenStream) -> TokenStream {
    let DerivedType { name, runtime, .. } = input;
    let generics = input.bounded(&[ty], &quote!(#runtime::Arg));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let signature = quote! {
        #[inline]
        fn write_one(&self, __out: &mut ::std::vec::Vec<::core::primitive::u8>)
            -> ::core::result::Result<(), #runtime::__private::Unsendable>
    };
    quote! {
        #[automatically_derived]
        impl #parameters #runtime::Arg for #name #arguments #bounds {
            #signature { <#ty as #runtime::Arg>::write_one(#value, __out) }
        }

        #[automatically_derived]
        impl #parameters #runtime::Arg for &#name #arguments #bounds {
            #signature { <#name #arguments as #runtime::Arg>::write_one(*self, __out) }
        }
    }
}

fn for_redis(input: &DerivedType<'_>, ty: &Type, value: &TokenStream) -> TokenStream {
    let DerivedType { name, runtime, .. } = input;
    let redis = quote!(#runtime::__private::redis);
    let generics = input.bounded(&[ty], &quote!(#redis::ToSingleRedisArg));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let single = quote!(#runtime::__private::single::<#ty>(#value));
    quote! {
        #[automatically_derived]
        impl #parameters #redis::ToRedisArgs for #name #arguments #bounds {
            #[inline]
            fn write_redis_args<__W>(&self, __out: &mut __W)
            where
                __W: ?::core::marker::Sized + #redis::RedisWrite,
            {
                #redis::ToRedisArgs::write_redis_args(#single, __out);
            }

            fn describe_numeric_behavior(&self) -> #redis::NumericBehavior {
                #redis::ToRedisArgs::describe_numeric_behavior(#single)
            }
        }

        #[automatically_derived]
        impl #parameters #redis::ToSingleRedisArg for #name #arguments #bounds {}
    }
}
