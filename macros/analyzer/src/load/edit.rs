//! Changes a script's text for the server, and keeps the way back to the user's lines.

use super::Source;
use super::pieces::Pieces;
use crate::Span;

/// Puts `text` in the place of `span`. The edits of one script may touch, but not overlap.
#[derive(Clone, Debug)]
pub(crate) struct Edit {
    pub(crate) span: Span,
    pub(crate) text: String,
}

impl Edit {
    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self { span: Span::new(at, at), text: text.into() }
    }
}

/// A script after its edits.
#[derive(Debug, Default)]
pub(crate) struct Edited {
    pub(crate) text: String,
    pieces: Pieces<Author>,
    has_edits: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Author {
    User,
    Edit,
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

impl Edited {
    /// Insertions at the same place keep their order.
    pub(crate) fn new<'a>(original: &str, edits: impl IntoIterator<Item = &'a Edit>) -> Self {
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|edit| edit.span);
        let (mut text, mut pieces, mut copied) = (String::new(), Pieces::default(), 0);
        for Edit { span, text: added } in &edits {
            pieces.append(&mut text, &original[copied..span.start], Author::User, copied);
            pieces.append(&mut text, added, Author::Edit, span.start);
            copied = span.end;
        }
        pieces.append(&mut text, &original[copied..], Author::User, copied);
        Self { text, pieces, has_edits: !edits.is_empty() }
    }

    /// Where `span` is in the source, unless it starts in what an edit added.
    pub(crate) fn in_source(&self, span: Span) -> Option<Span> {
        let (author, range) = self.pieces.trace(span);
        (author == Author::User).then_some(Span::new(range.start, range.end))
    }

    /// Finds the first character in the span that the user wrote and that is no blank, and gives its place in the source.
    pub(crate) fn next_in_source(&self, Span { start: mut at, end }: Span) -> Option<usize> {
        while at < end {
            let (author, range) = self.pieces.trace(Span::new(at, end));
            let piece = &self.text[at..at + range.len()];
            // After a `\` in a Rust string, the indentation and the code are on different lines.
            let code = piece.trim_start_matches([' ', '\t']);
            if author == Author::User && !code.is_empty() {
                return Some(range.end - code.len());
            }
            at += piece.len();
        }
        None
    }

    /// The map from this text's line numbers to the files'. It is empty if they are those of one Lua file.
    pub(crate) fn line_runs<'a>(&self, source: &'a Source) -> Vec<LineRun<'a>> {
        let (mut runs, mut at) = (Vec::<LineRun<'_>>::new(), 0);
        let is_one_file = matches!(&source.files[..], [file] if !file.is_inline());
        if is_one_file && !self.has_edits {
            return runs;
        }
        for (start, text) in (1..).zip(self.text.split_inclusive('\n')) {
            at += text.len();
            // A line that was added whole just continues the run.
            let Some(code) = self.next_in_source(Span::new(at - text.len(), at)) else { continue };
            let (file, line) = source.file_and_line(code);
            if runs
                .last()
                .is_none_or(|run| run.file != file || run.line + start != line + run.start)
            {
                runs.push(LineRun { start, file, line });
            }
        }
        if is_one_file && runs.iter().all(|run| run.start == run.line) {
            runs.clear();
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Loader;

    #[test]
    fn lines_map_back_through_edits_that_add_and_remove_lines() {
        let source = Loader::new("".as_ref()).bytes("a.lua", b"f(KEYS\n.lock)\ng()\nh()\n").source;
        let name = Edit { span: Span::new(2, 12), text: "KEYS[1]".to_owned() };
        let edited = Edited::new(&source.text, [&Edit::insert(18, "probe()\nprobe() "), &name]);
        assert_eq!(edited.text, "f(KEYS[1])\ng()\nprobe()\nprobe() h()\n");
        let runs = edited.line_runs(&source);
        let runs: Vec<_> = runs.iter().map(|run| (run.start, run.line)).collect();
        assert_eq!(runs, [(1, 1), (2, 3), (4, 4)]);
    }
}
