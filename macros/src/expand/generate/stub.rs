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
    let failed = format_ident!("__{}_failed", name);
    let outside_impl = outside_impl(name);
    quote! {
        #outside_impl
        mod #failed { #errors }
        #[allow(unused_imports)]
        #visibility use #failed::#name;
    }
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
                   or a trait: declare the script outside, and call it from the method";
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
