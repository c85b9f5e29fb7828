//! `global`: a member that its library lacks is used as a value. Calling one is an error of its own.

use super::global::missing_member;
use crate::analyse::{Habits, Origin};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let is_missing = |id: ExprId| matches!(cx.value(id).origin, Origin::Missing(library, _) if library.path != "string");
    if cx.facts.has(Habits::EDITS_GLOBALS)
        || !cx
            .operations
            .iter()
            .any(|&(id, kind)| matches!(kind, ExprKind::Index(..)) && is_missing(id))
    {
        return;
    }
    let mut used: Vec<_> = cx.returns().filter_map(|(_, value)| value).collect();
    used.extend(
        cx.facts
            .tables
            .values()
            .flat_map(|it| it.items.iter().chain(it.fields.values()))
            .map(|&(_, id)| id),
    );
    for call in cx
        .library_calls
        .iter()
        .filter(|call| !matches!(call.path, "type" | "pcall" | "xpcall" | "assert"))
    {
        used.extend(&call.args);
    }
    for &(_, kind) in &cx.operations {
        match *kind {
            ExprKind::Binary(Binary::Equal | Binary::NotEqual, left, right)
                if !matches!(cx.chunk.kind(right), ExprKind::Nil) =>
            {
                used.extend([left, right]);
            }
            ExprKind::Binary(Binary::Or, _, default) => used.push(default),
            _ => {}
        }
    }
    for id in used.into_iter().filter(|&id| cx.is_live(id) && is_missing(id)) {
        let value = cx.value(id);
        if let (Origin::Missing(library, key), Kinds::NIL) = (value.origin, value.kinds) {
            let finding = missing_member(cx, library, key).at(cx.span(id), "this is nil");
            found.push(finding.probable());
        }
    }
}
