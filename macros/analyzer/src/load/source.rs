//! The script as one text, and the way back from it to the files.

use std::ops::{Range, RangeInclusive};

use super::File;
use crate::Span;

/// A script with its includes expanded.
#[derive(Debug, Default)]
pub struct Source {
    /// What is checked. Spans point into it.
    pub text: String,
    /// The script's own file, then the included ones.
    pub files: Vec<File>,
    /// Inline Lua without includes is sent as it is, whatever its line ends.
    pub(super) literal_value: Option<String>,
    /// Consecutive parts of `text`.
    stretches: Vec<Stretch>,
}

#[derive(Debug)]
struct Stretch {
    start: usize,
    file: usize,
    /// Where it starts in that file.
    offset: usize,
}

/// Line `start` of the sent text is line `line` of `file`, and so on until the next run.
#[derive(Debug)]
pub struct LineRun<'a> {
    /// A line of the sent text.
    pub start: usize,
    /// The name of the file that it came from.
    pub file: &'a str,
    /// Its line in that file.
    pub line: usize,
}

impl Source {
    /// What is sent to the server.
    #[must_use]
    pub fn sent(&self) -> &str {
        self.literal_value.as_ref().unwrap_or(&self.text)
    }

    /// Where the line that holds the byte `at` starts.
    pub(crate) fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    /// The blanks before the byte `at`, if nothing else precedes it on its line.
    pub(crate) fn indentation(&self, at: usize) -> Option<&str> {
        let before = self.text[..at].trim_end_matches(|c: char| c != '\n' && c.is_whitespace());
        (before.is_empty() || before.ends_with('\n')).then(|| &self.text[before.len()..at])
    }

    /// Appends a stretch of a file, and returns where it now is.
    pub(super) fn append(&mut self, file: usize, range: Range<usize>) -> Span {
        let start = self.text.len();
        if !range.is_empty() || self.stretches.is_empty() {
            self.stretches.push(Stretch { start, file, offset: range.start });
            self.text.push_str(&self.files[file].text[range]);
        }
        Span::new(start, self.text.len())
    }

    /// Puts a stretch of a file before all others.
    pub(super) fn prepend(&mut self, file: usize, range: Range<usize>) {
        for stretch in &mut self.stretches {
            stretch.start += range.len();
        }
        self.stretches.insert(0, Stretch { start: 0, file, offset: range.start });
        self.text.insert_str(0, &self.files[file].text[range]);
    }

    /// The index of the file that `span` starts in, and the span's bytes in what that file shows.
    pub(crate) fn locate(&self, span: Span) -> (usize, Range<usize>) {
        let index = self.stretches.partition_point(|stretch| stretch.start <= span.start) - 1;
        let Stretch { start, file, offset } = self.stretches[index];
        let end = self.stretches.get(index + 1).map_or(span.end, |next| span.end.min(next.start));
        let in_file = |at: usize| (at - start + offset).min(self.files[file].text.len());
        (file, self.files[file].show(in_file(span.start)..in_file(end)))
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

    /// The map from the server's line numbers to the files'. It is empty for one Lua file.
    #[must_use]
    pub fn line_runs(&self) -> Vec<LineRun<'_>> {
        let (mut runs, mut at) = (Vec::<LineRun<'_>>::new(), 0);
        if matches!(&self.files[..], [file] if !file.is_inline()) {
            return runs;
        }
        for (start, text) in (1..).zip(self.text.split_inclusive('\n')) {
            // After a `\` in a literal, the indentation and the code may be on different lines.
            let code = at + text.len() - text.trim_start_matches([' ', '\t']).len();
            let (file, shown) = self.locate(Span::new(code, code));
            let (file, line) = (&self.files[file].name, self.files[file].line_at(shown.start).0);
            if runs
                .last()
                .is_none_or(|run| run.file != file || run.line + start != line + run.start)
            {
                runs.push(LineRun { start, file, line });
            }
            at += text.len();
        }
        runs
    }
}
