//! From tokens to a syntax tree.
//!
//! `full_moon` parses the grammar. `lower` copies its tree into a flat one, resolves the names, and adds
//! the rules of Lua's compiler that are no part of the grammar, such as the limit on locals.

pub(crate) mod ast;
mod grammar;
mod lower;
mod mistake;
mod nesting;
mod recover;
mod shebang;
mod stand_in;

pub(crate) use recover::leniently;
pub(crate) use shebang::{FLAGS, Shebang, is_library_name, library_name, shebang, suggest_flag};

use crate::lex::{Lexed, LuaToken, TokenKind};
use crate::{Diagnostic, Span};

/// A token with its text.
#[derive(Clone, Copy)]
struct Word<'s> {
    text: &'s str,
    kind: TokenKind,
    span: Span,
}

fn words<'s>(text: &'s str, lexed: &Lexed) -> Vec<Word<'s>> {
    let word = |&LuaToken { kind, span }| Word { text: &text[span.range()], kind, span };
    lexed.tokens.iter().map(word).collect()
}

/// The tree of Lua that the server would load. It recurses, and so needs a large stack.
pub(crate) fn chunk<'s>(text: &'s str, lexed: &Lexed) -> Result<ast::Chunk<'s>, Vec<Diagnostic>> {
    match &lexed.error {
        Some(error) => Err(vec![error.clone()]),
        None => parse(text, &words(text, lexed)),
    }
}

fn parse<'s>(text: &'s str, words: &[Word<'s>]) -> Result<ast::Chunk<'s>, Vec<Diagnostic>> {
    if let Some(at) = nesting::too_deep(words) {
        return Err(vec![lower::too_deep(at)]);
    }
    let tree = grammar::parse(words);
    match tree.first_error() {
        // After a mistake in the grammar nothing more is certain, so like Lua this reports only that one.
        Some((at, message)) => Err(vec![mistake::explain(text, words, at, message)]),
        None => lower::chunk(text, words, &tree),
    }
}
