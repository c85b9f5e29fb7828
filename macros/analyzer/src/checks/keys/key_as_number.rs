//! `key_as_value`: a key's name is taken for a number.

use std::collections::BTreeSet;

use crate::analyse::{Id, Origin, Sources, Value};
use crate::checks::values::needs::taken_for_numbers;
use crate::checks::{Context, Found};
use crate::contract::{Form, TableName};
use crate::kinds::Kinds;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let keys = cx.facts.commands.iter().flat_map(|call| &call.keys);
    let keys: BTreeSet<_> = keys.map(|key| key.id).filter(|&id| id != Id::NONE).collect();
    for (value, id) in taken_for_numbers(cx) {
        // Some callers pass numbers in `KEYS`, and a number from `ARGV` or from a reply may serve as a key too.
        // So two of these three must agree.
        let is_made_like_a_key =
            !value.sources.is_empty() && (Sources::KEYS | Sources::CONCAT).contains(value.sources);
        let name = cx.chunk.variable(id).map_or("", |it| cx.chunk[it].name);
        let is_named_like_a_key =
            name.to_lowercase().ends_with("key") || is_declared_key(cx, &value);
        let signs = [is_made_like_a_key, is_named_like_a_key, keys.contains(&value.id)];
        if value.kinds & Kinds::SCALAR == Kinds::STRING
            && signs.iter().filter(|&&it| it).count() >= 2
        {
            found.push(
                Diagnostic::new(Check::KeyAsValue, "a key's name is taken for a number")
                    .at(cx.span(id), "this is the name of a key, and not what the key holds")
                    .help("read the key with `GET`, or check whether an argument was meant")
                    .probable(),
            );
        }
    }
}

/// Whether a header or a template declares it as a key.
fn is_declared_key(cx: &Context<'_>, value: &Value<'_>) -> bool {
    let Origin::Entry(TableName::Keys, index) = value.origin else { return false };
    let entry = cx.input.contract.tables.keys.at(index);
    entry.is_some_and(|entry| entry.span.is_some() || matches!(entry.form, Form::Template(_)))
}
