//! `-- allow(name)` comments, and the text that each one covers.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::contract::Line;
use crate::lex::Lexed;
use crate::options::allowed_names;
use crate::{Diagnostic, Level, Selector, Source, Span};

const WHOLE_SCRIPT: Span = Span { start: 0, end: usize::MAX };

/// The text in which each name is allowed, as sorted spans that do not overlap.
#[derive(Default)]
pub(crate) struct Allowed(HashMap<Selector, Vec<Span>>);

impl Allowed {
    /// A finding without a place is covered only from the header.
    pub(super) fn covers(&self, selector: Selector, at: Option<Span>) -> bool {
        let (Some(spans), at) = (self.0.get(&selector), at.unwrap_or(WHOLE_SCRIPT)) else {
            return false;
        };
        let before = &spans[..spans.partition_point(|span| span.start <= at.start)];
        before.last().is_some_and(|&span| match at {
            WHOLE_SCRIPT => span == WHOLE_SCRIPT,
            _ => at.start < span.end,
        })
    }

    fn add(&mut self, comment: &str, at: Span, covered: Span, found: &mut Vec<Diagnostic>) {
        for name in allowed_names(comment).into_iter().flatten() {
            match Selector::parse(name, Level::Allow) {
                Ok(selector) => self.0.entry(selector).or_default().push(covered),
                Err(warning) => {
                    found.push(Diagnostic::unnamed(warning).at(at, "has no effect").unproven());
                }
            }
        }
    }
}

pub(crate) fn allow_comments(
    source: &Source,
    lexed: &Lexed,
    header: &[Line<'_>],
    statements: &[Span],
    found: &mut Vec<Diagnostic>,
) -> Allowed {
    let mut allowed = Allowed::default();
    if !source.text.contains("allow") {
        return allowed;
    }
    for line in header {
        allowed.add(line.text, line.span, WHOLE_SCRIPT, found);
        // As an annotation's description, it covers that annotation.
        if let Some((_, description)) = line.text.split_once(" --") {
            allowed.add(description, line.span, line.span, found);
        }
    }
    let header_end = header.last().map_or(0, |line| line.span.end);
    let statements = Statements::new(statements);
    for comment in &lexed.comments {
        let text = &source.text[comment.body.range()];
        let is_in_body = comment.body.start > header_end || source.locate(comment.span).0 != 0;
        if is_in_body && allowed_names(text).is_some() {
            let covered = statements.meant_by(comment.span, &source.text, lexed);
            allowed.add(text, comment.span, covered.unwrap_or_default(), found);
        }
    }
    for spans in allowed.0.values_mut() {
        // Statements nest, so of two that overlap the outer one says it all.
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        spans.dedup_by(|later, outer| outer.contains(*later));
    }
    allowed
}

/// The statements, in the orders that let a comment find its own without a search through all.
struct Statements {
    by_start: Vec<Span>,
    by_end: Vec<Span>,
    /// For each of `by_start`, the index of the statement around it.
    parents: Vec<Option<usize>>,
}

impl Statements {
    fn new(statements: &[Span]) -> Self {
        let (mut by_start, mut by_end) = (statements.to_vec(), statements.to_vec());
        by_start.sort_by_key(|span| (span.start, Reverse(span.end)));
        by_end.sort_by_key(|span| (span.end, Reverse(span.start)));
        let mut all = Self { by_start, by_end, parents: Vec::new() };
        for index in 0..statements.len() {
            all.parents.push(all.around(all.by_start[index], index));
        }
        all
    }

    /// The statement that a comment ends or precedes or, failing that, the innermost one around it.
    fn meant_by(&self, comment: Span, text: &str, lexed: &Lexed) -> Option<Span> {
        let next = lexed.tokens.partition_point(|token| token.span.start < comment.start);
        let previous = lexed.tokens[..next].iter().rfind(|token| &text[token.span.range()] != ";");
        let before = self.by_start.partition_point(|span| span.start < comment.start);
        let beside = match previous {
            Some(last) if !text[last.span.end..comment.start].contains('\n') => {
                let index = self.by_end.partition_point(|span| span.end < last.span.end);
                self.by_end.get(index).filter(|span| span.end == last.span.end)
            }
            _ => self.by_start.get(before).filter(|span| {
                lexed.tokens.get(next).is_some_and(|first| first.span.start == span.start)
            }),
        };
        beside.copied().or_else(|| Some(self.by_start[self.around(comment, before)?]))
    }

    /// The innermost of the first `count` statements that holds `span`.
    fn around(&self, span: Span, count: usize) -> Option<usize> {
        std::iter::successors(count.checked_sub(1), |&index| self.parents[index])
            .find(|&index| self.by_start[index].contains(span))
    }
}
