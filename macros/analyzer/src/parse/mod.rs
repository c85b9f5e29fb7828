//! From text to a syntax tree, accepting exactly what Redis' Lua 5.1 loads.
//!
//! `full_moon` parses, but it differs from Lua 5.1 at both ends. So `lex` applies Lua's own
//! rules first and gives it a text in which every literal and comment is a harmless stand-in; and
//! lowering its tree adds the checks that Lua's compiler makes.

pub(crate) mod ast;
mod depth;
mod hints;
mod lower;
mod shebang;

use full_moon::LuaVersion;

pub(crate) use shebang::{FLAGS, Shebang, is_library_name, shebang, suggest_flag};

use crate::Diagnostic;
use crate::lex::{Lexed, TokenKind};

pub(crate) fn chunk<'s>(text: &'s str, lexed: &Lexed) -> Result<ast::Chunk<'s>, Vec<Diagnostic>> {
    if let Some(error) = lexed.error.clone().or_else(|| depth::guard(text, &lexed.tokens)) {
        return Err(vec![error]);
    }
    let parsed = full_moon::parse_fallible(&stand_in(text, lexed), LuaVersion::lua51());
    // One mistake sets off many errors, and like Lua this reports the first.
    match parsed.errors().first() {
        Some(error) => Err(vec![hints::explain(error, text, &lexed.tokens)]),
        None => lower::chunk(parsed.ast(), text, &lexed.tokens),
    }
}

/// The tokens at their own offsets, with `0` for a number, `""` for a string and blanks for the rest.
fn stand_in(text: &str, lexed: &Lexed) -> String {
    let mut out = " ".repeat(lexed.tokens.last().map_or(0, |last| last.span.end)).into_bytes();
    for token in &lexed.tokens {
        let spelling = match token.kind {
            // A digit would join the word in `return.5`.
            TokenKind::Number if text[token.span.range()].starts_with('.') => &b".0"[..],
            TokenKind::Number => b"0",
            TokenKind::String => b"\"\"",
            TokenKind::Word | TokenKind::Symbol => &text.as_bytes()[token.span.range()],
        };
        out[token.span.start..token.span.start + spelling.len()].copy_from_slice(spelling);
    }
    String::from_utf8(out).unwrap_or_default()
}
