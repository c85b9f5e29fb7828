//! What Lua's operators and loops need of their operands. `types` and `missing_value` both ask.

use crate::analyse::{CommandCall, Origin, Value};
use crate::checks::Context;
use crate::parse::ast::{Binary, ExprId, ExprKind, Loop, LoopKind, StmtKind, Unary};

/// What an operand is used as.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Number,
    /// The start, limit or step of a `for`.
    Bound,
    /// A side of `<`.
    Order,
    Concat,
    Length,
    /// The `t` of `t[k]`.
    Index,
    /// The `k` of `t[k] = v`.
    Key,
    Call,
    /// A word of a command.
    Argument,
    Table,
}

/// Their first argument must be a table.
const TAKE_A_TABLE: [&str; 8] = [
    "ipairs",
    "pairs",
    "next",
    "unpack",
    "table.concat",
    "table.insert",
    "table.remove",
    "table.sort",
];

/// What goes to `tonumber`, into arithmetic, or to a command that takes a number there.
pub(crate) fn taken_for_numbers<'a>(cx: &Context<'a>) -> Vec<(Value<'a>, ExprId)> {
    let operands = all(cx).into_iter().filter(|it| matches!(it.1, Need::Number | Need::Bound));
    let in_lua = operands.map(|it| it.0).chain(cx.calls_of("tonumber").map(|it| it.1));
    let words = cx.commands().flat_map(CommandCall::described).filter(|it| it.1.takes.is_number());
    in_lua.map(|id| (*cx.value(id), id)).chain(words.map(|it| (it.2, it.3))).collect()
}

/// The operands in live code.
pub(super) fn all(cx: &Context<'_>) -> Vec<(ExprId, Need)> {
    let mut needs = Vec::new();
    for &(id, kind) in &cx.operations {
        let mut both = |left, right, need| needs.extend([(left, need), (right, need)]);
        match *kind {
            _ if !cx.is_live(id) => {}
            ExprKind::Binary(Binary::Arithmetic(_), left, right) => both(left, right, Need::Number),
            ExprKind::Binary(Binary::Concat, left, right) => both(left, right, Need::Concat),
            ExprKind::Binary(Binary::Order(_), left, right) => both(left, right, Need::Order),
            ExprKind::Unary(Unary::Minus, operand) => needs.push((operand, Need::Number)),
            ExprKind::Unary(Unary::Length, operand) => needs.push((operand, Need::Length)),
            ExprKind::Index(table, key) if cx.chunk[id].is_target => {
                needs.extend([(table, Need::Index), (key, Need::Key)]);
            }
            ExprKind::Index(table, _) => needs.push((table, Need::Index)),
            ExprKind::Call(ref call) if call.method.is_some() => {
                needs.push((call.callee, Need::Index));
            }
            ExprKind::Call(ref call) => match cx.value(call.callee).origin {
                Origin::Builtin(it) if TAKE_A_TABLE.contains(&it.path) => {
                    needs.extend(call.args.first().map(|&it| (it, Need::Table)));
                }
                _ => needs.push((call.callee, Need::Call)),
            },
            _ => {}
        }
    }
    for (_, statement) in cx.statements() {
        if let StmtKind::Loop(Loop { kind: LoopKind::Numeric(_, bounds), .. }) = statement {
            needs.extend(bounds.iter().filter(|&&it| cx.is_live(it)).map(|&it| (it, Need::Bound)));
        }
    }
    needs
}
