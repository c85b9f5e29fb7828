//! Wording for the parser's errors.

use crate::lex::{LuaToken, other_dialect};
use crate::{Diagnostic, Span};

pub(super) fn explain(failure: &full_moon::Error, text: &str, tokens: &[LuaToken]) -> Diagnostic {
    let start = failure.range().0.bytes();
    let index =
        tokens.partition_point(|token| token.span.end <= start).min(tokens.len().saturating_sub(1));
    let span = tokens.get(index).map_or(Span::default(), |token| token.span);
    let nearby = &tokens[index.saturating_sub(2)..tokens.len().min(index + 2)];
    let hint = nearby.iter().find_map(|token| other_dialect(&text[token.span.start..]));
    Diagnostic::syntax(span, failure.error_message())
        .help(hint.unwrap_or("Redis runs Lua 5.1, which cannot load this"))
}
