//! The script as one text, and the way back from it to the files.

use std::ops::{Range, RangeInclusive};

use super::pieces::Pieces;
use super::{Edit, File};
use crate::Span;

/// A script with its includes expanded.
#[derive(Debug, Default)]
pub struct Source {
    /// What is checked. Spans point into it.
    pub text: String,
    /// The script's own file, then the included ones.
    pub files: Vec<File>,
    /// The edits that put back each `\r` of a Rust string without includes, which is sent as it is.
    pub(crate) line_ends: Vec<Edit>,
    /// Which file each part of `text` came from.
    pieces: Pieces<usize>,
}

impl Source {
    /// Where the line that holds the byte `at` starts.
    pub(crate) fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The blanks before the byte `at`, if nothing else precedes it on its line.
    pub(crate) fn indentation(&self, at: usize) -> Option<&str> {
        let before = self.text[..at].trim_end_matches(|c: char| c != '\n' && c.is_whitespace());
        (before.is_empty() || before.ends_with('\n')).then(|| &self.text[before.len()..at])
    }

    /// Appends a part of a file, and returns where it now is.
    pub(super) fn append(&mut self, file: usize, range: Range<usize>) -> Span {
        let offset = range.start;
        self.pieces.append(&mut self.text, &self.files[file].text[range], file, offset)
    }

    /// Puts the first `length` bytes of a file before all else.
    pub(super) fn prepend(&mut self, file: usize, length: usize) {
        self.pieces.prepend(&mut self.text, &self.files[file].text[..length], file);
    }

    /// The index of the file that `span` starts in, and the span's bytes in what that file shows.
    pub(crate) fn locate(&self, span: Span) -> (usize, Range<usize>) {
        let (index, range) = self.pieces.trace(span);
        let file = &self.files[index];
        (index, file.show(range.start.min(file.text.len())..range.end.min(file.text.len())))
    }

    /// The file that `span` starts in, and the line and column of each of its ends, counted from 1.
    #[must_use]
    pub fn extent(&self, span: Span) -> (&File, RangeInclusive<(usize, usize)>) {
        let (file, range) = self.locate(span);
        let file = &self.files[file];
        (file, file.line_and_column(range.start)..=file.line_and_column(range.end))
    }

    /// The file, line and column at which `span` starts, counted from 1.
    #[must_use]
    pub fn position(&self, span: Span) -> (&str, usize, usize) {
        let (file, extent) = self.extent(Span::new(span.start, span.start));
        (&file.name, extent.start().0, extent.start().1)
    }

    /// The file and line of the byte `at`.
    pub(super) fn file_and_line(&self, at: usize) -> (&str, usize) {
        let (file, shown) = self.locate(Span::new(at, at));
        (&self.files[file].name, self.files[file].line_at(shown.start).0)
    }
}
