//! `ignored_error`: an error reply that is built and dropped, or that is taken for a success.

use std::collections::HashSet;

use crate::analyse::{Caller, History, Reach};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind, StmtKind, Unary};
use crate::{Check, Diagnostic};

const TEST: &str = "`type(reply) == 'table' and reply.err`";

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for (statement, kind) in cx.statements() {
        if let StmtKind::Call(call) = *kind
            && cx.value(call).was(History::BUILT_REPLY)
            && cx.facts.statement_reach(statement) == Reach::Live
        {
            let built = cx.value(call).made_at;
            let finding = Diagnostic::new(Check::IgnoredError, "a reply is built and dropped")
                .at(cx.span(call), "the script goes on as if nothing had happened")
                .at(cx.cause(built, call), "this only builds a table");
            found.push(if built == Some(call) {
                finding.help("`return` it").fix(cx.span(call), returning(cx, call))
            } else {
                finding.help(
                    "return the helper's result when it is an error, or raise it with `error`",
                )
            });
        }
    }
    if cx.facts.commands.iter().any(|call| call.caller == Caller::Pcall) {
        taken_for_success(cx, found);
        field_of_success(cx, found);
    }
}

/// The call with `return` before it. Unless it ends its block, that needs `do … end` around it.
fn returning(cx: &Context<'_>, call: ExprId) -> String {
    let tokens = &cx.input.lexed.tokens;
    let next = tokens.get(tokens.partition_point(|token| token.span.start < cx.span(call).end));
    match next.map(|token| &cx.input.source.text[token.span.range()]) {
        None | Some("end" | "else" | "elseif" | "until") => format!("return {}", cx.text(call)),
        Some(_) => format!("do return {} end", cx.text(call)),
    }
}

fn taken_for_success(cx: &Context<'_>, found: &mut Found) {
    // These uses do not notice `{err = …}`: it is not 0, nil or `false`, and its length is 0.
    let used = cx.operations.iter().filter_map(|&(_, kind)| match *kind {
        ExprKind::Unary(Unary::Length, reply) => Some(reply),
        ExprKind::Binary(Binary::NotEqual, reply, other)
            if cx.value(other).as_number() == Some(0.0) =>
        {
            Some(reply)
        }
        ExprKind::Binary(Binary::Equal | Binary::NotEqual, reply, other) => {
            matches!(cx.chunk.kind(other), ExprKind::Nil | ExprKind::Bool(false)).then_some(reply)
        }
        _ => None,
    });
    let passed = cx.library_calls.iter().filter(|call| matches!(call.path, "assert" | "ipairs"));
    let passed = passed.filter_map(|call| call.args.first().copied());
    let mut seen = HashSet::new();
    for id in cx.tested_for_truth().into_iter().chain(used).chain(passed) {
        if let Some(call) = cx.pcall_of(id)
            && !cx.is_examined(call)
            && seen.insert(call)
        {
            let title = "a failure of `redis.pcall` passes for a success";
            let label = "after a failure this is `{err = …}`, which is true and has no items";
            found.push(
                Diagnostic::new(Check::IgnoredError, title)
                    .at(cx.span(id), label)
                    .at(cx.cause(call, id), "this returns its failure")
                    .help(format!("test {TEST}, or let `redis.call` raise the error")),
            );
        }
    }
}

/// `reply.err` raises when the reply is a number or `false`.
fn field_of_success(cx: &Context<'_>, found: &mut Found) {
    let is_plain = |reply: ExprId| {
        let kinds = cx.value(reply).kinds;
        kinds.intersects(Kinds::NUMBER | Kinds::FALSE)
            && !kinds.intersects(Kinds::TRUE | Kinds::NIL)
    };
    for &(id, kind) in &cx.operations {
        if let ExprKind::Index(reply, key) = *kind
            && cx.pcall_of(reply).is_some()
            && cx.chunk.string(key) == Some(b"err")
            && is_plain(reply)
        {
            // The fix spells the reply twice. Only a variable can be repeated without sending a command again.
            let can_fix = cx.chunk.variable(reply).is_some() && !cx.chunk[id].is_target;
            let test = format!("(type({}) == 'table' and {} or nil)", cx.text(reply), cx.text(id));
            let title = "the test for a failure raises after a success";
            found.push(
                Diagnostic::new(Check::IgnoredError, title)
                    .at(cx.span(id), "a reply that is a number or `false` has no fields")
                    .help(format!("test {TEST}"))
                    .with_fix(can_fix.then(|| crate::Fix::new(cx.span(id), test))),
            );
        }
    }
}
