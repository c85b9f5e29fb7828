//! Tells whether an edit has kept a script's meaning.

use super::{contracts, unquoted};
use crate::Report;
use crate::contract::{Form, Piece, TableName};
use crate::lex::lex;

/// Whether both send the same code, apart from comments and blanks, with the same keys and arguments.
///
/// `renamed` has a rename's old and new name, which count as equal. A script that does not parse is never the same.
#[must_use]
pub fn sends_the_same(before: &Report, after: &Report, renamed: &[&str]) -> bool {
    !before.sent.text().is_empty()
        && code(before, renamed) == code(after, renamed)
        && entries(before, renamed) == entries(after, renamed)
}

fn code(report: &Report, renamed: &[&str]) -> Vec<String> {
    // A library's suffix hashes its comments too.
    let text = match &report.sent.suffix {
        Some(suffix) => &report.sent.text().replace(suffix, ""),
        None => report.sent.text(),
    };
    // A function that nothing mentions may be sent with its `.old` or `['new']` left in.
    let is_renamed = |word: &str| {
        !renamed.is_empty()
            && (matches!(word, "." | "[" | "]") || renamed.contains(&unquoted(word)))
    };
    let words = lex(text).tokens.into_iter().map(|token| &text[token.span.range()]);
    words.filter(|word| !is_renamed(word)).map(str::to_owned).collect()
}

fn entries<'a>(report: &'a Report, renamed: &[&str]) -> Vec<(TableName, &'a str, Form)> {
    let mut all = Vec::new();
    let unless_renamed = |name: &'a str| if renamed.contains(&name) { "" } else { name };
    let piece = |piece: &'a Piece| match piece {
        Piece::Hole(name, _) => Piece::Hole(unless_renamed(name).to_owned(), None),
        Piece::Text(_) => piece.clone(),
    };
    for (_, contract) in contracts(report) {
        for table in TableName::BOTH {
            all.extend(contract.tables[table].entries.iter().map(|entry| {
                let form = match &entry.form {
                    Form::Template(pieces) => Form::Template(pieces.iter().map(piece).collect()),
                    form => form.clone(),
                };
                (table, unless_renamed(&entry.name), form)
            }));
        }
    }
    all
}
