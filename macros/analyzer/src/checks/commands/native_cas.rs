//! `native_cas`: the whole script is a compare-and-set or compare-and-delete that Redis 8.4 has.

use crate::analyse::{Origin, Value};
use crate::checks::{Context, Found};
use crate::contract::TableName;
use crate::parse::ast::{Binary, ExprKind, StmtKind};
use crate::server::Version;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let [read, write] = &cx.facts.commands[..] else { return };
    let is_key = |word: Option<&(Value<'_>, _)>| {
        word.is_some_and(|(value, _)| value.origin == Origin::Entry(TableName::Keys, 1))
    };
    let is_given = |value: &Value<'_>| {
        matches!(value.origin, Origin::Entry(TableName::Argv, _))
            || value.as_text().is_some()
            || value.as_number().is_some()
    };
    let native = match write.command().map(|command| command.name) {
        Some("DEL" | "UNLINK") if write.words.len() == 2 => "`DELEX key IFEQ value`",
        Some("SET") => "`SET key new IFEQ old`",
        _ => return,
    };
    let compares_reply = |left, right| {
        matches!(cx.value(left).proven_origin(), Origin::Reply(..)) && is_given(cx.value(right))
    };
    let mut operators = cx
        .operations
        .iter()
        .filter(|(_, kind)| matches!(kind, ExprKind::Binary(..) | ExprKind::Unary(..)));
    let only_compares = match (operators.next(), operators.next()) {
        (Some(&(_, &ExprKind::Binary(Binary::Equal | Binary::NotEqual, left, right))), None) => {
            compares_reply(left, right) || compares_reply(right, left)
        }
        _ => false,
    };
    // A script that hands the old value back does more than the command.
    let returns_old_value = cx.returns().filter_map(|(_, value)| value).any(|value| {
        cx.value(value).proven_origin() == cx.value(read.expr).proven_origin()
            || matches!(cx.chunk.kind(value), ExprKind::Table(_))
    });

    if cx.input.options.redis >= Some(Version::V8_4)
        && read.is("GET")
        && is_key(read.words.get(1))
        && is_key(write.words.get(1))
        && write.rest.is_none()
        && write.words[2..].iter().all(|(value, _)| is_given(value))
        && only_compares
        && !returns_old_value
        && !cx.statements().any(|(_, statement)| matches!(statement, StmtKind::Loop(_)))
    {
        found.push(
            Diagnostic::new(
                Check::NativeCas,
                format!("the server does all that this script does with {native} or `IFNE`"),
            )
            .at(cx.span(write.expr), "a conditional write of one key")
            .help("use `redis_script::cas`, which sends that command"),
        );
    }
}
