//! Rewrites `full_moon`'s errors to say what was expected, what was found, and what is still open.

use super::{Word, grammar, nesting};
use crate::Diagnostic;
use crate::lex::{TokenKind, other_dialect};

/// A part of a message that blames the word before the mistake, and what should follow that word.
const MISSING_AFTER: [(&str, &str); 8] = [
    ("identifier after", "a name"),
    ("name after `for`", "a name"),
    ("another variable", "a name"),
    ("arguments after", "the method's arguments"),
    ("trailing commas", "a name or a value"),
    ("expression", "a value"),
    ("condition", "a value"),
    ("values", "a value"),
];

pub(super) const STATEMENT: &str = "a statement";

/// `message` is `full_moon`'s, about the word `at`.
pub(super) fn explain(text: &str, words: &[Word<'_>], at: usize, message: &str) -> Diagnostic {
    let expected = |at, wanted: &str| expected(text, words, at, wanted);
    let is =
        |at: usize, options: &[&str]| words.get(at).is_some_and(|it| options.contains(&it.text));
    let quoted = message.strip_prefix("expected `").or(message.strip_prefix("expected a `"));
    match (message, quoted.and_then(|rest| rest.split('`').next())) {
        ("expected `)` to close function call", _) => expected(end_of_arguments(words, at), "`)`"),
        ("expected a field", _) => expected(at + 1 + usize::from(is(at + 1, &[",", ";"])), "`}`"),
        ("unexpected expression when looking for a statement", _) => {
            expected(at, "`=` or a call's arguments")
                .at(words[at - 1].span, "a name alone is no statement")
        }
        (_, Some("then" | "do")) if is(at, &["="]) => {
            let error = Diagnostic::syntax(words[at].span, "a condition cannot assign");
            error.help("compare with `==`").fix(words[at].span, "==")
        }
        (_, Some("end" | "until")) if !ends_block(words, at) => expected(at, STATEMENT),
        (_, Some(word)) => expected(at, &format!("`{word}`")),
        _ if message.starts_with("unexpected") => expected(at, STATEMENT),
        _ => match MISSING_AFTER.iter().find(|(part, _)| message.contains(part)) {
            Some((_, wanted)) if !message.contains("step") => expected(at + 1, wanted),
            _ => Diagnostic::syntax(words[at.min(words.len() - 1)].span, message)
                .help(hint(text, words, at)),
        },
    }
}

/// The error for a word `at` that is not `wanted`.
pub(super) fn expected(text: &str, words: &[Word<'_>], at: usize, wanted: &str) -> Diagnostic {
    let found = match words.get(at) {
        None => "the script ends".to_owned(),
        Some(word) if word.kind == TokenKind::String => "found a string".to_owned(),
        Some(word) => format!("found `{}`", word.text),
    };
    let error = |wanted: &str| {
        let title = format!("expected {wanted}, but {found}");
        Diagnostic::syntax(words[at.min(words.len() - 1)].span, title).help(hint(text, words, at))
    };
    let before = nesting::before(words, at);
    let mut in_block = before.iter().take_while(|it| !matches!(it.text, "then" | "else"));
    match (wanted, in_block.find(|it| matches!(it.text, "return" | "break"))) {
        ("`)`" | "`]`" | "`}`" | "`end`" | "`until`", _) => {
            let opener = before.last().map(|it| it.span);
            error(wanted).at(opener, "this is still open")
        }
        (STATEMENT, Some(Word { text: last, .. })) if !ends_block(words, at) => error(&format!(
            "the block to end after `{last}`"
        ))
        .note(format!(
            "`{last}` must be the last statement of its block; write `do {last} end` to leave early"
        )),
        _ => error(wanted),
    }
}

pub(super) fn ends_block(words: &[Word<'_>], at: usize) -> bool {
    words.get(at).is_none_or(|word| matches!(word.text, "end" | "else" | "elseif" | "until"))
}

fn hint(text: &str, words: &[Word<'_>], at: usize) -> &'static str {
    let nearby = &words[at.saturating_sub(2)..words.len().min(at + 2)];
    if let [.., Word { text: ".", .. }, Word { kind: TokenKind::Word, .. }] =
        words[..words.len().min(at + 1)]
    {
        return "a keyword cannot follow a dot; put it into brackets, as in `ARGV['end']`";
    }
    let hint = nearby.iter().find_map(|word| other_dialect(&text[word.span.start..]));
    hint.unwrap_or("Redis runs Lua 5.1, which cannot load this")
}

/// `full_moon` blames only the `(` of an unclosed call. After `repeat return`, the same arguments
/// make it blame the word where they end.
fn end_of_arguments(words: &[Word<'_>], open: usize) -> usize {
    let start =
        ["repeat", "return"].map(|text| Word { text, kind: TokenKind::Word, ..words[open] });
    let tree = grammar::parse(&[&start, &words[open + 1..]].concat());
    tree.first_error().map_or(open + 1, |(at, _)| open + at.max(2) - 1)
}
