//! The Rust declaration in, tokens out. Nothing here needs the compiler, so benchmarks can run it.

mod generate;

use std::path::Path;

use proc_macro2::TokenStream;
use redis_script_analyzer::declaration::{Declaration, Head};

pub(crate) fn expand(root: &Path, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let head: Head = match syn::parse2(item) {
        Ok(head) => head,
        Err(error) => return error.into_compile_error(),
    };
    match Declaration::parse(arguments, head.clone()) {
        Ok(declaration) => generate::items(&declaration, &declaration.check(root)),
        Err(error) => generate::stub(&head, &error.into_compile_error()),
    }
}
