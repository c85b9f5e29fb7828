//! `undeclared_key`: a key that does not come from `KEYS`.

use super::{Context, Found};
use crate::analyse::{Marks, Reach};
use crate::contract::{Form, Piece};
use crate::{Check, Diagnostic};

const SOURCES: [(Marks, &str); 4] = [
    (Marks::FROM_CONCAT, "built in the script"),
    (Marks::FROM_ARGV, "taken from ARGV"),
    (Marks::FROM_REPLY, "taken from a reply"),
    (Marks::FROM_LITERAL, "a literal"),
];

pub(super) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in &cx.facts.commands {
        for position in call.key_positions().0 {
            let Some(&(value, id)) = call.words.get(position).or(call.rest.as_ref()) else {
                continue;
            };
            let Some((_, source)) = SOURCES.iter().find(|(marks, _)| value.marks.contains(*marks))
            else {
                continue;
            };
            if value.marks.intersects(Marks::FROM_KEYS | Marks::FROM_ELSEWHERE)
                || value.as_text().is_some_and(|text| is_declared(cx, text))
            {
                continue;
            }
            let finding = Diagnostic::new(Check::UndeclaredKey, "a key does not come from KEYS")
                .at(cx.span(id), format!("this key is {source}"))
                .help(
                    "pass it in KEYS, by which a cluster routes the call; the header can build \
                     it: `KEYS[n] name = user:<id>`;\nif it is meant, write `allow(undeclared_key)`",
                );
            found.push(
                finding
                    .unproven_if(call.reach != Reach::Live || value.marks.contains(Marks::UNSURE)),
            );
        }
    }
}

/// A constant key that the header also passes, or the `""` that `MIGRATE` takes for none.
fn is_declared(cx: &Context<'_>, key: &[u8]) -> bool {
    let constant = Form::Template(vec![Piece::Text(String::from_utf8_lossy(key).into_owned())]);
    key.is_empty()
        || cx.script.contract.tables.keys.entries.iter().any(|entry| entry.form == constant)
}
