//! Writes `Arg`, or the `redis` crate's `ToSingleRedisArg`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Type, parse_quote};

use super::bounds::bounded;
use super::input::{DerivedType, TypeForm};
use super::spelling;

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
    let sent = match &input.form {
        TypeForm::Newtype(ty) => Sent::of_field(input, ty),
        TypeForm::Enum(variants) => {
            let idents = variants.iter().map(|variant| variant.ident);
            let texts = variants.iter().map(|variant| &variant.text);
            let name = quote!(&match self { #(Self::#idents { .. } => #texts,)* });
            Sent { ty: parse_quote!(&::core::primitive::str), value: name, also: quote!() }
        }
        TypeForm::Tuple(_) => return refuse("a struct of several fields", input.name.span()),
        TypeForm::Record(..) => return refuse("a struct with named fields", input.name.span()),
        TypeForm::Other(what, span) => return refuse(what, *span),
    };
    let write = if input.serves_redis { for_redis } else { for_scripts };
    Ok(write(input, &sent))
}

/// The argument that stands for the derived type.
struct Sent {
    ty: Type,
    /// An expression of the type `&ty`.
    value: TokenStream,
    /// What else a generic `ty` must be, as in `+ Copy`.
    also: TokenStream,
}

impl Sent {
    fn of_field(input: &DerivedType<'_>, ty: &Type) -> Self {
        let mut parameters = input.generics.type_params().map(|parameter| &parameter.ident);
        let is_parameter = spelling::name_and_arguments(ty)
            .is_some_and(|(name, _)| parameters.any(|it| *it == name));
        // The `redis` crate takes the first two only as slices.
        let (ty, value, also) = if spelling::is_byte_array(ty) {
            (parse_quote!(&[::core::primitive::u8]), quote!(&&self.0[..]), quote!())
        } else if spelling::is_str_pointer(ty) {
            (parse_quote!(&::core::primitive::str), quote!(&&*self.0), quote!())
        } else if input.is_packed && (is_parameter || spelling::is_aligned_copy(ty)) {
            // A packed field cannot be borrowed, unless it needs no alignment. The braces copy it.
            (ty.clone(), quote!(&{ self.0 }), quote!(+ ::core::marker::Copy))
        } else {
            (ty.clone(), quote!(&self.0), quote!())
        };
        Self { ty, value, also }
    }
}

fn for_scripts(input: &DerivedType<'_>, Sent { ty, value, also }: &Sent) -> TokenStream {
    let DerivedType { name, runtime, .. } = input;
    let generics = bounded(input, &[ty], &quote!(#runtime::Arg #also));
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

fn for_redis(input: &DerivedType<'_>, Sent { ty, value, also }: &Sent) -> TokenStream {
    let DerivedType { name, runtime, .. } = input;
    let redis = quote!(#runtime::__private::redis);
    let generics = bounded(input, &[ty], &quote!(#redis::ToSingleRedisArg #also));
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
