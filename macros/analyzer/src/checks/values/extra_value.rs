//! `extra_value`: more variables than the one value that a command returns.

use crate::checks::{Context, Found};
use crate::parse::ast::{ExprKind, StmtKind};
use crate::{Check, Diagnostic, Fix};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for (_, statement) in cx.statements() {
        let (extra, values) = match statement {
            StmtKind::Local(variables, values) => {
                (variables.get(values.len()).map(|&extra| cx.chunk[extra].span), values)
            }
            StmtKind::Assign(targets, values) => {
                (targets.get(values.len()).map(|&extra| cx.span(extra)), values)
            }
            _ => continue,
        };
        let (Some(extra), Some(&last)) = (extra, values.last()) else { continue };
        let ExprKind::Call(call) = &cx.chunk[last].kind else { continue };
        let help = match cx.value(call.callee) {
            callee if callee.is_builtin("redis.call") => {
                "take the reply's items: `local a, b = unpack(redis.call(…))`"
            }
            callee if callee.is_builtin("redis.pcall") => {
                "unlike Lua's `pcall`, it returns a failure as a table: test `reply.err`"
            }
            _ => continue,
        };
        let is_array = cx.value(call.callee).is_builtin("redis.call")
            && cx.value(last).kinds == crate::kinds::Kinds::TABLE
            && cx.value(last).is_table();
        let unpacked = || Fix::new(cx.span(last), format!("unpack({})", cx.text(last)));
        found.push(
            Diagnostic::new(Check::ExtraValue, "a command returns only one value")
                .at(extra, "this is always nil")
                .at(cx.span(last), "one value, even for an array reply")
                .help(help)
                .with_fix(is_array.then(unpacked)),
        );
    }
}
