//! Key templates: `user:<id: u64>:cart`.

use super::RustType;
use super::reader::LineReader;
use crate::Diagnostic;

/// A part of a key template.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// Literal text.
    Text(String),
    /// A parameter's bytes.
    Hole(String, Option<RustType>),
}

pub(super) fn parse(reader: &mut LineReader<'_>) -> Result<Vec<Piece>, Diagnostic> {
    reader.skip_blanks();
    if reader.rest.is_empty() || reader.rest.starts_with("-- ") {
        return Err(reader
            .error("expected a key template", "write the key's text, such as `user:<id: u64>`"));
    }
    let start = reader.offset();
    let quote = ['"', '\''].into_iter().find(|quote| reader.eat(&quote.to_string()));
    let mut pieces = Vec::new();
    loop {
        let mut chars = reader.rest.chars();
        let literal = match (chars.next(), quote) {
            (None, None) => break,
            (Some(c), None) if c.is_whitespace() => break,
            (None, Some(quote)) => {
                return Err(Diagnostic::syntax(reader.since(start), "this template is not closed")
                    .help(format!("end it with `{quote}`")));
            }
            (Some(c), Some(quote)) if c == quote => {
                reader.advance(1);
                break;
            }
            (Some('\\'), Some(_)) if chars.as_str().starts_with(['<', '\\', '"', '\'']) => {
                &reader.advance(2)[1..]
            }
            (Some('<'), _) => {
                let mut hole = *reader;
                hole.advance(1);
                let spaced = hole.rest.starts_with(char::is_whitespace);
                match hole.hole() {
                    Ok((name, ty)) if quote.is_none() || !spaced => {
                        pieces.push(Piece::Hole(name.to_owned(), ty));
                        *reader = hole;
                        continue;
                    }
                    Err(error) if quote.is_none() => return Err(error),
                    // In quotes, a `<` that opens no hole is itself.
                    _ => reader.advance(1),
                }
            }
            (Some(c), _) => reader.advance(c.len_utf8()),
        };
        match pieces.last_mut() {
            Some(Piece::Text(text)) => text.push_str(literal),
            _ => pieces.push(Piece::Text(literal.to_owned())),
        }
    }
    Ok(pieces)
}
