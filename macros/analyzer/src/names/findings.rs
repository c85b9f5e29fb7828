//! `name`: a field of `KEYS` or `ARGV` that cannot be given an entry.

use super::Use;
use crate::contract::{BuiltKey, Contract, TableName, spell_name};
use crate::diagnostic::{closest, count};
use crate::parse::ast::{Chunk, MAIN};
use crate::{Check, CheckSet, Diagnostic, Span};

fn finding(one: &Use, title: impl Into<String>, label: &str) -> Diagnostic {
    Diagnostic::new(Check::Name, title).at(one.span, label)
}

pub(super) fn unknown(one: &Use, contract: &Contract) -> Diagnostic {
    let Use { table, name, .. } = one;
    let other = if *table == TableName::Keys { TableName::Argv } else { TableName::Keys };
    let known = contract.names(*table);
    // A header without numbers counts only if the Lua uses one of its names. After a typo in the only use,
    // the name that was meant is therefore in the prose.
    let in_prose = contract.names_in_prose(*table).filter(|_| contract.declares_nothing());
    let near = if contract.names(other).contains(&name.as_str()) {
        Some(spell_name(other, name))
    } else {
        closest(name, known.iter().copied().chain(in_prose)).map(|near| spell_name(*table, near))
    };
    let help = near
        .as_ref()
        .map_or_else(|| how_to_declare(one, contract), |near| format!("did you mean `{near}`?"));
    let note = match &known[..] {
        [] => format!("no {}s are declared", table.noun()),
        known => format!("the {}s are `{}`", table.noun(), known.join("`, `")),
    };
    let finding = finding(one, format!("there is no {} `{name}`", table.noun()), "this is nil");
    // No fix in a library: it spells `KEYS` or `ARGV`, and a callback has its own names for those.
    match near.filter(|_| one.function == MAIN) {
        Some(near) => finding.fix(one.span, near),
        None => finding,
    }
    .note(note)
    .help(help)
}

fn how_to_declare(Use { table, name, .. }: &Use, contract: &Contract) -> String {
    let (lua, is_key) = (table.lua(), *table == TableName::Keys);
    let (is_method, has_signature) = (contract.block.is_some(), contract.described.is_some());
    if is_method && is_key {
        format!("add `#[key(\"…\")] fn {name}(&self);` to the block")
    } else if is_method && !contract.is_unnumbered && contract.parameters.is_empty() {
        format!("add a parameter `{name}` to the method")
    } else if has_signature && is_key {
        format!("add a parameter `#[key] {name}` to the signature")
    } else if has_signature {
        format!("add a parameter `{name}` to the signature")
    } else if contract.is_unnumbered || contract.declares_nothing() {
        format!("add `-- {lua}.{name}` to the header")
    } else {
        let next = contract.tables[*table].entries.len() + 1;
        format!("add `-- {lua}[{next}] {name}` to the header, or leave out all its numbers")
    }
}

pub(super) fn assigned(one: &Use, at: Span) -> Diagnostic {
    let title = format!("the script may set `{}` itself", spell_name(one.table, &one.name));
    finding(one, title, "so this is not replaced by an index")
        .at(at, "it may be set here")
        .help("keep the value in a local")
}

pub(super) fn shifted(one: &Use, at: Span) -> Diagnostic {
    let title = format!("`{}` has no fixed place in {}", one.name, one.table.lua());
    finding(one, title, "so this is nil")
        .at(at, "this moves the entries")
        .help("leave the table as it is; a list's name gives all the remaining entries")
}

pub(super) fn ambiguous(one: &Use) -> Diagnostic {
    let title = format!("the header and the signature have `{}` in different places", one.name);
    finding(one, title, "so this is nil")
        .help("make them agree; beside a header without numbers, the order does not matter")
}

pub(super) fn indirect(one: &Use, at: Span) -> Diagnostic {
    let title = format!("the name `{}` works only on {} itself", one.name, one.table.lua());
    finding(one, title, "this is not replaced by that entry")
        .at(at, "from here on, the variable may hold another table")
        .help("read the entry by its name first, and pass its value")
        .unproven()
}

/// Checks a `KEYS.job(id)`. The error cannot be allowed, since such a call could not be sent.
pub(super) fn check_call(
    one: &Use,
    BuiltKey { key, .. }: &BuiltKey,
    chunk: &Chunk<'_>,
) -> Result<(), Diagnostic> {
    let Some(call) = one.call else { return Ok(()) };
    let (given, at, wanted) = (chunk.arguments(call), chunk[call].span, key.parameters.len());
    let may_spread = given.last().is_some_and(|&last| chunk.is_multiple(last));
    let names: Vec<_> = key.parameters.iter().map(|(name, _)| name.as_str()).collect();
    let form = format!("KEYS.{}({})", key.name, names.join(", "));
    let title = if given.len() > wanted || (given.len() < wanted && !may_spread) {
        format!("`{form}` takes {}, but gets {}", count(wanted, "value"), given.len())
    } else if chunk.statements.iter().any(|it| it.span.start == at.start) {
        format!("`{form}` only builds a key, and this drops it")
    } else {
        return Ok(());
    };
    Err(Diagnostic::unnamed(title).at(at, "").note(format!("the key is `{}`", key.spelled())))
}

/// No text could be right for both, so this is an error in every set and cannot be allowed.
pub(super) fn numbered_twice(one: &Use) -> Diagnostic {
    let title = format!("two functions share this callback, and number `{}` differently", one.name);
    let finding = finding(one, title, "this can be sent as only one index")
        .help("declare their entries in the same order, or give each a callback of its own");
    Diagnostic { check: None, set: CheckSet::First, ..finding }
}
