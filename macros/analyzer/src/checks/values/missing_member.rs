//! `global`: a member that its library lacks is used as a value. Calling one is an error of its own.
//! `name`: the same for a field of `KEYS` or `ARGV`, in a script that declares nothing.

use super::global::missing_member;
use crate::analyse::{Habits, Origin};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind};
use crate::{Check, Diagnostic};

/// A script that numbers its entries and has no header probably has no Rust declaration to give it names either.
pub(crate) fn check_entries(cx: &Context<'_>, found: &mut Found) {
    let reads = &cx.facts.reads;
    if cx.input.contract.prose_entries.is_none() || reads.iter().all(|it| it.index.is_none()) {
        return;
    }
    for read in reads.iter().filter(|it| !cx.facts.has(Habits::changes(it.table))) {
        if let ExprKind::Index(_, key) = *cx.chunk.kind(read.expr)
            && cx.is_live(read.expr)
            && cx.chunk.string(key).is_some()
        {
            let title = format!("{} has only numbered entries", read.table.lua());
            let finding = Diagnostic::new(Check::Name, title).at(cx.span(read.expr), "this is nil");
            found.push(finding.help("use its number, or declare the name in a header").probable());
        }
    }
}

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let is_missing = |id: ExprId| matches!(cx.value(id).origin, Origin::Missing(library, _) if library.path != "string");
    if cx.facts.has(Habits::EDITS_GLOBALS) || !cx.operations.iter().any(|it| is_missing(it.0)) {
        return;
    }
    let stored = cx.facts.tables.values().flat_map(|it| it.items.iter().chain(it.fields.values()));
    let mut used: Vec<_> =
        cx.returns().filter_map(|it| it.1).chain(stored.map(|it| it.1)).collect();
    let may_probe = |path| matches!(path, "type" | "pcall" | "xpcall" | "assert");
    used.extend(cx.library_calls.iter().filter(|it| !may_probe(it.path)).flat_map(|it| &it.args));
    let is_nil = |id| matches!(cx.chunk.kind(id), ExprKind::Nil);
    used.extend(cx.equalities().filter(|it| !is_nil(it[2])).map(|it| it[1]));
    used.extend(cx.binaries(|it| it == Binary::Or).map(|[.., default]| default));
    for id in used.into_iter().filter(|&id| cx.is_live(id) && is_missing(id)) {
        let value = cx.value(id);
        if let (Origin::Missing(library, key), Kinds::NIL) = (value.origin, value.kinds) {
            let finding = missing_member(cx, library, key).at(cx.span(id), "this is nil");
            found.push(finding.probable());
        }
    }
}
