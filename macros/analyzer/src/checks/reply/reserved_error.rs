//! `reserved_error`: the script's own error has a code that clients retry on.

use crate::analyse::{History, Origin, Reach, reserved_code};
use crate::checks::{Context, Found};
use crate::contract::TableName;
use crate::parse::ast::{Binary, ExprId, ExprKind};
use crate::{Check, CheckSet, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    spelled_out(cx, found);
    chosen_by_the_caller(cx, found);
}

/// The `text` of `{err = text}` or `redis.error_reply(text)`.
fn text_of(cx: &Context<'_>, kind: &ExprKind<'_>) -> Option<ExprId> {
    match kind {
        ExprKind::Table(fields) => cx.chunk.field(fields, "err"),
        ExprKind::Call(call) if cx.value(call.callee).is_builtin("redis.error_reply") => {
            call.args.first().copied()
        }
        _ => None,
    }
}

/// `return redis.error_reply(ARGV[1] .. ' is unknown')`
fn chosen_by_the_caller(cx: &Context<'_>, found: &mut Found) {
    let returned = cx.returns().filter_map(|(_, value)| value);
    for mut start in returned.filter_map(|value| text_of(cx, cx.chunk.kind(value))) {
        while let ExprKind::Binary(Binary::Concat, left, _) = *cx.chunk.kind(start) {
            start = left;
        }
        let value = cx.value(start);
        if matches!(value.origin, Origin::Entry(TableName::Argv, _)) && value.was(History::FOREIGN)
        {
            found.push(
                Diagnostic::new(Check::ReservedError, "the caller's text starts this error")
                    .at(
                        cx.span(start),
                        "if this is `NOSCRIPT` or `MOVED`, a client runs the script again",
                    )
                    .help("start the error with a code of your own")
                    .in_set(CheckSet::Third)
                    .unproven(),
            );
        }
    }
}

fn spelled_out(cx: &Context<'_>, found: &mut Found) {
    let is_reserved = |id: ExprId| cx.value(id).was(History::RESERVED);
    // An error that is only built, or stored as data, harms nobody.
    let returned = cx
        .returns()
        .filter(|&(id, _)| cx.facts.statement_reach(id) == Reach::Live)
        .filter_map(|(_, value)| value);
    let raised = cx.calls_of("error").map(|(_, raised)| raised);
    if !returned.chain(raised).any(is_reserved) {
        return;
    }
    for (_, kind) in cx.operations_with_top_level().into_iter().filter(|&(id, _)| cx.is_live(id)) {
        if let Some((text, code)) =
            text_of(cx, kind).and_then(|text| Some((text, reserved_code(cx.value(text))?)))
        {
            found.push(
                Diagnostic::new(
                    Check::ReservedError,
                    format!("clients take the error code `{code}` for the server's own"),
                )
                .at(cx.span(text), "a client would run the script again, writes and all")
                .help("start the error with a code of your own, or return a value"),
            );
        }
    }
}
