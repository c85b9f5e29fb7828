//! Wording for the parser's errors.

use super::error;
use super::lexer::Token;
use crate::{Diagnostic, Span};

/// Syntax from other languages and later Luas, and what to write instead.
const OTHER_DIALECTS: [(&[&str], &str); 10] = [
    (&["!="], "write `~=`"),
    (&["&&", "||", "!"], "write `and`, `or` and `not`"),
    (
        &["&", "|", "~", "<<", ">>"],
        "use `bit.band`, `bit.bor`, `bit.bxor`, `bit.lshift` and their like",
    ),
    (&["+=", "-=", "*=", "/=", "..=", "++"], "Lua has no compound assignment: write `x = x + 1`"),
    (&["//", "/*"], "a comment starts with `--`, and `math.floor(a / b)` divides to an integer"),
    (
        &["goto ", "::", "continue"],
        "Lua 5.1 has no `goto` or `continue`: put the rest of the block in an `if`",
    ),
    (&["<const>", "<close>"], "Lua 5.1 has no attributes on locals"),
    (&["#!"], "a shebang must be the very first thing in the script"),
    (&["`", "\u{2018}", "\u{2019}", "\u{201c}", "\u{201d}"], "quote a string with `'` or `\"`"),
    (&["!lua"], "a shebang must be the very first thing in the script"),
];

pub(super) fn other_dialect(text: &str) -> Option<&'static str> {
    let lengths = OTHER_DIALECTS.iter().flat_map(|&(spellings, hint)| {
        let found = spellings
            .iter()
            .filter(|spelling| text.starts_with(**spelling) && !text.starts_with("~="));
        found.map(move |spelling| (spelling.len(), hint))
    });
    lengths.max_by_key(|&(length, _)| length).map(|(_, hint)| hint)
}

pub(super) fn explain(failure: &full_moon::Error, text: &str, tokens: &[Token]) -> Diagnostic {
    let start = failure.range().0.bytes();
    let index =
        tokens.partition_point(|token| token.span.end <= start).min(tokens.len().saturating_sub(1));
    let span = tokens.get(index).map_or(Span::default(), |token| token.span);
    let nearby = &tokens[index.saturating_sub(2)..tokens.len().min(index + 2)];
    let hint = nearby.iter().find_map(|token| other_dialect(&text[token.span.start..]));
    error(span, failure.error_message())
        .help(hint.unwrap_or("Redis runs Lua 5.1, which cannot load this"))
}
