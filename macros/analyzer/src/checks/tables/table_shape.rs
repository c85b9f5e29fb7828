//! `table_shape`: a table is read as if it had another shape.

use std::collections::HashSet;

use crate::analyse::CommandCall;
use crate::analyse::likely::{Absence, Risks, Role, TableLayout};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind, Unary};
use crate::server::meanings::ItemOrder;
use crate::server::operands::Takes;
use crate::{Check, Diagnostic};

/// They see only the items from 1 up to the first nil.
const TAKE_A_LIST: [&str; 5] = ["ipairs", "unpack", "table.concat", "table.sort", "table.getn"];

const IN_PAIRS: &str = "walk it in pairs: `for i = 1, #reply, 2 do … reply[i], reply[i + 1] … end`";

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut lists = Vec::new();
    for &(id, kind) in &cx.operations {
        match *kind {
            ExprKind::Index(table, key) if !cx.chunk[id].is_target => {
                found.extend(misread(cx, id, table, key));
            }
            ExprKind::Unary(Unary::Length, table) => lists.push(table),
            _ => {}
        }
    }
    let calls = cx.library_calls.iter().filter(|call| TAKE_A_LIST.contains(&call.path));
    lists.extend(calls.filter_map(|call| call.args.first()));
    let mut lists: Vec<_> = lists.into_iter().map(|id| (*cx.estimate(id), id)).collect();
    // `lossy_reply` reports the constant names of a table that is returned.
    let walked = lists.len();
    lists.extend(cx.returns().filter_map(|(_, value)| value).flat_map(|value| cx.stored_in(value)));
    let mut seen = HashSet::new();
    for (index, (list, id)) in lists.into_iter().enumerate() {
        let Some(contents) = list.table.map(|table| &cx.facts[table]) else { continue };
        let source = list.number.source_of(Risks::HOLES | Risks::FROM_ZERO);
        let (title, label, help) = if list.has(Risks::HOLES) {
            (
                "a list ends at its first nil",
                "this may leave a nil between two items",
                "add each item at the end, `t[#t + 1] = item`, or store `false` in its place",
            )
        } else if list.has(Risks::FROM_ZERO) && contents.layout == TableLayout::Own {
            ("a list does not include its item 0", "this stores one there", "count from 1")
        } else if (contents.is_keyed || (index < walked && !contents.fields.is_empty()))
            && !contents.is_indexed
            && list.number.high == 0.0
            && contents.layout == TableLayout::Own
        {
            (
                "a table with named fields is an empty list",
                "",
                "walk it with `pairs`, and count or copy its fields there",
            )
        } else {
            continue;
        };
        if seen.insert(contents.made_at) {
            let finding = Diagnostic::new(Check::TableShape, title)
                .at(cx.span(id), "not all of it is seen here");
            found.push(finding.at(cx.cause(source, id), label).help(help));
        }
    }
    if cx
        .facts
        .tables
        .iter()
        .any(|it| matches!(it.layout, TableLayout::List(ItemOrder::Fields | ItemOrder::Scores)))
    {
        pairs(cx, found);
    }
}

fn misread(cx: &Context<'_>, id: ExprId, table: ExprId, key: ExprId) -> Option<Diagnostic> {
    let (contents, position) = (cx.contents(table)?, cx.estimate(key));
    let is_reply = !matches!(
        contents.layout,
        TableLayout::Own | TableLayout::Decoded | TableLayout::Entries(_)
    );
    let is_named = cx.value(key).kinds & Kinds::SCALAR == Kinds::STRING
        && !matches!(cx.chunk.string(key), Some(b"err" | b"ok"));
    if is_reply && is_named && !contents.is_edited {
        let help = match contents.layout {
            TableLayout::List(ItemOrder::Fields) => {
                format!("read the field with `HGET`, or {IN_PAIRS}")
            }
            _ => "read it by position, from 1".to_owned(),
        };
        let finding = Diagnostic::new(Check::TableShape, "a reply is a flat array, without names")
            .at(cx.span(id), "this is always nil");
        return Some(finding.at(cx.cause(contents.made_at, id), "the reply").help(help));
    }
    let counts_from_one = match contents.layout {
        TableLayout::Own => !contents.items.is_empty() && !cx.estimate(table).has(Risks::FROM_ZERO),
        TableLayout::Decoded => position.role == Role::Counter(cx.estimate(table).table),
        _ => true,
    };
    // `numkeys` and `numargs` report `ARGV[0]`.
    let is_zero = cx.value(key).as_number() == Some(0.0)
        && !matches!(contents.layout, TableLayout::Entries(_));
    (counts_from_one && (is_zero || position.has(Risks::ZERO_FIRST))).then(|| {
        Diagnostic::new(Check::TableShape, format!("{} has no item 0", cx.quote(table)))
            .at(cx.span(id), "at index 0, this is nil")
            .at(cx.cause(position.number.source_of(Risks::ZERO_FIRST), id), "this may be 0")
            .help("Lua counts from 1 to `#t`")
    })
}

/// The replies in which names and values take turns.
fn pairs(cx: &Context<'_>, found: &mut Found) {
    let mut report = |id: ExprId, label: &str, help: &str| {
        let title = "in this reply, each name or member is followed by its value or score";
        found.push(Diagnostic::new(Check::TableShape, title).at(cx.span(id), label).help(help));
    };
    let is_position = |role| matches!(role, Role::Counter(Some(table)) if matches!(cx.facts[table].layout, TableLayout::List(ItemOrder::Fields | ItemOrder::Scores)));
    // `operand` reports a member and a score in each other's places.
    let takes_score =
        |call: &CommandCall<'_>| call.operands.iter().any(|(_, it)| it.takes == Takes::Score);
    for call in cx.commands() {
        for &(position, operand) in &call.operands {
            let Some((value, id)) = call.words.get(position).filter(|_| {
                operand.takes == Takes::Member
                    || (operand.takes == Takes::Text && call.operands.len() == 1)
            }) else {
                continue;
            };
            match value.estimate.role {
                Role::Score if operand.takes == Takes::Member && !takes_score(call) => report(
                    *id,
                    "this is a score, and the command takes a member",
                    "the members are at 1, 3, 5 and so on",
                ),
                // The reply of `HGETALL` may well be copied to a list as it is.
                Role::EitherOfPair(items)
                    if !call.is_conditional
                        && (operand.takes == Takes::Member || items == ItemOrder::Scores) =>
                {
                    report(*id, "every other time, this is a value or a score", IN_PAIRS);
                }
                role if operand.takes == Takes::Member && is_position(role) => {
                    report(*id, "this is a position, not a name", IN_PAIRS);
                }
                _ => {}
            }
        }
    }
    let reads_scores = cx.operations.iter().any(|&(id, _)| cx.estimate(id).role == Role::Score);
    let numbers = cx.library_calls.iter().filter(|call| call.path == "tonumber");
    let mut numbers: Vec<_> = numbers.filter_map(|call| call.args.first().copied()).collect();
    for &(id, kind) in &cx.operations {
        let item = cx.estimate(id);
        if matches!(item.role, Role::EitherOfPair(_))
            && item.gap.is_some_and(|gap| gap.why == Absence::PastTheEnd && gap.at == id)
        {
            report(
                id,
                "the loop goes in steps of one, so every other pass has the two the wrong way round",
                IN_PAIRS,
            );
        }
        let ExprKind::Binary(operator, left, right) = *kind else { continue };
        for (side, other) in [(left, right), (right, left)] {
            match operator {
                Binary::Arithmetic(_) if cx.value(side).kinds.contains(Kinds::STRING) => {
                    numbers.push(side);
                }
                Binary::Equal | Binary::NotEqual
                    if is_position(cx.estimate(side).role)
                        && cx.value(other).kinds == Kinds::STRING =>
                {
                    report(side, "this is a position, not a name", IN_PAIRS);
                }
                _ => {}
            }
        }
    }
    for id in
        numbers.into_iter().filter(|&id| !reads_scores && cx.estimate(id).role == Role::Member)
    {
        report(
            id,
            "this is a member, and no score is ever read",
            "the scores are at 2, 4, 6 and so on",
        );
    }
}
