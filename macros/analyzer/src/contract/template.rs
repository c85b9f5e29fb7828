//! Key templates: `user:<id: u64>:cart`.

use super::RustType;
use super::cursor::{Cursor, malformed};
use crate::Diagnostic;

/// A part of a key template.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// Literal text.
    Text(String),
    /// A parameter's bytes.
    Hole(String, Option<RustType>),
}

pub(super) fn parse(cursor: &mut Cursor<'_>) -> Result<Vec<Piece>, Diagnostic> {
    cursor.skip_blanks();
    if cursor.rest.is_empty() || cursor.rest.starts_with("-- ") {
        return Err(cursor
            .error("expected a key template", "write the key's text, such as `user:<id: u64>`"));
    }
    let start = cursor.offset();
    let quote = ['"', '\''].into_iter().find(|quote| cursor.eat(&quote.to_string()));
    let mut pieces = Vec::new();
    loop {
        let mut chars = cursor.rest.chars();
        let literal = match (chars.next(), quote) {
            (None, None) => break,
            (Some(c), None) if c.is_whitespace() => break,
            (None, Some(quote)) => {
                return Err(malformed(cursor.since(start), "this template is not closed")
                    .help(format!("end it with `{quote}`")));
            }
            (Some(c), Some(quote)) if c == quote => {
                cursor.advance(1);
                break;
            }
            (Some('\\'), Some(_)) if chars.as_str().starts_with(['<', '\\', '"', '\'']) => {
                &cursor.advance(2)[1..]
            }
            (Some('<'), _) => {
                let mut hole = *cursor;
                hole.advance(1);
                let spaced = hole.rest.starts_with(char::is_whitespace);
                match hole.hole() {
                    Ok((name, ty)) if quote.is_none() || !spaced => {
                        pieces.push(Piece::Hole(name.to_owned(), ty));
                        *cursor = hole;
                        continue;
                    }
                    Err(error) if quote.is_none() => return Err(error),
                    // In quotes, a `<` that opens no hole is itself.
                    _ => cursor.advance(1),
                }
            }
            (Some(c), _) => cursor.advance(c.len_utf8()),
        };
        match pieces.last_mut() {
            Some(Piece::Text(text)) => text.push_str(literal),
            _ => pieces.push(Piece::Text(literal.to_owned())),
        }
    }
    Ok(pieces)
}
