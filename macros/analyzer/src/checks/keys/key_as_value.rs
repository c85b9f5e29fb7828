//! `key_as_value`: a `KEYS` entry that only ever serves as a plain value.

use std::collections::{BTreeMap, HashSet};

use crate::analyse::Origin;
use crate::checks::{Context, Found};
use crate::contract::TableName;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    if cx.facts.reads.iter().any(|read| read.table == TableName::Keys && read.index.is_none()) {
        return;
    }
    let mut maybe_keys: HashSet<_> = cx.facts.lost_keys.iter().copied().collect();
    let mut values = BTreeMap::new();
    for call in &cx.facts.commands {
        let mut layout = None;
        for (position, &(value, id)) in call.words.iter().enumerate() {
            let Origin::Entry(TableName::Keys, index) = value.origin else { continue };
            let (keys, complete) = layout.get_or_insert_with(|| call.key_positions());
            // Channels and patterns often travel in KEYS, so that they get the client's prefix.
            let takes_names = call.command().is_none_or(|command| command.keys.is_empty());
            if takes_names || !*complete || keys.contains(&position) {
                maybe_keys.insert(index);
            } else {
                values.entry(index).or_insert(id);
            }
        }
    }
    for (index, id) in values.into_iter().filter(|(index, _)| !maybe_keys.contains(index)) {
        let key = cx.input.contract.spell(TableName::Keys, index);
        found.push(
            Diagnostic::new(Check::KeyAsValue, format!("{key} is never used as a key"))
                .at(cx.span(id), "the command takes a plain value here")
                .at(
                    cx.input.contract.tables.keys.at(index).and_then(|entry| entry.span),
                    "declared as a key",
                )
                .help("pass it in ARGV: a cluster requires all of KEYS to be in one slot"),
        );
    }
}
