//! Key templates: `user:<id: u64>:cart`.

use super::reader::LineReader;
use super::{Line, RustType};
use crate::{Diagnostic, Span};

/// A part of a key template.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// Literal text.
    Text(String),
    /// The bytes of a parameter or, in a method, of `self.field`.
    Hole(String, Option<RustType>),
}

/// The `a.b` of the hole `<self.a.b>`.
#[must_use]
pub fn field_of_self(piece: &Piece) -> Option<&str> {
    let Piece::Hole(name, _) = piece else { return None };
    name.strip_prefix("self.")
}

/// What ends a template.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Blank,
    Quote(char),
    /// The end of the string in `#[key("…")]`.
    Text,
}

pub(super) fn parse(reader: &mut LineReader<'_>) -> Result<Vec<Piece>, Diagnostic> {
    reader.skip_blanks();
    if reader.rest.is_empty() || reader.rest.starts_with("-- ") {
        return Err(reader
            .error("expected a key template", "write the key's text, such as `user:<id: u64>`"));
    }
    let start = reader.offset();
    let quote = ['"', '\''].into_iter().find(|quote| reader.eat(&quote.to_string()));
    pieces(reader, start, quote.map_or(End::Blank, End::Quote))
}

/// Reads the string of `#[key("…")]`.
pub(crate) fn parse_template(text: &str) -> Result<Vec<Piece>, String> {
    let mut reader = LineReader::new(&Line { text, span: Span::new(0, text.len()) });
    reader.is_in_method = true;
    match pieces(&mut reader, 0, End::Text) {
        Ok(pieces) if pieces.is_empty() => Err("the template is empty".to_owned()),
        Ok(pieces) => Ok(pieces),
        Err(error) => Err(format!(
            "{}; write a hole as `<name>` or `<self.field>`, and a literal `<` as `\\\\<`",
            error.title
        )),
    }
}

fn pieces(reader: &mut LineReader<'_>, start: usize, end: End) -> Result<Vec<Piece>, Diagnostic> {
    let (mut pieces, is_quoted) = (Vec::new(), matches!(end, End::Quote(_)));
    loop {
        let mut chars = reader.rest.chars();
        let literal = match (chars.next(), end) {
            (None, End::Blank | End::Text) => break,
            (Some(c), End::Blank) if c.is_whitespace() => break,
            (None, End::Quote(quote)) => {
                return Err(Diagnostic::syntax(reader.since(start), "this template is not closed")
                    .help(format!("end it with `{quote}`")));
            }
            (Some(c), End::Quote(quote)) if c == quote => {
                reader.advance(1);
                break;
            }
            (Some('\\'), End::Quote(_) | End::Text)
                if chars.as_str().starts_with(['<', '\\', '"', '\'']) =>
            {
                &reader.advance(2)[1..]
            }
            (Some('<'), _) => {
                let mut ahead = *reader;
                ahead.advance(1);
                let spaced = ahead.rest.starts_with(char::is_whitespace);
                match hole(&mut ahead) {
                    Ok(hole) if !is_quoted || !spaced => {
                        pieces.push(hole);
                        *reader = ahead;
                        continue;
                    }
                    Err(error) if !is_quoted => return Err(error),
                    // In quotes, a `<` that opens no hole is itself.
                    _ => reader.advance(1),
                }
            }
            // As text, this would give every value of the type the same key.
            (Some('{'), _) if reader.is_in_method && reader.rest.starts_with("{self.") => {
                return Err(reader.error(
                    "`{self.…}` is plain text, unlike in `format!`",
                    "write a hole as `<self.name>`, and a hash tag around it as `{<self.name>}`",
                ));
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

/// Takes what follows a `<`.
fn hole(reader: &mut LineReader<'_>) -> Result<Piece, Diagnostic> {
    if !reader.is_in_method || !reader.rest.starts_with("self.") {
        if reader.is_in_method {
            reader.eat("r#");
        }
        return reader.hole().map(|(name, ty)| Piece::Hole(name.to_owned(), ty));
    }
    let start = *reader;
    let path = reader.take_while(|c| matches!(c, '.' | '#') || unicode_ident::is_xid_continue(c));
    let path = path.replace(".r#", ".");
    let is_field = |name: &str| {
        name.parse::<u16>().is_ok()
            || name.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
    };
    if path.split('.').all(is_field) && !path.contains('#') && reader.eat(">") {
        return Ok(Piece::Hole(path, None));
    }
    Err(start.error("expected fields and then `>`", "write `<self.name>` or `<self.a.b>`"))
}

/// A template, character by character.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Atom<'a> {
    Char(char),
    Hole(&'a str),
}

pub(crate) fn atoms(pieces: &[Piece]) -> Vec<Atom<'_>> {
    let mut atoms = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => atoms.extend(text.chars().map(Atom::Char)),
            Piece::Hole(name, _) => atoms.push(Atom::Hole(name)),
        }
    }
    atoms
}

/// What lies between the first `{` and the next `}` or, if that is nothing, the whole key.
pub(crate) fn hashed_part<'k, 'a>(key: &'k [Atom<'a>]) -> &'k [Atom<'a>] {
    let after_brace = key.splitn(2, |&atom| atom == Atom::Char('{')).nth(1).unwrap_or_default();
    match after_brace.iter().position(|&atom| atom == Atom::Char('}')) {
        Some(length @ 1..) => &after_brace[..length],
        _ => key,
    }
}

/// The template without its holes' types: `user:<id>:cart`.
#[must_use]
pub fn spell_template(pieces: &[Piece]) -> String {
    spell(&atoms(pieces))
}

pub(crate) fn spell(atoms: &[Atom<'_>]) -> String {
    let spell = |atom: &Atom<'_>| match atom {
        Atom::Char(c) => c.to_string(),
        Atom::Hole(name) => format!("<{name}>"),
    };
    atoms.iter().map(spell).collect()
}
