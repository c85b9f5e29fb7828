//! `constant_condition`: a table is tested as if an empty one were false, or equal to `{}`.

use std::collections::HashSet;

use crate::analyse::likely::{Contents, Role, TableLayout};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Assigned, Binary, ExprId, ExprKind, StmtKind};
use crate::{Check, CheckSet, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut tested = Vec::new();
    let is_new_table = |id| matches!(cx.chunk.kind(id), ExprKind::Table(_));
    for &(id, kind) in &cx.operations {
        let ExprKind::Binary(operator @ (Binary::Equal | Binary::NotEqual), left, right) = *kind
        else {
            continue;
        };
        for (value, other) in [(left, right), (right, left)] {
            if is_new_table(other) && !cx.facts.has_metatables {
                found.push(compared_with_table(cx, id, operator, value, other));
            } else if matches!(cx.chunk.kind(other), ExprKind::Nil | ExprKind::Bool(false)) {
                tested.push(value);
            }
        }
    }
    tested.extend(cx.tested_for_truth());
    let replies: Vec<_> =
        tested.into_iter().filter_map(|id| Some((id, array_reply(cx, id)?))).collect();
    if replies.is_empty() {
        return;
    }
    let (harmless, mut seen) = (harmless(cx), HashSet::new());
    for (id, reply) in replies {
        // Beside a look at its length or its first item, a test for truth is only caution.
        if reply.is_peeked
            || reply.is_measured
            || harmless.contains(&id)
            || !seen.insert(reply.made_at)
        {
            continue;
        }
        let (label, help) = match reply.layout {
            TableLayout::Slots { .. } => {
                ("for a missing key, this is a table of `false`s", "test an item: `reply[1]`")
            }
            _ => ("for a missing key, this is an empty table", "test its length: `#reply > 0`"),
        };
        found.push(
            finding(format!("{} is always true", cx.quote(id))).at(cx.span(id), label).help(help),
        );
    }
}

fn finding(title: String) -> Diagnostic {
    Diagnostic::new(Check::ConstantCondition, title).in_set(CheckSet::Second)
}

fn array_reply<'a>(cx: &Context<'a>, id: ExprId) -> Option<&'a Contents<'a>> {
    let reply = cx.contents(id)?;
    let is_array = matches!(
        reply.layout,
        TableLayout::List(_)
            | TableLayout::Nested
            | TableLayout::Events(_)
            | TableLayout::Slots { .. }
    );
    // `local list; if wanted then list = redis.call(…) end` may well be nil.
    let is_always = cx.value(id).kinds == Kinds::TABLE
        || match cx.chunk.kind(id) {
            ExprKind::Local(variable) => {
                cx.chunk[*variable].assigned == Assigned::Never
                    && cx.estimate(id).id == cx.estimate(reply.made_at).id
                    && cx.value(id).kinds == cx.value(reply.made_at).kinds
            }
            _ => cx.chunk.bare(id) == reply.made_at,
        };
    (is_array && is_always && cx.estimate(id).role == Role::Unknown).then_some(reply)
}

/// The tests that change nothing: `reply or {}`, and `if reply then` around nothing but loops.
fn harmless(cx: &Context<'_>) -> HashSet<ExprId> {
    let defaulted = cx.operations.iter().filter_map(|&(_, kind)| match *kind {
        ExprKind::Binary(Binary::Or, reply, default) => {
            matches!(cx.chunk.kind(default), ExprKind::Table(fields) if fields.is_empty())
                .then_some(reply)
        }
        _ => None,
    });
    let walked = cx.statements().filter_map(|(_, statement)| {
        let StmtKind::If(arms, otherwise) = statement else { return None };
        let ([(condition, block)], []) = (&arms[..], &otherwise[..]) else { return None };
        let only_walks = block
            .iter()
            .all(|&it| matches!(cx.chunk[it].kind, StmtKind::Loop(_) | StmtKind::Local(..)));
        only_walks.then_some(match *cx.chunk.kind(*condition) {
            ExprKind::Binary(Binary::NotEqual, reply, _) => reply,
            _ => *condition,
        })
    });
    defaulted.chain(walked).collect()
}

fn compared_with_table(
    cx: &Context<'_>,
    id: ExprId,
    operator: Binary,
    value: ExprId,
    table: ExprId,
) -> Diagnostic {
    let title = format!("{} never equals {}", cx.quote(value), cx.quote(table));
    let finding = finding(title).at(cx.span(id), "a table equals only itself");
    if matches!(cx.chunk.kind(table), ExprKind::Table(fields) if fields.is_empty()) {
        let is_table = cx.value(value).kinds == Kinds::TABLE;
        let sign = if operator == Binary::Equal { "==" } else { "~=" };
        finding.help("an empty table has `next(t) == nil`").with_fix(is_table.then(|| {
            crate::Fix::new(cx.span(id), format!("{} {sign} nil", cx.wrapped("next", value)))
        }))
    } else {
        finding.help("compare the items")
    }
}
