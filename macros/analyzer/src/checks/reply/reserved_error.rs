//! `reserved_error`: the script's own error has a code that clients retry on.

use crate::analyse::{History, Reach, reserved_code};
use crate::checks::{Context, Found};
use crate::parse::ast::{ExprId, ExprKind};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let argument_of = |kind: &ExprKind<'_>, function| match kind {
        ExprKind::Call(call) if cx.value(call.callee).is_builtin(function) => {
            call.args.first().copied()
        }
        _ => None,
    };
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
        let text = match kind {
            ExprKind::Table(fields) => cx.chunk.field(fields, "err"),
            _ => argument_of(kind, "redis.error_reply"),
        };
        if let Some((text, code)) =
            text.and_then(|text| Some((text, reserved_code(cx.value(text))?)))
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
