//! An `impl` with its keys and scripts, and the module that holds the scripts' modules.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use redis_script_analyzer::declaration::{
    BlockDeclaration, BlockHead, BlockItem, Declaration, Head,
};
use redis_script_analyzer::{Package, Report};
use syn::{Attribute, Error, Visibility};

use super::expansion::runtime;
use super::function::{FunctionCode, checked};
use super::names::further_in;
use super::{docs, findings, keys, reply, stub};

/// The three places that a block's code goes to.
#[derive(Default)]
struct BlockCode {
    in_impl: TokenStream,
    in_module: TokenStream,
    beside: TokenStream,
}

/// `scripts` has the outcome of each `#[script]` method, in order.
pub(crate) fn items(
    block: &BlockDeclaration,
    package: &Package,
    scripts: Vec<syn::Result<(&Declaration, Report)>>,
) -> TokenStream {
    let BlockDeclaration { head, module, attribute, .. } = block;
    let mut code = BlockCode { beside: findings::of_block(block), ..BlockCode::default() };
    let has_reply =
        |(_, report): &(_, Report)| report.contract.as_ref().is_none_or(reply::has_patterns);
    if !scripts.iter().any(|it| it.as_ref().map_or(true, has_reply)) {
        code.beside.extend(reply::nothing_to_derive(attribute));
    }
    // A script that names a wrong key fails without an error of its own, so its stub repeats the key's.
    let wrong_keys = block.keys.iter().filter_map(|key| key.as_ref().err());
    let key_errors: TokenStream = wrong_keys.map(Error::to_compile_error).collect();
    let (mut keys, mut scripts) = (block.keys.iter(), scripts.into_iter());
    code.add_items(head, module, |item, method| {
        if let BlockItem::Key(..) = item {
            let key = keys.next()?.as_ref().map_err(Error::to_compile_error);
            let function = key.map(|key| keys::method(method, key, &runtime(attribute)));
            return Some(function.map(|function| FunctionCode { function, ..Default::default() }));
        }
        let script = scripts.next()?.map_err(Error::into_compile_error);
        let code = script.and_then(|(it, report)| checked(it, package, &report, Some(block)));
        Some(code.map_err(|messages| quote!(#messages #key_errors)))
    });
    code.assemble(head, module)
}

/// What stands for a block whose options are wrong.
pub(crate) fn failed(head: &BlockHead, error: Error) -> TokenStream {
    let (mut code, module) = (BlockCode::default(), &head.default_module());
    // Each stub repeats the error, which the compiler shows only once.
    code.add_items(head, module, |_, _| Some(Err(error.to_compile_error())));
    code.beside.extend(error.into_compile_error());
    code.assemble(head, module)
}

impl BlockCode {
    /// `write` gives the code of a marked method, or the messages that take its place.
    fn add_items(
        &mut self,
        head: &BlockHead,
        module: &Ident,
        mut write: impl FnMut(&BlockItem, &Head) -> Option<Result<FunctionCode, TokenStream>>,
    ) {
        for (position, item) in head.items.iter().enumerate() {
            match item {
                BlockItem::Other(tokens) => tokens.to_tokens(&mut self.in_impl),
                BlockItem::Malformed(error) => {
                    let (name, error) = (format_ident!("_{position}"), error.to_compile_error());
                    self.add_stub(&[], &Visibility::Inherited, module, &name, &error);
                }
                BlockItem::Key(method, _) | BlockItem::Script(method, _) => {
                    match write(item, method) {
                        Some(Ok(FunctionCode { function, module, beside })) => {
                            self.in_impl.extend(function);
                            self.in_module.extend(module);
                            self.beside.extend(beside);
                        }
                        Some(Err(messages)) => {
                            let Head { attributes, visibility, name, .. } = method;
                            self.add_stub(attributes, visibility, module, name, &messages);
                        }
                        None => {}
                    }
                }
            }
        }
    }

    /// Reports a wrong method, and keeps the compiler quiet about its calls.
    ///
    /// No stand-in could take the arguments of every call. So this implements a trait that does not resolve,
    /// which makes the compiler stop before it checks any types.
    fn add_stub(
        &mut self,
        attributes: &[Attribute],
        visibility: &Visibility,
        module: &Ident,
        name: &Ident,
        messages: &TokenStream,
    ) {
        let cfg = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
        let cfg = quote!(#(#cfg)*);
        let stub = stub::import(&further_in(visibility), name, messages);
        self.in_module.extend(stub.map(|item| quote!(#cfg #item)));
        self.beside.extend(quote!(#cfg impl #module::#name for () {}));
    }

    fn assemble(self, head: &BlockHead, module: &Ident) -> TokenStream {
        let Self { in_impl, in_module, beside } = self;
        let BlockHead { attributes, impl_token, generics, ty, name, items } = head;
        let is_outer = |it: &&Attribute| matches!(it.style, syn::AttrStyle::Outer);
        let (outer, inner): (Vec<_>, Vec<_>) = attributes.iter().partition(is_outer);
        let scripts = items.iter().filter_map(|item| match item {
            BlockItem::Script(method, _) => Some(&method.visibility),
            _ => None,
        });
        let visibility = scripts.max_by_key(|it| width(it));
        let docs = format!("What belongs to each script of {}.", docs::code(&name.to_string()));
        let module = (!in_module.is_empty()).then(|| {
            quote!(#[doc = #docs] #[allow(clippy::module_inception)] #visibility mod #module { #in_module })
        });
        let where_clause = &generics.where_clause;
        quote! {
            #(#outer)*
            #impl_token #generics #ty #where_clause { #(#inner)* #in_impl }
            #module
            #beside
        }
    }
}

/// A number that is greater for a visibility that reaches further.
fn width(visibility: &Visibility) -> usize {
    let Visibility::Restricted(restricted) = visibility else {
        return if matches!(visibility, Visibility::Public(_)) { usize::MAX } else { 0 };
    };
    let segments = &restricted.path.segments;
    if segments[0].ident == "crate" {
        usize::MAX - segments.len()
    } else {
        segments.iter().filter(|segment| segment.ident == "super").count()
    }
}
