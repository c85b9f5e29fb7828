//! `same_member`: events in a sorted set are named by nothing but their time.

use std::collections::BTreeSet;

use crate::analyse::{Id, Risks};
use crate::checks::{Context, Found};
use crate::server::operands::Takes;
use crate::server::time::Unit;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let keys_of = |names: &[&str]| -> BTreeSet<_> {
        let calls = cx.facts.commands.iter().filter(|call| names.iter().any(|name| call.is(name)));
        calls.filter_map(|call| Some(call.keys.first()?.id)).collect()
    };
    let mut windows = None;
    for call in cx.commands().filter(|call| call.is("ZADD")) {
        for pair in call.operands.chunks_exact(2).filter(|pair| pair[0].1.takes == Takes::Score) {
            let (Some((score, _)), Some((member, id))) =
                (call.word(pair[0].0), call.word(pair[1].0))
            else {
                continue;
            };
            let (score, member) = (score, member);
            // If a set is trimmed by score and counted, its scores are times, whatever they are named.
            let mut is_window = || {
                let windows = windows.get_or_insert_with(|| {
                    &keys_of(&["ZREMRANGEBYSCORE"]) & &keys_of(&["ZCARD", "ZCOUNT"])
                });
                call.keys.first().is_some_and(|key| windows.contains(&key.id))
            };
            let is_only_time = member.inputs == score.inputs
                && !member.inputs.has_reply()
                && member.number.constant().is_none();
            // Two runs cannot share a time in microseconds, because a script takes longer than one.
            let is_coarse = member.time.unit().is_none_or(|unit| unit > Unit::Micros)
                && !member.has(Risks::FRACTION);
            if is_only_time
                && is_coarse
                && (member.time.is_instant()
                    || (member.id == score.id && member.id != Id::NONE && is_window()))
            {
                found.push(
                    Diagnostic::new(Check::SameMember, "a member of a sorted set is only the time")
                        .at(cx.span(id), "two events at the same time count as one")
                        .help("add something unique to the member, such as an ID that the caller passes"),
                );
            }
        }
    }
}
