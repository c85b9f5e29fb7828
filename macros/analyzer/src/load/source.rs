//! The text that is sent, and the way back from it to the files.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::Span;

/// A script with its includes expanded.
#[derive(Debug, Default)]
pub struct Source {
    /// What is sent to the server.
    pub text: String,
    /// The script's own file, then the included ones.
    pub files: Vec<File>,
    /// Consecutive stretches of `text`.
    stretches: Vec<Stretch>,
}

/// One file that was read.
#[derive(Debug)]
pub struct File {
    /// Its path as messages show it: relative to the package.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// Its text, without a byte-order mark and with LF line ends.
    pub text: String,
    /// Whether `text` is the file byte for byte.
    pub verbatim: bool,
    line_starts: OnceLock<Vec<usize>>,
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

impl File {
    pub(super) fn new(name: String, path: PathBuf, saved: &str) -> Self {
        // Lua takes a lone CR for a line end too.
        let text = saved.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self { name, path, verbatim: text == saved, text, line_starts: OnceLock::new() }
    }

    /// The line that holds `offset`, counted from 1, and its bytes without the line end.
    pub(crate) fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1]..starts.get(line).map_or(self.text.len(), |next| next - 1))
    }
}

impl Source {
    /// Appends a stretch of a file, and returns where it now is.
    pub(super) fn append(&mut self, file: usize, range: Range<usize>) -> Span {
        let start = self.text.len();
        if !range.is_empty() || self.stretches.is_empty() {
            self.stretches.push(Stretch { start, file, offset: range.start });
            self.text.push_str(&self.files[file].text[range]);
        }
        Span::new(start, self.text.len())
    }

    /// The index of the file that `span` starts in, and the span's bytes there.
    pub(crate) fn locate(&self, span: Span) -> (usize, Range<usize>) {
        let index = self.stretches.partition_point(|stretch| stretch.start <= span.start) - 1;
        let stretch = &self.stretches[index];
        let end = self.stretches.get(index + 1).map_or(span.end, |next| span.end.min(next.start));
        let in_file = |at: usize| {
            (at - stretch.start + stretch.offset).min(self.files[stretch.file].text.len())
        };
        (stretch.file, in_file(span.start)..in_file(end))
    }

    /// The file, line and column at which `span` starts, counted from 1.
    #[must_use]
    pub fn position(&self, span: Span) -> (&str, usize, usize) {
        let (file, range) = self.locate(span);
        let file = &self.files[file];
        let (line, bytes) = file.line_at(range.start);
        (&file.name, line, file.text[bytes.start..range.start].chars().count() + 1)
    }

    /// The map from the server's line numbers to the files'. It is empty without includes.
    #[must_use]
    pub fn line_runs(&self) -> Vec<LineRun<'_>> {
        let (mut start, mut counted) = (1, 0);
        let run = |stretch: &Stretch| {
            start += self.text[counted..stretch.start].matches('\n').count();
            counted = stretch.start;
            let file = &self.files[stretch.file];
            // After a file without a last line end, the stretch only ends that file's line.
            let skip =
                usize::from(stretch.start > 0 && !self.text[..stretch.start].ends_with('\n'));
            LineRun {
                start: start + skip,
                file: &file.name,
                line: file.line_at(stretch.offset).0 + skip,
            }
        };
        if self.files.len() > 1 { self.stretches.iter().map(run).collect() } else { Vec::new() }
    }
}
