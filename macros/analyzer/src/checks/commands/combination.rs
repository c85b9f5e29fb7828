//! `command` and `version`: options that do not go together, on any server or on the oldest.

use super::version::lacking;
use crate::analyse::CommandCall;
use crate::checks::{Context, Found};
use crate::{Check, CheckSet, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in cx.commands().filter(|call| !call.options.is_empty()) {
        let Some(command) = call.command() else { continue };
        let place = |token| call.option(token).map(|position| cx.span(call.words[position].1));
        let mut findings = Vec::from_iter(limit_of_ranks(cx, call));
        for combination in &command.combinations {
            let [one, other] = combination.tokens;
            let (Some(first), Some(second)) = (place(one), place(other)) else { continue };
            let what = || format!("`{}` with both `{one}` and `{other}`", call.name());
            findings.extend(match combination.since {
                Some(since) => cx
                    .input
                    .options
                    .redis
                    .and_then(|oldest| lacking(oldest, since, &what, first.max(second))),
                None => Some(
                    Diagnostic::new(Check::Command, format!("every server refuses {}", what()))
                        .at(first.max(second), "this contradicts an earlier option")
                        .at(first.min(second), "")
                        .help("keep one of the two"),
                ),
            });
        }
        // After a word that is not known, one that looks like an option may be that word's operand.
        let is_unproven = call.is_unsure || !call.has_adjoining_options();
        let weigh = |finding: Diagnostic| {
            call.weigh(finding.in_set(CheckSet::Second).unproven_if(is_unproven))
        };
        found.extend(findings.into_iter().map(weigh));
    }
}

fn limit_of_ranks(cx: &Context<'_>, call: &CommandCall<'_>) -> Option<Diagnostic> {
    let at = call.option("LIMIT")?;
    let is_by_rank = ["ZRANGE", "ZREVRANGE", "ZRANGESTORE"].iter().any(|name| call.is(name))
        && call.has_only_known_options()
        && !call.has_option("BYSCORE")
        && !call.has_option("BYLEX");
    // The server takes a count of -1 for no limit at all.
    let count = call.words.get(at + 2)?.0;
    (is_by_rank && count.number.constant() != Some(-1.0)).then(|| {
        Diagnostic::new(
            Check::Command,
            format!("`{}` takes no `LIMIT` on a range of positions", call.name()),
        )
        .at(cx.span(call.words[at].1), "the server refuses this")
        .help("narrow the two positions instead, or use `ZRANGE … BYSCORE` if they are scores")
        .probable_if(count.as_count().is_none())
    })
}
