//! `numkeys` and `numargs`: the header, the signature and `numkeys =` disagree.

use crate::checks::{Found, Input};
use crate::contract::{Described, Table, TableName};
use crate::diagnostic::count;
use crate::{Check, Diagnostic};

pub(crate) fn check(input: Input<'_>, found: &mut Found) {
    let contract = input.contract;
    let keys = &contract.tables.keys;
    if let Some(asserted) = input.options.numkeys
        && !keys.broken
        && (keys.list().is_some() || keys.fixed() != asserted)
    {
        let declarer = if contract.described.is_some() { "signature" } else { "header" };
        let title = format!(
            "`numkeys = {asserted}`, but the {declarer} declares {}",
            amount(TableName::Keys, keys)
        );
        let help = if keys.list().is_some() {
            "remove `numkeys`: a list has no fixed length"
        } else {
            "correct whichever is wrong"
        };
        let finding = Diagnostic::new(Check::Numkeys, title)
            .at(keys.entries.last().and_then(|last| last.span), "the last declared key");
        found.push(with_signature(finding, input, TableName::Keys).help(help));
    }

    for name in TableName::BOTH {
        let Some(Described::Annotations(header)) =
            contract.described.as_ref().map(|described| &described[name])
        else {
            continue;
        };
        let written = &contract.tables[name];
        let is_short =
            |short: &Table, long: &Table| short.list().is_none() && short.fixed() < long.fixed();
        if is_short(header, written) || is_short(written, header) {
            let title = format!(
                "the header declares {}, but the signature has {}",
                amount(name, header),
                amount(name, written)
            );
            let first_extra = header.entries.get(written.fixed()).or(header.entries.last());
            let help = match name {
                TableName::Keys => {
                    "give the signature a `#[key]` parameter for each key in the header"
                }
                TableName::Argv => {
                    "give the signature a parameter without `#[key]` for each argument in the \
                     header"
                }
            };
            let finding = Diagnostic::new(for_table(name), title)
                .at(first_extra.and_then(|entry| entry.span), "declared here");
            found.push(with_signature(finding, input, name).help(help));
        }
    }
}

pub(crate) fn for_table(name: TableName) -> Check {
    match name {
        TableName::Keys => Check::Numkeys,
        TableName::Argv => Check::Numargs,
    }
}

/// `2 keys`, `1 argument and a list`
pub(crate) fn amount(name: TableName, table: &Table) -> String {
    match (table.fixed(), table.list()) {
        (0, Some(_)) => format!("a list of {}s", name.noun()),
        (fixed, Some(_)) => format!("{} and a list", count(fixed, name.noun())),
        (fixed, None) => count(fixed, name.noun()),
    }
}

/// Adds the signature's side of a conflict, which has no place in the Lua file.
pub(crate) fn with_signature(finding: Diagnostic, input: Input<'_>, name: TableName) -> Diagnostic {
    let entries = input.contract.tables[name].entries.iter().enumerate();
    let list: Vec<_> = entries
        .map(|(index, entry)| format!("{}[{}] `{}`", name.lua(), index + 1, entry.name))
        .collect();
    if input.contract.described.is_none() || list.is_empty() {
        return finding;
    }
    finding.note(format!("the signature has {}", list.join(", ")))
}
