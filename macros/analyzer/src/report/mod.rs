//! Gives the findings their levels, their order and their text.

mod allow;
mod level;
mod render;

use std::cmp::Reverse;
use std::collections::HashSet;

pub(crate) use allow::{Allowed, Statements, allow_comments, allowed_in_library};

use crate::{Check, Diagnostic, Level, Options};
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
    speak_once(findings, Check::UndeclaredKey);
}

/// Makes one of a check's warnings, with all their places. Each has passed the `allow` comments on its own.
fn speak_once(findings: &mut Vec<(Level, Diagnostic)>, check: Check) {
    let is_its =
        |(level, it): &(Level, Diagnostic)| *level == Level::Warn && it.check == Some(check);
    let Some(first) = findings.iter().position(is_its) else { return };
    let others: Vec<_> = findings.extract_if(first + 1.., |it| is_its(it)).collect();
    let all = &mut findings[first].1;
    for (_, other) in others {
        all.set = all.set.min(other.set);
        all.notes.retain(|note| other.notes.contains(note));
        all.labels.extend(other.labels);
    }
    all.labels.sort_by_key(|(span, _)| (span.start, span.end));
    all.labels.dedup_by_key(|(span, _)| *span);
}
