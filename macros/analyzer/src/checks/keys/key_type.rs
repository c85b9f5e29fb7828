//! `key_type`: a key is used as two types, or counted although it holds a fraction.

use std::collections::BTreeMap;

use crate::analyse::CommandCall;
use crate::analyse::likely::{Id, Risks};
use crate::checks::{Context, Found};
use crate::server::operands::Takes;
use crate::{Check, Diagnostic};

const COUNTERS: [&str; 5] = ["INCR", "INCRBY", "DECR", "DECRBY", "HINCRBY"];

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut fractions = BTreeMap::new();
    for call in cx.commands() {
        for key in &call.keys {
            if let (Some((holds, earlier)), Some(needs)) = (key.before.holds, key.effect.needs)
                && holds != needs
            {
                let id = call.words[key.position].1;
                let [holds, needs] =
                    [holds, needs].map(|it| if it == "zset" { "sorted set" } else { it });
                found.push(
                    Diagnostic::new(
                        Check::KeyType,
                        format!("{} is used as a {holds} and as a {needs}", cx.quote(id)),
                    )
                    .at(
                        cx.span(call.expr),
                        format!("this needs a {needs}, and fails with `WRONGTYPE`"),
                    )
                    .at(cx.cause(earlier, call.expr), format!("here it is a {holds}"))
                    .help("check the key's index; one key holds one type"),
                );
            }
        }
        for &(position, operand) in &call.operands {
            if matches!(operand.takes, Takes::Text | Takes::Float)
                && let Some((value, id)) = call.words.get(position)
                && value.estimate.has(Risks::FRACTION)
            {
                fractions.extend(place(call, position).map(|place| (place, *id)));
            }
        }
    }
    // The order does not matter: the next run counts what this one stored.
    for call in
        cx.commands().filter(|call| !fractions.is_empty() && COUNTERS.contains(&&*call.name()))
    {
        if let Some(&stored) = place(call, 3).and_then(|place| fractions.get(&place)) {
            found.push(
                Diagnostic::new(Check::KeyType, format!("`{}` needs an integer, but the script stores a fraction there", call.name()))
                    .at(cx.span(call.expr), "this fails then: `value is not an integer`")
                    .at(cx.span(stored), "this may have a fraction")
                    .help("round what is stored with `math.floor`, or count with `INCRBYFLOAT` or `HINCRBYFLOAT`"),
            );
        }
    }
}

/// The key, and the field if it is a hash, that the value at `position` goes to.
fn place(call: &CommandCall<'_>, position: usize) -> Option<(Id, Id)> {
    let key =
        call.keys.iter().rfind(|key| key.position < position).filter(|key| key.id != Id::NONE)?;
    match key.effect.creates? {
        "string" => Some((key.id, Id::NONE)),
        "hash" => Some((key.id, call.words.get(position - 1)?.0.estimate.id))
            .filter(|it| it.1 != Id::NONE),
        _ => None,
    }
}
