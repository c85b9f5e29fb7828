//! `undeclared_key`: a key that does not come from `KEYS`.

use super::set_of;
use crate::analyse::{Depends, Reach, Sources};
use crate::checks::{Context, Found};
use crate::contract::{Form, Piece};
use crate::{Check, Diagnostic};

const SOURCES: [(Sources, &str); 4] = [
    (Sources::CONCAT, "built in the script"),
    (Sources::ARGV, "taken from ARGV"),
    (Sources::REPLY, "taken from a reply"),
    (Sources::LITERAL, "a literal"),
];

const HELP: &str = "\
pass it in KEYS, by which a cluster routes the call; the header can build it: `KEYS[n] name = user:<id>`;
if only the script knows the id, declare the key in an `impl` block and write `KEYS.user(id)`,
which `cluster` accepts if it has the hash tag of a key that is passed;
if it is meant, write `allow(undeclared_key)`";

const HELP_IN_A_BLOCK: &str = "\
if the caller knows the key, pass it: leave out the parentheses, or add a `#[key]` parameter;
otherwise the option `cluster` accepts it, if it has the hash tag of a key that is passed;
if it is meant, write `allow(undeclared_key)`";

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in &cx.facts.commands {
        for (position, &(ref value, id)) in call.key_words() {
            let Some((_, source)) =
                SOURCES.iter().find(|(source, _)| value.sources.contains(*source))
            else {
                continue;
            };
            if value.sources.intersects(Sources::KEYS | Sources::ELSEWHERE)
                || value.as_text().is_some_and(|text| is_declared(cx, text))
            {
                continue;
            }
            let is_from_block =
                value.made_at.is_some_and(|it| cx.chunk.built_keys.contains_key(&it));
            let finding = Diagnostic::new(Check::UndeclaredKey, "a key does not come from KEYS")
                .at(cx.span(id), format!("this key is {source}"))
                .help(if is_from_block { HELP_IN_A_BLOCK } else { HELP });
            found.push(
                finding.in_set(set_of(call, position)).unproven_if(
                    call.reach != Reach::Live || value.depends.contains(Depends::UNSURE),
                ),
            );
        }
    }
}

/// A constant key that the header also passes, or the `""` that `MIGRATE` takes for none.
fn is_declared(cx: &Context<'_>, key: &[u8]) -> bool {
    let constant = Form::Template(vec![Piece::Text(String::from_utf8_lossy(key).into_owned())]);
    key.is_empty()
        || cx.input.contract.tables.keys.entries.iter().any(|entry| entry.form == constant)
}
