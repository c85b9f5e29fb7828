//! The Rust declaration in, tokens out. Nothing here needs the compiler, so benchmarks can run it.

mod declaration;
mod generate;
mod options;
mod signature;

use std::path::Path;

use proc_macro2::TokenStream;

use declaration::Declaration;
use options::Attribute;

pub(crate) fn expand(root: &Path, options: TokenStream, declaration: TokenStream) -> TokenStream {
    let declaration: Declaration = match syn::parse2(declaration) {
        Ok(declaration) => declaration,
        Err(error) => return error.into_compile_error(),
    };
    let parsed = syn::parse2::<Attribute>(options).and_then(|attribute| {
        Ok((attribute, signature::Written::parse(declaration.rest.clone())?))
    });
    match parsed {
        Ok((attribute, written)) => {
            let path = attribute.path.value();
            let report = redis_script_analyzer::check_file(
                root,
                &path,
                &written.signature(),
                &attribute.options,
            );
            generate::items(&declaration, &attribute, &written, &report)
        }
        Err(error) => generate::stub(&declaration, &error.into_compile_error()),
    }
}
