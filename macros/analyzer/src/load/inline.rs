//! Lua in a Rust string literal: its value, and where the literal spells each byte of that.

use std::ops::Range;
use std::path::Path;

use super::{Edit, File};
use crate::Span;

/// A place in a Rust file.
#[derive(Clone, Debug)]
pub struct Location {
    /// The file as messages show it.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

/// How a literal writes its Lua.
#[derive(Debug)]
pub(super) struct Spelling {
    /// The literal, indented to its column.
    pub(super) shown: String,
    pub(super) first_line: usize,
    /// For each byte of the Lua, the character or escape in `shown` that it comes from.
    places: Vec<Range<usize>>,
    /// Where the closing quote is.
    end: usize,
}

impl Spelling {
    pub(super) fn show(&self, lua: Range<usize>) -> Range<usize> {
        let start = self.places.get(lua.start).map_or(self.end, |place| place.start);
        start..self.places[lua].last().map_or(start, |place| place.end)
    }
}

/// The file to check, in which every line ends in LF, and the edits that restore the other line ends.
pub(super) fn read(literal: &str, at: Location, root: &Path) -> (File, Vec<Edit>) {
    let shown = " ".repeat(at.column.saturating_sub(1)) + literal;
    let end = shown.rfind('"').unwrap_or_default();
    let start = shown.find('"').map_or(end, |quote| end.min(quote + 1));
    let mut characters = characters(&shown, start..end, literal.starts_with('r'));

    // The server takes a shebang only at the very start, where an indented literal cannot have it.
    let blanks = characters.iter().take_while(|(c, _)| c.is_ascii_whitespace()).count();
    if matches!(characters[blanks..], [('#', _), ('!', _), ..]) {
        characters.drain(..blanks);
    }

    let (mut text, mut places, mut line_ends) = (String::new(), Vec::new(), Vec::new());
    let mut characters = characters.into_iter().peekable();
    while let Some((mut c, place)) = characters.next() {
        // To Lua, CR, CRLF and LFCR are each one line end.
        if c == '\r' || c == '\n' {
            let second = characters.next_if(|&(next, _)| matches!(next, '\r' | '\n') && next != c);
            if c == '\r' || second.is_some() {
                let spelled = [c].into_iter().chain(second.map(|(next, _)| next)).collect();
                line_ends.push(Edit { span: Span::new(text.len(), text.len() + 1), text: spelled });
            }
            c = '\n';
        }
        text.push(c);
        places.resize(text.len(), place);
    }
    let path = root.join(&at.file);
    let spelling = Spelling { shown, first_line: at.line, places, end };
    (File::inline(at.file, path, text, spelling), line_ends)
}

/// Each character of the value, and its spelling.
fn characters(shown: &str, inside: Range<usize>, is_raw: bool) -> Vec<(char, Range<usize>)> {
    let (mut characters, mut at) = (Vec::new(), inside.start);
    while let Some(first) = shown[at..inside.end].chars().next() {
        let (character, length) = match first {
            '\\' if !is_raw => escape(&shown[at..inside.end]).unwrap_or((Some(first), 1)),
            _ => (Some(first), first.len_utf8()),
        };
        characters.extend(character.map(|character| (character, at..at + length)));
        at += length;
    }
    characters
}

/// What the escape at the start of `text` stands for, and its length. The compiler reports bad ones.
fn escape(text: &str) -> Option<(Option<char>, usize)> {
    let code =
        |digits: &str| u32::from_str_radix(&digits.replace('_', ""), 16).ok()?.try_into().ok();
    Some(match text.as_bytes().get(1)? {
        b'n' => (Some('\n'), 2),
        b'r' => (Some('\r'), 2),
        b't' => (Some('\t'), 2),
        b'0' => (Some('\0'), 2),
        &itself @ (b'\\' | b'\'' | b'"') => (Some(itself.into()), 2),
        b'x' => (code(text.get(2..4)?), 4),
        b'u' => {
            let close = text.find('}')?;
            (code(text.get(3..close)?), close + 1)
        }
        b'\n' => (None, text.len() - text[1..].trim_start_matches([' ', '\t', '\n', '\r']).len()),
        _ => return None,
    })
}
