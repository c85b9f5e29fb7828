//! The Rust declaration in, tokens out. Nothing here needs the compiler, so benchmarks can run it.

mod generate;
pub(crate) mod tokens;

use std::path::Path;

use proc_macro2::{Span, TokenStream};
use redis_script_analyzer::declaration::{
    BlockDeclaration, BlockHead, Declaration, Head, LibraryDeclaration, ModuleHead,
};
use redis_script_analyzer::{Loader, Location, Package, check, check_library, guarded};
use syn::{Error, Ident, Visibility};

pub(crate) fn expand(
    root: &Path,
    arguments: TokenStream,
    item: TokenStream,
    locate: impl Fn(Span) -> Location,
) -> TokenStream {
    if let Ok(head) = syn::parse2(item.clone()) {
        return library(root, arguments, &head);
    }
    if BlockHead::is_block(&item) {
        let block = syn::parse2(item).map(|head| block(root, arguments, &head, locate));
        return block.unwrap_or_else(Error::into_compile_error);
    }
    let head: Head = match syn::parse2(item) {
        Ok(head) => head,
        Err(error) => return error.into_compile_error(),
    };
    or_stub(root, &head.visibility, &head.name, |package| {
        let declaration = Declaration::parse(arguments, head.clone(), &package.options)?;
        let loaded = declaration.load(Loader::new(root), locate);
        let report = check(loaded, &declaration.signature(), &declaration.attribute.options);
        Ok(generate::items(&declaration, package, &report))
    })
}

fn library(root: &Path, arguments: TokenStream, head: &ModuleHead) -> TokenStream {
    or_stub(root, &head.visibility, &head.name, |package| {
        let declaration = LibraryDeclaration::parse(arguments, head.clone(), &package.options)?;
        let loaded = Loader::new(root).file(&declaration.path.value());
        let report = check_library(loaded, &declaration.requests(), &declaration.attribute.options);
        Ok(generate::library::items(&declaration, package, &report))
    })
}

fn block(
    root: &Path,
    arguments: TokenStream,
    head: &BlockHead,
    locate: impl Fn(Span) -> Location,
) -> TokenStream {
    let items = in_package(root, |package| {
        let block = BlockDeclaration::parse(arguments, head.clone(), &package.options)?;
        let scripts = block.scripts.iter().map(|script| {
            let script = script.as_ref().map_err(Error::clone)?;
            let loaded = script.load(Loader::new(root), &locate);
            Ok((script, check(loaded, &script.signature(), &script.attribute.options)))
        });
        let mut scripts: Vec<_> = scripts.collect();
        let usage =
            scripts.iter().flatten().map(|(it, report)| (it.name(), report.key_usage.clone()));
        let usage: Vec<_> = usage.collect();
        for (own, (script, report)) in scripts.iter_mut().flatten().enumerate() {
            report.compare(own, &usage, &script.attribute.options);
        }
        Ok(generate::block::items(&block, package, scripts))
    });
    items.unwrap_or_else(|error| generate::block::failed(head, error))
}

/// Runs `expand`. After an error or a panic, a stub keeps the compiler quiet about the uses of `name`.
fn or_stub(
    root: &Path,
    visibility: &Visibility,
    name: &Ident,
    expand: impl FnOnce(&Package) -> syn::Result<TokenStream>,
) -> TokenStream {
    in_package(root, expand)
        .unwrap_or_else(|error| generate::stub(visibility, name, &error.into_compile_error()))
}

/// Runs `expand` with the package's options, and turns a panic into an error.
fn in_package(
    root: &Path,
    expand: impl FnOnce(&Package) -> syn::Result<TokenStream>,
) -> syn::Result<TokenStream> {
    let at_attribute = |message| Error::new(Span::call_site(), message);
    let items = guarded(|| expand(&Package::read(root).map_err(at_attribute)?));
    items.unwrap_or_else(|bug| Err(at_attribute(bug)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error_beside_a_stub() {
        let item = quote::quote!(
            fn ping() {
                "return 1"
            }
        );
        let tokens =
            super::expand("".as_ref(), quote::quote!(), item, |_| panic!("lost")).to_string();
        assert!(tokens.contains("this is a bug in redis-script (lost)"), "{tokens}");
        assert!(tokens.contains("use __ping_failed :: ping"), "{tokens}");
    }
}
