//! `unpack`: a list that is too long for it, that may be empty, or that is cut to its first item.

use crate::analyse::{CommandCall, Risks};
use crate::checks::{Context, Found};
use crate::parse::ast::{Binary, ExprId, ExprKind};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut unpackings = Vec::new();
    for (call, list) in cx.calls_of("unpack") {
        let whole = cx.value(list).length.count;
        let is_to_the_end = call.args.get(2).is_none_or(|&to| cx.value(to).id == cx.value(list).id);
        let is_from_the_start =
            call.args.get(1).is_none_or(|&from| cx.value(from).as_count().is_some());
        if is_to_the_end && is_from_the_start && whole.has(Risks::UNBOUNDED) {
            found.push(
                Diagnostic::new(Check::Unpack, "`unpack` fails on a list of more than 7,999 items")
                    .at(cx.span(call.expr), "`too many results to unpack`, once the data has grown")
                    .at(cx.cause(whole.source_of(Risks::UNBOUNDED), call.expr), "nothing limits how much this gives")
                    .help("give the command a `LIMIT` or a count, or pass pieces:\n`for i = 1, #t, 1000 do … unpack(t, i, math.min(i + 999, #t)) … end`"),
            );
        }
        if whole.high > 1.0 {
            unpackings.push(call.expr);
        }
    }
    found.extend(cx.commands().filter_map(|call| empty(cx, call)));
    if unpackings.is_empty() {
        return;
    }
    for &(_, kind) in &cx.operations {
        let cut = match *kind {
            ExprKind::Call(ref call) => call.args.iter().rev().skip(1).copied().collect(),
            ExprKind::Table(ref fields) => fields
                .iter()
                .rev()
                .skip(1)
                .filter(|it| it.key.is_none())
                .map(|it| it.value)
                .collect(),
            ExprKind::Binary(Binary::And | Binary::Or, _, right) => vec![right],
            _ => continue,
        };
        for id in cut.into_iter().filter(|id: &ExprId| unpackings.binary_search(id).is_ok()) {
            found.push(
                Diagnostic::new(Check::Unpack, "`unpack` gives only one value here")
                    .at(cx.span(id), "all items but the first are dropped")
                    .help("it gives them all only as the last of a list; move it there, or add the other values to the table"),
            );
        }
    }
}

fn empty(cx: &Context<'_>, call: &CommandCall<'_>) -> Option<Diagnostic> {
    let (list, (_, id)) = (call.unpacked.as_ref()?.length.count, call.rest?);
    (list.has(Risks::EMPTY) && call.lacks_words()).then(|| {
        Diagnostic::new(Check::Unpack, format!("`{}` fails when the list is empty", call.name()))
            .at(cx.span(id), "without items: `wrong number of arguments`")
            .at(cx.cause(list.source_of(Risks::EMPTY), id), "this may be empty")
            .help("call it only `if #list > 0`")
    })
}
