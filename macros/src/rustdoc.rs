//! Tests of the generated function's documentation.

use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

/// The Markdown above the first function, as it reads once it is rendered.
fn docs_of(path: &str, declaration: TokenStream) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/compiler/lua");
    let output = crate::expand::expand(&root, quote!(#path), declaration, |_| {
        unreachable!("the script is a file")
    });
    let is_fn = |token: &TokenTree| matches!(token, TokenTree::Ident(word) if word == "fn");
    let lines = output.into_iter().take_while(|token| !is_fn(token)).filter_map(|token| {
        let TokenTree::Group(attribute) = token else { return None };
        let value = syn::parse2::<syn::MetaNameValue>(attribute.stream()).ok()?.value;
        syn::parse2::<syn::LitStr>(quote!(#value)).ok().map(|text| text.value())
    });
    let text = lines.collect::<String>().replace("<code>", "`").replace("</code>", "`");
    text.replace("\\|", "¦").replace('\\', "").trim().to_owned()
}

#[test]
fn a_header_gives_the_description_and_two_tables() {
    let expected = "\
Counts a vote.

The Lua script is documented.lua.

| Parameter | In Lua | Description |
| --- | --- | --- |
| `tally` = `vote¦<article>` | `KEYS[1]` | one ¦ for each article |
| `weight: u32` | `ARGV[1]` |  |
| `note` | `ARGV[2?]` |  |

| Reply | In Lua | Description |
| --- | --- | --- |
| `Counted` | `{<total: u64>}` | with this vote |
| `TooSoon` | `nil` |  |";
    assert_eq!(docs_of("documented.lua", quote! { fn vote(); }), expected);
}

#[test]
fn a_script_that_uses_names_is_documented_with_them() {
    let declaration = quote! { fn get(#[key] lock: &str) { "return KEYS.lock" } };
    let at = |_| redis_script_analyzer::Location { file: "a.rs".to_owned(), line: 1, column: 1 };
    let output = crate::expand::expand("".as_ref(), quote!(), declaration, at).to_string();
    assert!(output.contains("| `KEYS.lock` |"), "{output}");
}

#[test]
fn a_signature_gives_its_own_table() {
    let declaration = quote! {
        fn vote(#[key] tally: &str, #[doc = " Two for a VIP."] weight: u32, #[args] notes: &[&str]);
    };
    let docs = docs_of("documented.lua", declaration);
    let rows = "| `weight` | `ARGV[1]` | Two for a VIP. |\n| `notes` | `ARGV[2..]` |  |";
    assert!(docs.contains(rows) && !docs.contains("allow") && !docs.contains('@'), "{docs}");
}

#[test]
fn a_method_lists_the_keys_of_its_block() {
    let block = quote! {
        impl Queue {
            #[key("<self.name>:*due*")]
            fn due(&self);

            #[script]
            fn size(&self) -> u64 { "return redis.call('ZCARD', KEYS.due)" }
        }
    };
    let at = |_| redis_script_analyzer::Location { file: "lib.rs".to_owned(), line: 1, column: 1 };
    let output = crate::expand::expand(Path::new(""), quote!(), block, at).to_string();
    let docs = output.replace("<code>", "`").replace("</code>", "`");
    assert!(docs.contains(r"due\\*`"), "a template stays text: {docs}");
    let docs = docs.replace(r"\\", "");
    assert!(docs.contains("| `due` = `<self.name>:*due*` | `KEYS.due` |"), "{docs}");
    assert!(docs.contains("The Lua script is `queue::size::SOURCE`."), "{docs}");
}
