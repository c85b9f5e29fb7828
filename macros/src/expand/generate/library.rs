//! A library's module: its text once, and a function for each of the library's.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use redis_script_analyzer::declaration::{
    Head, LibraryDeclaration, Lua, ModuleHead, WrittenSignature,
};
use redis_script_analyzer::{Library, LibraryFunction, Package, Report};
use syn::ext::IdentExt;

use super::expansion::{Expansion, InLibrary, runtime};
use super::findings::{Findings, tracking};
use super::function::function;
use super::names::ident;
use super::stub::stub;
use super::{reply, script};

pub(crate) fn items(
    declaration: &LibraryDeclaration,
    package: &Package,
    report: &Report,
) -> TokenStream {
    let LibraryDeclaration { head, path, attribute, inner_attributes, .. } = declaration;
    let ModuleHead { attributes, visibility, name, .. } = head;
    let Findings { errors, warnings } = Findings::of(path.span(), attribute, report);
    let tracking = tracking(package, report);
    let messages = quote!(#errors #tracking const _: () = { #warnings };);
    // Nothing is sent for Lua that does not parse, and some of its functions may not have been found.
    let Some(library) = report.library.as_ref().filter(|_| !report.sent.text().is_empty()) else {
        return stub(visibility, name, &messages);
    };

    let statics = statics(declaration, library, report);
    let functions = functions(declaration, library, report);
    let has_reply = library.functions.iter().any(|it| reply::has_patterns(&it.contract));
    let nothing_to_derive = (!has_reply).then(|| reply::nothing_to_derive(attribute));
    let docs = format!("The functions of the Lua library `{}`.", library.name);
    quote! {
        #(#attributes)*
        #[doc = ""]
        #[doc = #docs]
        #visibility mod #name {
            #(#inner_attributes)*
            use super::*;

            #messages
            #nothing_to_derive
            #statics
            #functions
        }
    }
}

fn statics(declaration: &LibraryDeclaration, library: &Library, report: &Report) -> TokenStream {
    let (runtime, Report { source, sent, .. }) = (runtime(&declaration.attribute), report);
    let (name, module) = (&library.name, declaration.head.name.to_string());
    let (text, suffix) = (sent.text(), sent.suffix.as_deref());
    let loaded_name = format!("{name}{}", suffix.unwrap_or_default());
    let suffix = script::option(suffix);
    let line_runs = script::line_runs(sent, source, &runtime);
    let count = line_runs.len();
    quote! {
        /// The library itself, to load it ahead of time or to delete its other versions.
        pub static LIBRARY: #runtime::library::Library = #runtime::library::Library::__new(&__TEXT);

        static __TEXT: #runtime::__private::LibraryText = #runtime::__private::LibraryText {
            module: #module,
            own_name: #name,
            loaded_name: #loaded_name,
            suffix: #suffix,
            source: #text,
        };
        static __LINE_RUNS: [#runtime::__private::LineRun; #count] = [#(#line_runs),*];
    }
}

fn functions(declaration: &LibraryDeclaration, library: &Library, report: &Report) -> TokenStream {
    let from_headers: Vec<_> = library.functions.iter().map(head_from_lua).collect();
    let Report { source, sent, .. } = report;
    let suffix = sent.suffix.as_deref().unwrap_or_default();
    let unwritten = WrittenSignature::default();
    let declared: Vec<_> = match &declaration.functions[..] {
        [] => from_headers.iter().map(|head| (head, &unwritten)).collect(),
        written => written.iter().map(|function| (&function.head, &function.written)).collect(),
    };
    let siblings: Vec<_> = declared.iter().map(|(head, _)| head.name.unraw()).collect();
    let (lua, attribute) = (&Lua::File(declaration.path.clone()), &declaration.attribute);
    let code = declared.into_iter().zip(&library.functions).map(|((head, written), checked)| {
        let LibraryFunction { name, contract, behaviour, .. } = checked;
        let loaded_name = format!("{name}{suffix}");
        let member = Some(InLibrary { loaded_name: &loaded_name, siblings: &siblings });
        let runtime = runtime(attribute);
        let input = Expansion {
            head,
            lua,
            attribute,
            written,
            source,
            sent,
            contract,
            behaviour,
            member,
            block: None,
            name: head.name.unraw().to_string(),
            runtime,
        };
        function(&input, &TokenStream::new()).into_token_stream()
    });
    code.collect()
}

/// `pub fn name`, where Lua's name may be a keyword or start with a digit.
fn head_from_lua(function: &LibraryFunction) -> Head {
    let name: String =
        function.name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    let start = if name.starts_with(|c: char| !c.is_ascii_digit()) { "" } else { "_" };
    let name = ident(&format!("{start}{name}"));
    syn::parse_quote!(pub fn #name)
}
