//! Finds the header of a library's function: the comments above a line of its code.

use super::header::{Line, lines_of, may_be_annotation};
use crate::lex::{Comment, Lexed};
use crate::{Source, Span};

/// The comments above the line on which `code` starts, back to the code before them.
///
/// Paragraphs before the first annotation are about the file or a section of it, and are left out.
pub(crate) fn header_above<'a>(source: &'a Source, lexed: &Lexed, code: Span) -> Vec<Line<'a>> {
    let text = &source.text;
    let line_start = source.line_start(code.start);
    let first_token = lexed.tokens.partition_point(|token| token.span.end <= line_start);
    let start = first_token.checked_sub(1).map_or(0, |previous| {
        // A comment at the end of a line is about that line.
        let end = lexed.tokens[previous].span.end;
        end + text[end..].find('\n').unwrap_or_default()
    });
    let end = lexed.tokens.get(first_token).map_or(code.start, |token| token.span.start);
    let [first, last] =
        [start, end].map(|at| lexed.comments.partition_point(|it| it.span.start < at));
    let file = source.locate(code).0;
    let comments = lexed.comments.get(first..last).unwrap_or_default();

    let is_one_paragraph = |above: &Comment, below: &Comment| {
        text[above.span.end..below.span.start].matches('\n').count() < 2
    };
    let mut header = Vec::new();
    for paragraph in comments.chunk_by(is_one_paragraph) {
        if !header.iter().any(may_be_annotation) {
            header.clear();
        }
        let own = paragraph.iter().filter(|comment| source.locate(comment.span).0 == file);
        header.extend(own.flat_map(|comment| lines_of(source, comment)));
    }
    header
}
