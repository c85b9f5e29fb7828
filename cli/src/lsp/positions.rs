//! The protocol counts from 0 and in UTF-16 units; findings count from 1 and in characters.

use lsp_types::{Position, Range};

use crate::place::Place;

/// A file's text, as the editor has it.
pub(super) struct Lines {
    lines: Vec<String>,
    /// What the editor ends a line with.
    pub(super) line_end: &'static str,
}

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        let lines = text.replace("\r\n", "\n").split(['\n', '\r']).map(str::to_owned).collect();
        Self { lines, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" } }
    }

    pub(super) fn range(&self, place: &Place) -> Range {
        Range::new(self.position(place.start), self.position(place.end))
    }

    fn position(&self, (line, column): (usize, usize)) -> Position {
        let index = line.saturating_sub(1);
        let text = self.lines.get(index).map_or("", String::as_str);
        // A finding's column does not count a byte-order mark.
        let mark = usize::from(index == 0 && text.starts_with('\u{feff}'));
        let units = text.chars().take(column.saturating_sub(1) + mark).map(char::len_utf16).sum();
        let [line, character] = [index, units].map(|count| count.try_into().unwrap_or(u32::MAX));
        Position::new(line, character)
    }
}
