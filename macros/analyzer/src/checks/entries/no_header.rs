//! `numkeys` and `numargs`: the script reads entries and declares none, so it gets a header to paste.

use super::counts::for_table;
use super::proposal;
use crate::Diagnostic;
use crate::analyse::{EntryRead, Reach};
use crate::checks::{Context, Found};

pub(crate) fn first_undeclared_read<'a>(cx: &Context<'a>) -> Option<&'a EntryRead> {
    let is_read =
        |read: &&EntryRead| read.reach == Reach::Live && read.index.is_none_or(|it| it >= 1.0);
    // In a method, a name that has no entry is an error of its own.
    let is_name = |read: &&EntryRead| {
        cx.input.contract.block.is_some() && proposal::name_of(cx, read).is_some()
    };
    cx.facts
        .reads
        .iter()
        .filter(is_read)
        .find(|read| !is_name(read))
        .filter(|_| cx.input.contract.declares_nothing())
}

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(first) = first_undeclared_read(cx) else {
        return;
    };
    let lines = proposal::header(cx);
    let place = if cx.entry.is_library { "its registration" } else { "the first statement" };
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
