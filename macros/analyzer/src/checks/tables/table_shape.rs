//! `table_shape`: a table is read as if it had another shape.

use std::collections::HashSet;

use crate::analyse::{Handled, Meaning, Origin, Risks};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind, Unary};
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
    let mut lists: Vec<_> = lists.into_iter().map(|id| (cx.value(id), id)).collect();
    // In the returned tables added below, a field such as `t.name` is left to `lossy_reply`.
    let walked = lists.len();
    lists.extend(cx.returns().filter_map(|(_, value)| value).flat_map(|value| cx.stored_in(value)));
    let mut seen = HashSet::new();
    for (index, (list, id)) in lists.into_iter().enumerate() {
        let Some(contents) = cx.contents(list) else { continue };
        let has_names =
            contents.was(Handled::KEYED) || (index < walked && !contents.fields.is_empty());
        let (title, help) = if list.length.hole.is_some() {
            (
                "a list ends at its first nil",
                "add each item at the end, `t[#t + 1] = item`, or store `false` in its place",
            )
        } else if has_names && !contents.was(Handled::INDEXED) && list.length.count.high == 0.0 {
            (
                "a table with named fields is an empty list",
                "walk it with `pairs`, and count or copy its fields there",
            )
        } else {
            continue;
        };
        if seen.insert(list.made_at) {
            let finding = Diagnostic::new(Check::TableShape, title)
                .at(cx.span(id), "not all of it is seen here");
            found.push(
                finding
                    .at(cx.cause(list.length.hole, id), "this may leave a nil between two items")
                    .help(help),
            );
        }
    }
    pairs(cx, found);
}

fn misread(cx: &Context<'_>, id: ExprId, table: ExprId, key: ExprId) -> Option<Diagnostic> {
    let (list, position) = (Some(cx.value(table)).filter(|it| it.is_table())?, cx.value(key));
    if let Origin::Reply(_, shape) = list.origin
        && position.kinds & Kinds::SCALAR == Kinds::STRING
        && !matches!(position.as_text(), Some(b"err" | b"ok"))
        && !cx.was_handled(list, Handled::EDITED)
    {
        let help = match shape.turns() {
            [field, value] if field == value => {
                format!("read the field with `HGET`, or {IN_PAIRS}")
            }
            _ => "read it by position, from 1".to_owned(),
        };
        let finding = Diagnostic::new(Check::TableShape, "a reply is a flat array, without names")
            .at(cx.span(id), "this is always nil");
        return Some(finding.at(cx.cause(list.made_at, id), "the reply").help(help));
    }
    let counts_from_one = match list.origin {
        Origin::Table(..) => cx.contents(list).is_some_and(|it| !it.items.is_empty()),
        Origin::Decoded => position.origin == Origin::CounterOf(list.id),
        _ => true,
    };
    // `numkeys` and `numargs` report `ARGV[0]`.
    let is_zero = position.as_number() == Some(0.0) && !matches!(list.origin, Origin::Entries(_));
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
    for call in cx.commands() {
        // `operand` reports a member and a score in each other's places.
        let takes_score = || call.operands.iter().any(|(_, it)| it.takes == Takes::Score);
        for &(position, operand) in &call.operands {
            let Some((value, id)) = call.words.get(position) else { continue };
            // Pushing every item of `HGETALL` to a list may be meant. Pushing members mixed with scores rarely is.
            let is_list_item = operand.takes == Takes::Text && call.operands.len() == 1;
            match value.meaning {
                _ if operand.takes != Takes::Member
                    && !(is_list_item && value.meaning == Meaning::MemberOrScore) => {}
                Meaning::Score if !takes_score() => {
                    let label = "this is a score, and the command takes a member";
                    report(*id, label, "the members are at 1, 3, 5 and so on");
                }
                Meaning::MemberOrScore | Meaning::FieldOrValue if !call.is_conditional => {
                    report(*id, "every other time, this is a value or a score", IN_PAIRS);
                }
                Meaning::Position => report(*id, "this is a position, not a name", IN_PAIRS),
                _ => {}
            }
        }
    }
    for [_, side, other] in cx.equalities() {
        if cx.value(side).meaning == Meaning::Position && cx.value(other).kinds == Kinds::STRING {
            report(side, "this is a position, not a name", IN_PAIRS);
        }
    }
    let reads_scores = cx.operations.iter().any(|&(id, _)| cx.value(id).meaning == Meaning::Score);
    let operands =
        cx.binaries(|it| matches!(it, Binary::Arithmetic(_))).flat_map(|[_, a, b]| [a, b]);
    let converted = operands.filter(|&it| cx.value(it).kinds.contains(Kinds::STRING));
    for id in cx.calls_of("tonumber").map(|(_, text)| text).chain(converted) {
        if !reads_scores && cx.value(id).meaning == Meaning::Member {
            let label = "this is a member, and no score is ever read";
            report(id, label, "the scores are at 2, 4, 6 and so on");
        }
    }
}
