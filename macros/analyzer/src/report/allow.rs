//! `-- allow(name)` comments, and the text that each one covers.

use super::{Check, Diagnostic, Level, Selector};
use crate::contract::Line;
use crate::parse::Lexed;
use crate::{Source, Span};

/// Each allowed name and its reach; `None` is the whole script.
pub(crate) struct Allowed(Vec<(Selector, Option<Span>)>);

impl Allowed {
    pub(super) fn covers(&self, check: Check, at: Option<Span>) -> bool {
        self.0.iter().any(|&(selector, reach)| {
            selector.selects(check)
                && reach.is_none_or(|reach| at.is_some_and(|at| reach.range().contains(&at.start)))
        })
    }
}

pub(crate) fn allow_comments(
    source: &Source,
    lexed: &Lexed,
    header: &[Line<'_>],
    statements: &[Span],
    found: &mut Vec<Diagnostic>,
) -> Allowed {
    let mut allowed = Vec::new();
    let mut add = |comment: &str, span: Span, reach: &dyn Fn() -> Option<Span>| {
        for name in names(comment).into_iter().flatten() {
            match Selector::parse(name, Level::Allow) {
                Ok(selector) => allowed.push((selector, reach())),
                Err(warning) => {
                    found.push(Diagnostic::unnamed(warning).at(span, "has no effect").doubtful());
                }
            }
        }
    };
    if source.text.contains("allow") {
        for line in header {
            add(line.text, line.span, &|| None);
            // As an annotation's description, it covers that annotation.
            if let Some((_, description)) = line.text.split_once(" --") {
                add(description, line.span, &|| Some(line.span));
            }
        }
        let header_end = header.last().map_or(0, |line| line.span.end);
        for comment in &lexed.comments {
            if comment.body.start > header_end || source.locate(comment.span).0 != 0 {
                let reach = || Some(statement_for(comment.span, &source.text, lexed, statements));
                add(&source.text[comment.body.range()], comment.span, &reach);
            }
        }
    }
    Allowed(allowed)
}

/// The names in `allow(a, b)`. A reason may follow, unless the names look like prose.
pub(crate) fn names(comment: &str) -> Option<Vec<&str>> {
    let rest = comment
        .trim_start_matches(|c: char| c == '-' || c.is_whitespace())
        .strip_prefix("allow")?;
    let (list, after) = rest.trim_start().strip_prefix('(')?.split_once(')')?;
    let names: Vec<_> = list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    let is_check = |name: &&str| Selector::parse(name, Level::Deny).is_ok();
    (after.trim().is_empty() || names.iter().any(is_check)).then_some(names)
}

/// The statement that a comment ends or precedes or, failing that, the innermost one around it.
fn statement_for(comment: Span, text: &str, lexed: &Lexed, statements: &[Span]) -> Span {
    let next = lexed.tokens.partition_point(|token| token.span.start < comment.start);
    let previous = lexed.tokens[..next].iter().rfind(|token| &text[token.span.range()] != ";");
    let found = match previous.filter(|token| !text[token.span.end..comment.start].contains('\n')) {
        Some(last) => statements.iter().find(|statement| statement.end == last.span.end),
        None => lexed.tokens.get(next).and_then(|first| {
            statements.iter().find(|statement| statement.start == first.span.start)
        }),
    };
    // A statement is listed after those inside it.
    let around = || statements.iter().find(|statement| statement.contains(comment));
    found.or_else(around).copied().unwrap_or_default()
}
