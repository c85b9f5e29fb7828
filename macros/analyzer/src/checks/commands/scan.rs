//! `scan`: walking the whole keyspace in one script, or a cursor turned into a number.

use crate::analyse::{History, Meaning};
use crate::checks::{Context, Found};
use crate::parse::ast::{Binary, Block, ExprId, ExprKind, LoopKind, StmtId, StmtKind, Unary};
use crate::{Check, Diagnostic};

const PAGE: &str = "make one `SCAN` step per call and let the client hold the cursor, as \
                    `redis_script::scan` does";

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut report = |id: ExprId, title: &str, label: &str, help: &str| {
        let finding = Diagnostic::new(Check::Scan, title).at(cx.span(id), label).help(help);
        found.push(finding.probable_if(!title.starts_with("`KEYS`")));
    };
    let mut converted = Vec::new();
    for call in &cx.facts.commands {
        if call.is("KEYS") {
            report(
                call.expr,
                "`KEYS` walks the whole keyspace",
                "every other client waits until it is done",
                PAGE,
            );
        } else if call.is("SCAN") {
            converted.extend(
                call.words
                    .get(1)
                    .filter(|(cursor, _)| cursor.was(History::CONVERTED))
                    .map(|&(_, id)| id),
            );
            if call.in_loop.is_some_and(|id| runs_to_the_end(cx, id)) {
                report(
                    call.expr,
                    "`SCAN` is looped to its end",
                    "like `KEYS`, this blocks the server until it is done",
                    PAGE,
                );
            }
        }
    }
    for value in cx.returns().filter_map(|(_, value)| value) {
        let items = match cx.chunk.kind(value) {
            ExprKind::Table(fields) => fields.iter().map(|field| field.value).collect(),
            _ => vec![value],
        };
        converted.extend(items.into_iter().filter(|&item| {
            cx.value(item).meaning == Meaning::Cursor && cx.value(item).was(History::CONVERTED)
        }));
    }
    for id in converted {
        let help = "leave it a string, and compare it with `'0'`";
        report(
            id,
            "a `SCAN` cursor is turned into a number",
            "a Lua number cannot hold every 64-bit cursor",
            help,
        );
    }
}

/// Whether nothing but the cursor decides when the loop ends.
fn runs_to_the_end(cx: &Context<'_>, id: StmtId) -> bool {
    let StmtKind::Loop(repeated) = &cx.chunk[id].kind else { return false };
    let (LoopKind::While(condition) | LoopKind::RepeatUntil(condition)) = repeated.kind else {
        return false;
    };
    let condition = match *cx.chunk.kind(condition) {
        ExprKind::Unary(Unary::Not, operand) => operand,
        _ => condition,
    };
    let is_flag = matches!(cx.chunk.kind(condition), ExprKind::Bool(_) | ExprKind::Local(_));
    (is_flag || tests_cursor(cx, condition)) && !ends_otherwise(cx, &repeated.body, condition)
}

fn tests_cursor(cx: &Context<'_>, condition: ExprId) -> bool {
    matches!(*cx.chunk.kind(condition), ExprKind::Binary(Binary::Equal | Binary::NotEqual, left, right)
        if [left, right].iter().any(|&it| cx.value(it).meaning == Meaning::Cursor))
}

/// Whether the block can leave the loop, or set its `flag`, without a test of the cursor.
fn ends_otherwise(cx: &Context<'_>, block: &Block, flag: ExprId) -> bool {
    block.iter().any(|&id| match &cx.chunk[id].kind {
        StmtKind::Break | StmtKind::Return(_) => true,
        StmtKind::Assign(targets, values) => {
            let is_flag = |&target: &ExprId| {
                cx.chunk
                    .variable(target)
                    .is_some_and(|variable| Some(variable) == cx.chunk.variable(flag))
            };
            targets.iter().any(is_flag) && !tests_cursor(cx, values[0])
        }
        StmtKind::If(arms, otherwise) => {
            arms.iter().any(|(condition, block)| {
                !tests_cursor(cx, *condition) && ends_otherwise(cx, block, flag)
            }) || ends_otherwise(cx, otherwise, flag)
        }
        StmtKind::Do(block) => ends_otherwise(cx, block, flag),
        StmtKind::Loop(inner) => ends_otherwise(cx, &inner.body, flag),
        StmtKind::Local(..) | StmtKind::Call(_) => false,
    })
}
