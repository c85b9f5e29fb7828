//! Gives the findings their levels, their order and their text.

mod allow;
mod level;
mod render;

use std::cmp::Reverse;
use std::collections::HashSet;

pub(crate) use allow::{Allowed, Statements, allow_comments, allowed_in_library};

use crate::{Diagnostic, Level, Options};
use level::level;

/// Gives each finding its level, drops the allowed and the repeated ones, and sorts the rest.
pub(crate) fn apply_levels(
    found: Vec<Diagnostic>,
    allowed: &Allowed,
    options: &Options,
) -> Vec<(Level, Diagnostic)> {
    let with_level = |mut finding: Diagnostic| {
        let [now, later] =
            [options.checks, finding.set].map(|set| level(&finding, allowed, options, set));
        if finding.set > options.checks && later == Level::Deny {
            let note = format!("with `checks = {}` this is an error", finding.set as u8);
            finding = finding.note(note);
        }
        (now != Level::Allow).then_some((now, finding))
    };
    let mut findings: Vec<_> = found.into_iter().filter_map(with_level).collect();
    sort_and_merge(&mut findings);
    findings
}

pub(crate) fn sort_and_merge(findings: &mut Vec<(Level, Diagnostic)>) {
    // Of two visits that found the same thing, the graver one counts.
    findings.sort_by_key(|(level, finding)| {
        let start = finding.span().map(|span| span.start);
        (start, Reverse(*level), finding.set, !finding.is_proven)
    });
    let mut seen = HashSet::new();
    findings.retain(|(_, found)| seen.insert((found.check, found.span(), found.title.clone())));
}
