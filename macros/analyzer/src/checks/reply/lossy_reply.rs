//! `lossy_reply`: Redis drops a part of the returned value.

use super::fit::is_special_field;
use crate::analyse::{Depth, Origin, Reach, Risks, Why};
use crate::checks::{Context, Found, is_accidental};
use crate::kinds::Kinds;
use crate::parse::ast::{ExprId, ExprKind, Field, StmtKind, VarId};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut pending: Vec<_> = cx.returns().filter_map(|(_, value)| value).collect();
    let finding = |id: ExprId, title: &str, label: &str, help: &str| {
        Diagnostic::new(Check::LossyReply, title).at(cx.span(id), label).help(help)
    };
    for (statement, _) in
        cx.returns().filter(|&(id, _)| cx.facts.statement_reach(id) == Reach::Live)
    {
        if let StmtKind::Return(values) = &cx.chunk[statement].kind
            && let [_, second, ..] = values[..]
        {
            found.push(finding(
                second,
                "a script returns only its first value",
                "Redis drops this",
                "return an array: `{a, b}`",
            ));
        }
    }
    let assigned = if pending.is_empty() { Vec::new() } else { named_fields(cx) };
    let mut seen = std::collections::HashSet::new();
    while let Some(id) = pending.pop() {
        let value = cx.value(id);
        if value.kinds.contains(Kinds::NUMBER) && value.has(Risks::FRACTION) {
            let help = "return `tostring(x)` and declare an `f64`, or round it with `math.floor`";
            found.push(
                finding(
                    id,
                    "a returned number loses its fraction",
                    "Redis cuts this to an integer",
                    help,
                )
                .probable(),
            );
        }
        let (fields, depth): (&[Field], _) = match value.proven_origin() {
            Origin::Table(constructor, depth) if seen.insert(constructor) => {
                match &cx.chunk[constructor].kind {
                    ExprKind::Table(fields) => (fields, depth),
                    _ => continue,
                }
            }
            _ => (&[], Depth::All),
        };
        let assigned_names = assigned
            .iter()
            .filter(|&&(variable, _)| cx.chunk.variable(id) == Some(variable))
            .map(|&(_, key)| key);
        let names: Vec<_> =
            fields.iter().filter_map(|field| field.key).chain(assigned_names).collect();
        if let Some(&key) = names.iter().find(|&&key| cx.chunk.string(key).is_some())
            && !names.iter().any(|&key| cx.chunk.string(key).is_some_and(is_special_field))
        {
            let help = "return an array, or `cjson.encode(t)` with a `Json<T>` reply";
            found.push(finding(
                key,
                "a returned table loses its named fields",
                "Redis sends only the array part",
                help,
            ));
        }
        for item in fields.iter().filter(|field| field.key.is_none()).map(|field| field.value) {
            let value = cx.value(item);
            let is_missing =
                value.absence.is_some_and(|it| it.why == Why::NoKey && it.kinds == Kinds::NIL);
            if (value.kinds == Kinds::NIL && !cx.facts.spreads(item) && !is_accidental(value))
                || is_missing
            {
                let help =
                    "use `false`, which arrives as nil and keeps its place: `value or false`";
                found.push(
                    finding(
                        item,
                        "a returned array ends at its first nil",
                        "when this is nil, it and all after it are dropped",
                        help,
                    )
                    .probable_if(is_missing),
                );
                break;
            }
            if depth == Depth::All || !value.kinds.contains(Kinds::TABLE) {
                pending.push(item);
            }
        }
    }
}

/// Each `t.name = …`, as the variable and the name.
fn named_fields(cx: &Context<'_>) -> Vec<(VarId, ExprId)> {
    let assignment = |&(id, kind): &(ExprId, &ExprKind<'_>)| match *kind {
        ExprKind::Index(table, key) if cx.chunk[id].is_target && cx.chunk.string(key).is_some() => {
            Some((cx.chunk.variable(table)?, key))
        }
        _ => None,
    };
    cx.operations.iter().filter_map(assignment).collect()
}
