//! How brackets and blocks nest, as far as the words alone show it.

use super::Word;
use crate::Span;
use crate::lex::TokenKind;

/// Twice what Lua allows, and far less than `full_moon` needs to overflow our stack.
const DEPTH_LIMIT: usize = 400;

/// 1 for a word that opens a bracket or a block, -1 for one that closes it, and else 0.
pub(super) fn step(word: &Word<'_>) -> isize {
    match word.text.as_bytes() {
        b"(" | b"[" | b"{" | b"do" | b"if" | b"function" | b"repeat" => 1,
        b")" | b"]" | b"}" | b"end" | b"until" => -1,
        _ => 0,
    }
}

/// The words before `at` in its own bracket or block, backwards. The last is the one that opens it.
pub(super) fn before<'a>(words: &'a [Word<'a>], at: usize) -> Vec<&'a Word<'a>> {
    let (mut found, mut depth) = (Vec::new(), 0);
    for word in words[..at].iter().rev() {
        found.extend((depth == 0).then_some(word));
        depth -= step(word);
        if depth < 0 {
            break;
        }
    }
    found
}

/// What a parser is in the middle of, loosest first.
#[derive(PartialEq, PartialOrd)]
enum Open {
    Bracket,
    Concat,
    UnaryOrPower,
}

/// Where the script nests absurdly deep. `full_moon` recurses without a limit, so it must not see that.
pub(super) fn too_deep(words: &[Word<'_>]) -> Option<Span> {
    let (mut open, mut after_value) = (Vec::new(), false);
    // A word opens at most one level, so a short script needs no look.
    for word in words.iter().take_while(|_| words.len() > DEPTH_LIMIT) {
        let (step, text) = (step(word), word.text.as_bytes());
        // The word closes what binds more tightly than `keeps`, as the `+` in `-a + b` closes the `-`.
        let (keeps, opens) = match text {
            b"not" | b"#" | b"^" => (Open::UnaryOrPower, Some(Open::UnaryOrPower)),
            b"-" if !after_value => (Open::UnaryOrPower, Some(Open::UnaryOrPower)),
            b".." => (Open::Concat, Some(Open::Concat)),
            b"+" | b"-" | b"*" | b"/" | b"%" => (Open::Concat, None),
            b"." | b":" | b"(" | b"[" | b"{" | [b'"' | b'\'' | b'[', ..] => {
                (Open::UnaryOrPower, None)
            }
            _ if !after_value && step >= 0 => (Open::UnaryOrPower, None),
            _ => (Open::Bracket, None),
        };
        while open.pop_if(|it| *it > keeps).is_some() {}
        match step {
            1 => open.push(Open::Bracket),
            -1 => _ = open.pop(),
            _ => open.extend(opens),
        }
        if open.len() > DEPTH_LIMIT {
            return Some(word.span);
        }
        after_value = match text {
            b")" | b"]" | b"}" | b"..." => true,
            b"and" | b"or" | b"not" | b"return" | b"if" | b"elseif" | b"while" | b"until"
            | b"in" => false,
            _ => word.kind != TokenKind::Symbol,
        };
    }
    None
}
