//! Finds the items under `#[redis_script]` in a Rust file.
//!
//! This reads tokens and no syntax tree, so the rest of the file may be half typed.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};

pub(super) const MACRO: &str = "redis_script";

/// What the compiler would hand to the macro.
pub(super) struct AnnotatedItem {
    pub(super) attribute: Span,
    pub(super) arguments: TokenStream,
    pub(super) item: TokenStream,
    /// It is the input of another macro, which may change it before ours sees it.
    pub(super) is_in_macro: bool,
}

/// The tokens of the file, or of one pair of brackets.
struct Block {
    tokens: Vec<TokenTree>,
    is_in_macro: bool,
}

pub(super) fn annotated_items(file: TokenStream) -> Vec<AnnotatedItem> {
    let (blocks, mut items) = (blocks(file), Vec::new());
    // `use redis_script::redis_script as lua;` gives the macro another name.
    let renames = blocks.iter().flat_map(|block| block.tokens.windows(3));
    let renames = renames.filter(|it| is_word(&it[0], MACRO) && is_word(&it[1], "as"));
    let names: Vec<_> = renames.map(|it| it[2].to_string()).chain([MACRO.to_owned()]).collect();

    for &Block { ref tokens, is_in_macro } in &blocks {
        for start in 0..tokens.len() {
            if let [hash, TokenTree::Group(attribute), rest @ ..] = &tokens[start..]
                && is_punct(hash, '#')
                && attribute.delimiter() == Delimiter::Bracket
            {
                for arguments in uses_of_macro(attribute.stream(), &names) {
                    let (attribute, item) = (attribute.span(), first_item(rest));
                    items.push(AnnotatedItem { attribute, arguments, item, is_in_macro });
                }
            }
        }
    }
    items
}

/// The file's blocks at any depth, except those in `macro_rules!`, `quote!` and `stringify!`.
fn blocks(file: TokenStream) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut waiting = vec![Block { tokens: Vec::from_iter(file), is_in_macro: false }];
    while let Some(block) = waiting.pop() {
        for (index, token) in block.tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            // Those only make code. What it declares, and in which package, is known once they are expanded.
            let is_in_macro = match &block.tokens[..index] {
                [.., keyword, _, _] if is_word(keyword, "macro_rules") => continue,
                [.., TokenTree::Ident(name), bang] if is_punct(bang, '!') => {
                    if name == "stringify" || name.to_string().contains("quote") {
                        continue;
                    }
                    true
                }
                _ => block.is_in_macro,
            };
            waiting.push(Block { tokens: Vec::from_iter(group.stream()), is_in_macro });
        }
        blocks.push(block);
    }
    blocks
}

/// The arguments of each use of the macro in one `#[…]`. Under `cfg_attr` there may be several.
fn uses_of_macro(attribute: TokenStream, names: &[String]) -> Vec<TokenStream> {
    let (mut uses, mut waiting) = (Vec::new(), vec![Vec::from_iter(attribute)]);
    while let Some(tokens) = waiting.pop() {
        let (name, arguments) = match &tokens[..] {
            [.., TokenTree::Ident(name), TokenTree::Group(list)] => (name, list.stream()),
            [.., TokenTree::Ident(name)] => (name, TokenStream::new()),
            _ => continue,
        };
        if name == "cfg_attr" {
            let arguments = Vec::from_iter(arguments);
            let after_condition = arguments.split(|token| is_punct(token, ',')).skip(1);
            waiting.extend(after_condition.map(<[_]>::to_vec));
        } else if names.iter().any(|it| name == it) {
            uses.push(arguments);
        }
    }
    uses
}

/// The tokens up to the first `{…}` or `;`, with that.
fn first_item(tokens: &[TokenTree]) -> TokenStream {
    let is_last = |token: &TokenTree| match token {
        TokenTree::Group(body) => body.delimiter() == Delimiter::Brace,
        other => is_punct(other, ';'),
    };
    tokens.split_inclusive(is_last).next().into_iter().flatten().cloned().collect()
}

fn is_punct(token: &TokenTree, c: char) -> bool {
    matches!(token, TokenTree::Punct(it) if it.as_char() == c)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(it) if it == word)
}
