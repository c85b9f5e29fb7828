//! `numkeys` and `numargs`: the script reads entries and declares none, so it gets a header to paste.

use super::counts::for_table;
use super::proposal;
use crate::Diagnostic;
use crate::analyse::{EntryRead, Facts, Reach};
use crate::checks::{Context, Found};

fn first_read<'a>(facts: &'a Facts<'_>) -> Option<&'a EntryRead> {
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
    let lines = proposal::header(cx);
    let place = if cx.entry.is_script() { "the first statement" } else { "its registration" };
    found.push(
        Diagnostic::new(
            for_table(first.table),
            format!("the script reads {} but declares no keys or arguments", first.table.lua()),
        )
        .at(cx.span(first.expr), "not declared")
        .note("for a script that you may not edit, write the parameters in the Rust signature")
        .help(format!("paste this above {place}:\n{}", lines.join("\n")))
        .with_fix(cx.input.add_to_header(&lines)),
    );
}
