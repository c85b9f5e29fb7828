//! Items that shape the compiler's errors when a declaration is wrong.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};

/// Stands for a script whose parameters are unknown.
///
/// A real function would draw an error at each call whose arguments differ. So this imports the name
/// from a module that holds the errors: the compiler says nothing more about such a name.
pub(crate) fn stub(
    visibility: &syn::Visibility,
    name: &syn::Ident,
    errors: &TokenStream,
) -> TokenStream {
    let (outside_impl, items) = (outside_impl(name), import(visibility, name, errors));
    quote!(#outside_impl #(#items)*)
}

/// That module, and the import.
pub(super) fn import(
    visibility: &syn::Visibility,
    name: &syn::Ident,
    errors: &TokenStream,
) -> [TokenStream; 2] {
    let failed = format_ident!("__{}_failed", name);
    [
        quote!(mod #failed { #errors }),
        quote!(#[allow(unused_imports)] #visibility use #failed::#name;),
    ]
}

/// Items that give a clear error inside an `impl` or a trait. A macro cannot see where it stands.
///
/// In a module, the pattern `#marker` is the constant `false`, and does not match. In an `impl` that
/// constant is `Self::#marker`, so the pattern is a new variable, matches, and panics.
pub(super) fn outside_impl(name: &syn::Ident) -> TokenStream {
    // With the macro's own span, the names raise no lints.
    let [marker, test] = ["free", "is_free"]
        .map(|suffix| format_ident!("__{}_{}", name, suffix, span = Span::call_site()));
    let message = "`#[redis_script]` makes a function and a module, so it cannot stand in an `impl` \
                   or a trait: put it on the `impl` itself, and mark this method `#[script]`";
    quote! {
        const #marker: bool = false;
        const #test: () = {
            const _: () = match true {
                #marker => ::core::panic!(#message),
                _ => {}
            };
        };
    }
}
