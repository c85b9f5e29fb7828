//! `constant_condition`: a table is tested as if an empty one were false, or equal to `{}`.

use std::collections::HashSet;

use crate::analyse::{Depends, Habits, Handled, History, Origin, Risks};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind, StmtKind};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut tested = cx.tested_for_truth();
    for [id, value, other] in cx.equalities() {
        match cx.chunk.kind(other) {
            ExprKind::Table(_) if !cx.facts.has(Habits::METATABLES) => {
                found.push(compared_with_table(cx, id, value, other));
            }
            ExprKind::Nil | ExprKind::Bool(false) => tested.push(value),
            _ => {}
        }
    }
    let (mut harmless_tests, mut seen) = (None, HashSet::new());
    tested.sort_unstable();
    for id in tested {
        let reply = cx.value(id);
        // A list that a loop fills counts too, but not in a helper, whose other callers may pass nil.
        let is_built =
            reply.length.count.has(Risks::EMPTY) && !reply.depends.contains(Depends::CALL);
        let is_sparse = match reply.origin {
            Origin::Reply(_, shape) if reply.is_table() && !shape.turns().is_empty() => {
                shape.turns()[0].may_be_absent()
            }
            Origin::Table(..) if is_built && reply.kinds == Kinds::TABLE => false,
            _ => continue,
        };
        // Skip a value that need not be an array: a variable after `local list; if … then list = … end`, an item
        // such as `replies[1]`, or the result of `redis.pcall`.
        if reply.was(History::PLACEHOLDER | History::PROTECTED)
            || reply.made_at.is_none_or(|call| cx.value(call).id != reply.id)
            // In `if reply and #reply > 0`, the test for truth is needless but does no harm.
            || cx.was_handled(reply, Handled::PEEKED | Handled::MEASURED)
            || harmless_tests.get_or_insert_with(|| harmless(cx)).contains(&id)
            || !seen.insert(reply.made_at)
        {
            continue;
        }
        let (label, help) = if is_sparse {
            ("for a missing key, this is a table of `false`s", "test an item: `reply[1]`")
        } else {
            ("with no items, this is an empty table", "test its length: `#list > 0`")
        };
        found.push(
            finding(format!("{} is always true", cx.quote(id))).at(cx.span(id), label).help(help),
        );
    }
}

fn finding(title: String) -> Diagnostic {
    Diagnostic::new(Check::ConstantCondition, title).probable()
}

/// The tests that change nothing: `reply or {}`, and `if reply then` around nothing but loops.
fn harmless(cx: &Context<'_>) -> HashSet<ExprId> {
    let is_empty = |id| matches!(cx.chunk.kind(id), ExprKind::Table(fields) if fields.is_empty());
    let defaulted = cx.binaries(|it| it == Binary::Or).filter(|it| is_empty(it[2])).map(|it| it[1]);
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

fn compared_with_table(cx: &Context<'_>, id: ExprId, value: ExprId, table: ExprId) -> Diagnostic {
    let title = format!("{} never equals {}", cx.quote(value), cx.quote(table));
    let finding = finding(title).at(cx.span(id), "a table equals only itself");
    if matches!(cx.chunk.kind(table), ExprKind::Table(fields) if fields.is_empty()) {
        let is_table = cx.value(value).kinds == Kinds::TABLE;
        let sign = if matches!(cx.chunk[id].kind, ExprKind::Binary(Binary::Equal, ..)) {
            "=="
        } else {
            "~="
        };
        finding.help("an empty table has `next(t) == nil`").with_fix(is_table.then(|| {
            crate::Fix::new(cx.span(id), format!("{} {sign} nil", cx.wrapped("next", value)))
        }))
    } else {
        finding.help("compare the items")
    }
}
