//! A `RETURN` pattern that goes on in the next lines, while a brace is open.

use super::header::{Line, is_annotation};
use crate::Span;
use crate::lex::literal;

/// What follows one `RETURN`, on one line or several.
pub(super) struct Return {
    /// The lines, joined. Line ends stand in for the dashes and descriptions between them, so spans stay right.
    text: String,
    start: usize,
    /// How many more lines it has.
    pub(super) continues: usize,
}

impl Return {
    /// If the lines `below` do not close its braces, `first` stands alone.
    pub(super) fn read(first: Line<'_>, below: &[Line<'_>]) -> Self {
        let (start, mut text, mut depth) = (first.span.start, String::new(), 0);
        let below = below.iter().take_while(|line| !is_annotation(line));
        for (continues, line) in [&first].into_iter().chain(below).enumerate() {
            text += &"\n".repeat(line.span.start - start - text.len());
            let pattern = before_description(line.text, &mut depth);
            if depth <= 0 {
                return Self { text: text + line.text, start, continues };
            }
            text += pattern;
        }
        Self { text: first.text.to_owned(), start, continues: 0 }
    }

    pub(super) fn line(&self) -> Line<'_> {
        Line { text: &self.text, span: Span::new(self.start, self.start + self.text.len()) }
    }
}

/// The line up to any `--`. Its braces are added to `depth`. Neither counts inside quotes.
fn before_description<'a>(line: &'a str, depth: &mut isize) -> &'a str {
    let (mut rest, mut holes) = (line, 0);
    while let Some(c) = rest.chars().next().filter(|_| !rest.starts_with("--")) {
        *depth += isize::from(c == '{') - isize::from(c == '}');
        holes += isize::from(c == '<') - isize::from(c == '>');
        // In a hole, a quote starts a lifetime.
        let is_string = matches!(c, '"' | '\'') && holes == 0;
        let string = is_string.then(|| literal::string(rest, 0).ok()).flatten();
        rest = &rest[string.map_or(c.len_utf8(), |(length, _)| length)..];
    }
    &line[..line.len() - rest.len()]
}
