//! Finds the header's lines, and sorts them into annotations and prose.

use super::annotation::{self, Annotation};
use super::continued::Return;
use super::{PerTable, Signature, TableName};
use crate::lex::{Comment, Lexed};
use crate::options::allowed_names;
use crate::{Source, Span};

/// A line of a comment, without the dashes, stars and blanks around it.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a str,
    pub(crate) span: Span,
}

/// The script's own comments above its own first statement. An included file's do not count.
pub(crate) fn header_lines<'a>(source: &'a Source, lexed: &Lexed) -> Vec<Line<'a>> {
    let end = below_header(source, lexed).unwrap_or(usize::MAX);
    let comments = lexed.comments.iter().take_while(|comment| comment.span.start < end);
    comments.filter(|it| is_own(source, it.span)).flat_map(|it| lines_of(source, it)).collect()
}

/// Where the script's own first statement starts.
pub(crate) fn below_header(source: &Source, lexed: &Lexed) -> Option<usize> {
    lexed.tokens.iter().find(|token| is_own(source, token.span)).map(|token| token.span.start)
}

fn is_own(source: &Source, span: Span) -> bool {
    source.locate(span).0 == 0
}

pub(crate) fn lines_of<'a>(source: &'a Source, comment: &Comment) -> Vec<Line<'a>> {
    let (mut lines, mut start) = (Vec::new(), comment.body.start);
    for raw in source.text[comment.body.range()].split('\n') {
        let text = raw.trim_start_matches(|c: char| c == '-' || c == '*' || c.is_whitespace());
        // The last dash of `-- -1` is a sign.
        let is_signed = text.starts_with(|c: char| c.is_ascii_digit())
            && raw[..raw.len() - text.len()]
                .strip_suffix('-')
                .is_some_and(|it| it.ends_with([' ', '\t']));
        let text = &raw[raw.len() - text.len() - usize::from(is_signed)..];
        let at = start + raw.len() - text.len();
        // In `* text *`, the last star is a part of the box too.
        let is_boxed = raw[..at - start].contains('*') && text.trim_end().ends_with(" *");
        let text = text.trim_end();
        let text = text[..text.len() - usize::from(is_boxed)].trim_end();
        lines.push(Line { text, span: Span::new(at, at + text.len()) });
        start += raw.len() + 1;
    }
    lines
}

pub(crate) fn is_annotation(line: &Line<'_>) -> bool {
    entry(line, false).is_some() || after_return(line).is_some()
}

/// Whether it is an annotation, or would be one in a header without numbers.
pub(crate) fn may_be_annotation(line: &Line<'_>) -> bool {
    is_annotation(line) || annotation::name_of(line).is_some()
}

pub(super) fn has_numbers(lines: &[Line<'_>]) -> bool {
    lines.iter().any(|line| entry(line, false).is_some())
}

/// Whether it is a valid `KEYS[1]` or `ARGV[1]` line.
pub(crate) fn is_first_entry(line: &Line<'_>) -> bool {
    entry(line, false)
        .is_some_and(|(_, numbered)| numbered.index == Some(1) && numbered.entry.is_ok())
}

fn after_return<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.text.strip_prefix("RETURN").filter(|rest| rest.starts_with(char::is_whitespace))
}

#[derive(Default)]
pub(super) struct Header {
    pub(super) entries: PerTable<Vec<Annotation>>,
    /// Each `RETURN` line, after that word.
    pub(super) returns: Vec<Return>,
    pub(super) prose: Vec<String>,
}

impl Header {
    pub(super) fn return_lines(&self) -> Vec<Line<'_>> {
        self.returns.iter().map(Return::line).collect()
    }
}

pub(super) fn sort(lines: &[Line<'_>], signature: &Signature, is_unnumbered: bool) -> Header {
    let (mut header, mut after_pattern) = (Header::default(), 0);
    let is_in_method = signature.block.is_some();
    for (index, line) in lines.iter().enumerate() {
        // An annotation that a signature overrides is kept as prose, for the function's docs.
        let is_prose = if index < after_pattern {
            signature.reply.is_some()
        } else if let Some((table, _)) = annotation::name_of(line).filter(|_| is_unnumbered) {
            let entries = &mut header.entries[table];
            let index = entries.len() + 1;
            entries.push(annotation::parse_unnumbered(table, index, line, is_in_method));
            false
        } else if let Some((table, numbered)) = entry(line, is_in_method) {
            header.entries[table].push(numbered);
            signature.entries.is_some()
        } else if let Some(rest) = after_return(line) {
            let text = rest.trim_start();
            let first = Line { text, span: Span::new(line.span.end - text.len(), line.span.end) };
            let whole = Return::read(first, &lines[index + 1..]);
            after_pattern = index + 1 + whole.continues;
            header.returns.push(whole);
            signature.reply.is_some()
        } else {
            !line.text.starts_with('@') && allowed_names(line.text).is_none()
        };
        if is_prose {
            header.prose.push(prose(line).to_owned());
        }
    }
    header
}

/// The line as documentation: without an `-- allow(…)` at its end, and blank if it is a rule such as `=====`.
fn prose<'a>(line: &Line<'a>) -> &'a str {
    if !line.text.contains(char::is_alphanumeric) {
        return "";
    }
    match line.text.split_once(" --") {
        Some((text, rest)) if allowed_names(rest).is_some() => text.trim_end(),
        _ => line.text,
    }
}

fn entry(line: &Line<'_>, is_in_method: bool) -> Option<(TableName, Annotation)> {
    let (word, _) = line.text.split_once('[')?;
    let table = TableName::BOTH
        .into_iter()
        .find(|table| word.trim_end().eq_ignore_ascii_case(table.lua()))?;
    let numbered = annotation::parse(table, line, is_in_method);
    // `keys[1]` may be prose, so it counts only if the rest of the line is a valid annotation.
    (word == table.lua() || numbered.entry.is_ok()).then_some((table, numbered))
}
