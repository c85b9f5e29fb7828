//! `-- allow(name)` comments, and the text that each one covers.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use crate::contract::{Line, header_lines};
use crate::lex::{Comment, Lexed};
use crate::options::allowed_names;
use crate::{Diagnostic, Level, Selector, Source, Span};

const WHOLE_SCRIPT: Span = Span { start: 0, end: usize::MAX };

/// The text in which each name is allowed, as sorted spans that do not overlap.
#[derive(Clone, Debug, Default)]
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

    /// Adds what a header allows, which covers all the code that it is the header of.
    pub(crate) fn with_header(&self, header: &[Line<'_>], found: &mut Vec<Diagnostic>) -> Self {
        let mut allowed = self.clone();
        for line in header {
            allowed.add(line.text, line.span, WHOLE_SCRIPT, found);
            // As an annotation's description, it covers that annotation.
            if let Some((_, description)) = line.text.split_once(" --") {
                allowed.add(description, line.span, line.span, found);
            }
        }
        for spans in allowed.0.values_mut() {
            // Statements nest, so of two that overlap the outer one says it all.
            spans.sort_by_key(|span| (span.start, Reverse(span.end)));
            spans.dedup_by(|later, outer| outer.contains(*later));
        }
        allowed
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
    let header_end = header.last().map_or(0, |line| line.span.end);
    let is_in_body =
        |comment: &&Comment| comment.body.start > header_end || source.locate(comment.span).0 != 0;
    in_body(source, lexed, lexed.comments.iter().filter(is_in_body), statements, found)
        .with_header(header, found)
}

/// What is allowed in all of a library's functions, apart from what their own `headers` add.
pub(crate) fn allowed_in_library(
    source: &Source,
    lexed: &Lexed,
    headers: &[&[Line<'_>]],
    statements: &[Span],
    found: &mut Vec<Diagnostic>,
) -> Allowed {
    let in_headers: BTreeSet<_> =
        headers.iter().copied().flatten().map(|it| it.span.start).collect();
    let mut top = header_lines(source, lexed);
    let top_end = top.last().map_or(0, |line| line.span.end);
    top.retain(|line| !in_headers.contains(&line.span.start));
    let (of_functions, others): (Vec<_>, Vec<_>) = lexed.comments.iter().partition(|comment| {
        in_headers.range(comment.body.start..=comment.body.end).next().is_some()
    });
    let is_in_body =
        |comment: &&Comment| comment.body.start > top_end || source.locate(comment.span).0 != 0;
    let mut allowed =
        in_body(source, lexed, others.into_iter().filter(is_in_body), statements, found);
    // A function's header also covers the registration below it. Its own check reports a wrong name.
    for (name, spans) in
        in_body(source, lexed, of_functions.into_iter(), statements, &mut Vec::new()).0
    {
        allowed.0.entry(name).or_default().extend(spans);
    }
    allowed.with_header(&top, found)
}

fn in_body<'a>(
    source: &Source,
    lexed: &Lexed,
    comments: impl Iterator<Item = &'a Comment>,
    statements: &[Span],
    found: &mut Vec<Diagnostic>,
) -> Allowed {
    let (mut allowed, statements) =
        (Allowed::default(), LazyCell::new(|| Statements::new(statements)));
    for comment in comments {
        let text = &source.text[comment.body.range()];
        if allowed_names(text).is_some() {
            let covered = statements.meant_by(comment.span, &source.text, lexed);
            allowed.add(text, comment.span, covered.unwrap_or_default(), found);
        }
    }
    allowed
}

/// The statements, in the orders that let a comment find its own without a search through all.
pub(crate) struct Statements {
    by_start: Vec<Span>,
    by_end: Vec<Span>,
    /// For each of `by_start`, the index of the statement around it.
    parents: Vec<Option<usize>>,
}

impl Statements {
    pub(crate) fn new(statements: &[Span]) -> Self {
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

    /// The innermost statement that holds the byte `at`.
    pub(crate) fn holding(&self, at: usize) -> Option<Span> {
        let started = self.by_start.partition_point(|span| span.start <= at);
        Some(self.by_start[self.around(Span::new(at, at + 1), started)?])
    }

    /// The innermost of the first `count` statements that holds `span`.
    fn around(&self, span: Span, count: usize) -> Option<usize> {
        std::iter::successors(count.checked_sub(1), |&index| self.parents[index])
            .find(|&index| self.by_start[index].contains(span))
    }
}
