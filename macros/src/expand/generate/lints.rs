//! The compiler's lints that generated code must allow.
//!
//! An `allow` is an error under the user's `forbid`, so each is written only where it is needed.
//! Names that the macro spells itself need none.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

use super::expansion::Expansion;

/// Allows `jobId` and its like, which a declaration may copy from the Lua.
pub(super) fn naming(input: &Expansion<'_>) -> Option<TokenStream> {
    let mut names = input.written.parameters.iter().map(|it| &it.name).chain([&input.head.name]);
    let is_odd = |name: String| name.contains(char::is_uppercase) || name.contains("__");
    names.any(|name| is_odd(name.unraw().to_string())).then(|| quote!(#[allow(non_snake_case)]))
}

/// Allows sending a parameter such as `_spare`, whose underscore says that the Lua does not read it.
pub(super) fn underscores(input: &Expansion<'_>) -> Option<TokenStream> {
    let mut names = input.written.parameters.iter().map(|it| it.name.to_string());
    names.any(|it| it.starts_with('_')).then(|| quote!(#[allow(clippy::used_underscore_binding)]))
}

/// Keeps `Params::call` from warning when the function is `#[deprecated]`, or allows deprecated types.
pub(super) fn deprecation(input: &Expansion<'_>) -> Option<TokenStream> {
    let attributes = input.head.attributes.iter().filter(|it| !it.path().is_ident("doc"));
    let text: String = attributes.map(|it| it.to_token_stream().to_string()).collect();
    (text.contains("deprecated") || text.contains("warnings")).then(|| quote!(#[allow(deprecated)]))
}
