//! The protocol counts from 0 and in UTF-16 units; findings count from 1 and in characters.

use std::ops::RangeInclusive;

use lsp_types::{Position, Range};
use redis_script_analyzer::lua_text;
use redis_script_analyzer::project::Place;

/// The lines that `range` touches, counted from 1.
pub(super) fn lines_of(range: Range) -> RangeInclusive<usize> {
    range.start.line as usize + 1..=range.end.line as usize + 1
}

/// What it takes to convert the places of one file.
pub(super) struct Lines {
    /// The line and column of each character that takes two UTF-16 units, such as an emoji, in order.
    wide: Vec<(usize, usize)>,
    /// What the editor ends a line with.
    pub(super) line_end: &'static str,
}

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        // A byte-order mark takes a unit and no column, so it stands at column 0.
        let mut wide = Vec::from_iter(text.starts_with('\u{feff}').then_some((1, 0)));
        for (line, text) in (1..).zip(lua_text(text.as_bytes()).split('\n')) {
            let columns = (1..).zip(text.chars()).filter(|(_, c)| c.len_utf16() == 2);
            wide.extend(columns.map(|(column, _)| (line, column)));
        }
        Self { wide, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" } }
    }

    pub(super) fn range(&self, place: &Place) -> Range {
        Range::new(self.position(place.start), self.position(place.end))
    }

    fn position(&self, (line, column): (usize, usize)) -> Position {
        let wide_before = |place| self.wide.partition_point(|&it| it < place);
        let units = column + wide_before((line, column)) - wide_before((line, 0));
        let [line, character] =
            [line, units].map(|count| count.saturating_sub(1).try_into().unwrap_or(u32::MAX));
        Position::new(line, character)
    }
}
