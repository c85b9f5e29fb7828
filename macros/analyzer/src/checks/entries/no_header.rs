//! `numkeys` and `numargs`: the script reads entries and declares none, so it gets a header to paste.

use std::collections::{HashMap, HashSet};

use super::counts::for_table;
use crate::Diagnostic;
use crate::analyse::{Facts, Origin, Reach, Read};
use crate::checks::{Context, Found};
use crate::contract::TableName;
use crate::parse::ast::{Binary, ExprId, ExprKind, StmtKind};

/// A higher index is surely a slip, and is proposed as part of a list.
const LONGEST_HEADER: u32 = 100;

fn first_read<'a>(facts: &'a Facts<'_>) -> Option<&'a Read> {
    facts
        .reads
        .iter()
        .find(|read| read.reach == Reach::Live && read.index.is_none_or(|index| index >= 1.0))
}

pub(crate) fn reads_any_entry(facts: &Facts<'_>) -> bool {
    first_read(facts).is_some()
}

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(first) = first_read(cx.facts).filter(|_| cx.input.contract.declares_nothing()) else {
        return;
    };
    let (names, mut used) = (local_names(cx), HashSet::new());
    let mut lines = Vec::new();
    for table in TableName::BOTH {
        let reads = || cx.facts.reads.iter().filter(|read| read.table == table);
        let is_read = |index: u32| reads().any(|read| read.index == Some(index.into()));
        let highest = (1..=LONGEST_HEADER).rfind(|&index| is_read(index)).unwrap_or(0);
        let stem = if table == TableName::Keys { "key" } else { "arg" };
        for index in 1..=highest {
            let name = names.get(&(table, index as usize)).filter(|&name| used.insert(name));
            lines.push(format!(
                "-- {}[{index}] {}",
                table.lua(),
                name.cloned().unwrap_or_else(|| format!("{stem}{index}"))
            ));
        }
        if reads().any(|read| read.index.is_none_or(|index| index > LONGEST_HEADER.into())) {
            lines.push(format!("-- {}[{}..] {stem}s", table.lua(), highest + 1));
        }
    }
    let place = if cx.entry.is_script() { "the first statement" } else { "its registration" };
    found.push(
        Diagnostic::new(
            for_table(first.table),
            format!("the script reads {} but declares no keys or arguments", first.table.lua()),
        )
        .at(cx.span(first.expr), "not declared")
        .note("for a script that you may not edit, write the parameters in the Rust signature")
        .help(format!("paste this above {place}:\n{}", lines.join("\n"))),
    );
}

/// The names from `local name = KEYS[1]`, in snake case.
fn local_names(cx: &Context<'_>) -> HashMap<(TableName, usize), String> {
    let mut names = HashMap::new();
    for (_, statement) in cx.statements() {
        let StmtKind::Local(variables, values) = statement else { continue };
        for (&variable, &value) in variables.iter().zip(values) {
            if let Some(entry) = entry_in(cx, value) {
                names.entry(entry).or_insert_with(|| snake_case(cx.chunk[variable].name));
            }
        }
    }
    names
}

/// Sees through `tonumber(ARGV[1]) or 0` and its like.
fn entry_in(cx: &Context<'_>, mut id: ExprId) -> Option<(TableName, usize)> {
    loop {
        id = match (cx.value(id).origin, cx.chunk.kind(id)) {
            (Origin::Entry(table, index), _) => return Some((table, index)),
            (_, ExprKind::Call(call))
                if call.args.len() == 1
                    && matches!(cx.value(call.callee).origin, Origin::Builtin(_)) =>
            {
                call.args[0]
            }
            (_, &ExprKind::Binary(Binary::Or, left, _)) => left,
            _ => return None,
        };
    }
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    let mut after_lower = false;
    for c in name.chars() {
        if c.is_ascii_uppercase() && after_lower {
            snake.push('_');
        }
        after_lower = c.is_ascii_lowercase() || c.is_ascii_digit();
        snake.push(c.to_ascii_lowercase());
    }
    snake
}
