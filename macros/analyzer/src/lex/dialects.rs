//! Syntax from other languages and later Luas, and what to write instead.

use crate::{Fix, Span};

const OTHER_DIALECTS: [(&[&str], &str); 9] = [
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
    (&["#!", "!lua"], "a shebang must be the very first thing in the script"),
    (&["`", "\u{2018}", "\u{2019}", "\u{201c}", "\u{201d}"], "quote a string with `'` or `\"`"),
];

/// What to write instead, if `text` starts with the syntax of another language.
pub(crate) fn other_dialect(text: &str) -> Option<&'static str> {
    let lengths = OTHER_DIALECTS.iter().flat_map(|&(spellings, hint)| {
        let found = spellings
            .iter()
            .filter(|spelling| text.starts_with(**spelling) && !text.starts_with("~="));
        found.map(move |spelling| (spelling.len(), hint))
    });
    lengths.max_by_key(|&(length, _)| length).map(|(_, hint)| hint)
}

/// Translates the operator at the byte `at`, if it is one of C's that Lua spells otherwise.
pub(super) fn in_lua(text: &str, at: usize) -> Option<Fix> {
    let operators = [("!=", "~="), ("&&", "and"), ("||", "or"), ("!", "not")];
    let (other, lua) = operators.into_iter().find(|(other, _)| text[at..].starts_with(other))?;
    let end = at + other.len();
    // A word must not touch its neighbours.
    let gap = |next: Option<char>| match next {
        Some(next) if lua != "~=" && !next.is_whitespace() => " ",
        _ => "",
    };
    let before = gap(text[..at].chars().next_back().filter(|&previous| previous != '('));
    Some(Fix::new(Span::new(at, end), [before, lua, gap(text[end..].chars().next())].concat()))
}
