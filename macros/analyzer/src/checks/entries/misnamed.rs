//! `swapped`: a local has the name of one entry, and the value of another.

use std::collections::HashMap;

use crate::analyse::{Depends, Origin};
use crate::checks::{Context, Found};
use crate::contract::TableName;
use crate::parse::ast::{Binary, ExprId, ExprKind, StmtKind};
use crate::{Check, CheckSet, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut bindings = Vec::new();
    for (_, statement) in cx.statements() {
        let StmtKind::Local(variables, values) = statement else { continue };
        for (position, &variable) in variables.iter().enumerate() {
            if let Some((table, index)) = entry_at(cx, values, position) {
                bindings.push((
                    plain(cx.chunk[variable].name),
                    table,
                    index,
                    cx.chunk[variable].span,
                ));
            }
        }
    }
    let tables = &cx.input.contract.tables;
    let mut declared = HashMap::new();
    for table in TableName::BOTH.into_iter().filter(|_| !bindings.is_empty()) {
        declared.extend(
            (1..)
                .zip(&tables[table].entries)
                .map(|(index, entry)| ((table, plain(&entry.name)), index)),
        );
    }
    // If one local `id` gets the entry `id`, another local of that name is no mix-up.
    for (name, table, index, _) in &bindings {
        let key = (*table, name.clone());
        if declared.get(&key) == Some(index) {
            declared.remove(&key);
        }
    }
    for (name, table, index, span) in bindings {
        if let Some(&named) = declared.get(&(table, name))
            && let (Some(meant), Some(read)) = (tables[table].at(named), tables[table].at(index))
            && meant.name != read.name
        {
            let spell = |index| cx.input.contract.spell(table, index);
            found.push(
                Diagnostic::new(
                    Check::Swapped,
                    format!(
                        "a local named like `{}` gets the value of `{}`",
                        meant.name, read.name
                    ),
                )
                .at(span, format!("this is {}", spell(index)))
                .at(meant.span, format!("the caller passes it as {}", spell(named)))
                .help("correct the index, or the order of the declaration")
                .in_set(CheckSet::Second)
                .unproven(),
            );
        }
    }
}

/// The entry that the variable at `position` gets, converted or not.
fn entry_at(cx: &Context<'_>, values: &[ExprId], position: usize) -> Option<(TableName, usize)> {
    let last = values.len().checked_sub(1)?;
    let mut id = values[position.min(last)];
    loop {
        match (cx.chunk.kind(id), cx.value(id).origin) {
            (ExprKind::Call(call), _) => match (cx.value(call.callee).origin, &call.args[..]) {
                (Origin::Builtin(function), &[entries]) if function.path == "unpack" => {
                    let Origin::Entries(table) = cx.value(entries).origin else { return None };
                    return position.checked_sub(last).map(|offset| (table, offset + 1));
                }
                (Origin::Builtin(function), &[text])
                    if matches!(
                        function.path,
                        "tonumber" | "tostring" | "cjson.decode" | "cmsgpack.unpack"
                    ) =>
                {
                    id = text;
                }
                _ => return None,
            },
            (&ExprKind::Binary(Binary::Or | Binary::Equal, left, _), _) => id = left,
            (ExprKind::Index(..), Origin::Entry(table, index)) if position <= last => {
                return (!cx.value(id).depends.contains(Depends::CALL)).then_some((table, index));
            }
            _ => return None,
        }
    }
}

/// `lockKey`, `lock_key` and `lock` are one name.
fn plain(name: &str) -> String {
    let mut letters = name.replace('_', "");
    letters.make_ascii_lowercase();
    if letters.len() > 3 && letters.ends_with("key") {
        letters.truncate(letters.len() - 3);
    }
    letters
}
