//! `loop`: a loop that removes items from the list that it walks, and so skips some.

use crate::analyse::Origin;
use crate::checks::{Context, Found};
use crate::parse::ast::{Block, ExprKind, Loop, LoopKind, StmtKind, VarId};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    if cx.library_calls.iter().any(|call| call.path == "table.remove") {
        for (_, statement) in cx.statements() {
            if let StmtKind::Loop(repeated) = statement
                && let Some(counter) = rising_counter(cx, repeated)
            {
                removals(cx, &repeated.body, counter, found);
            }
        }
    }
}

fn rising_counter(cx: &Context<'_>, repeated: &Loop) -> Option<VarId> {
    match &repeated.kind {
        LoopKind::Numeric(counter, bounds) => {
            bounds.get(2).is_none_or(|&step| cx.value(step).number.low > 0.0).then_some(*counter)
        }
        LoopKind::Generic(variables, _) => variables.first().copied(),
        LoopKind::While(_) | LoopKind::RepeatUntil(_) => None,
    }
}

/// Reports each `table.remove(t, counter)` after which the loop over `t` goes on.
fn removals(cx: &Context<'_>, block: &Block, counter: VarId, found: &mut Found) {
    if block
        .last()
        .is_some_and(|&last| matches!(cx.chunk[last].kind, StmtKind::Break | StmtKind::Return(_)))
    {
        return;
    }
    for &statement in block {
        let calls = match &cx.chunk[statement].kind {
            StmtKind::Call(call) => std::slice::from_ref(call),
            StmtKind::Local(_, values) | StmtKind::Assign(_, values) => values,
            StmtKind::If(arms, otherwise) => {
                let blocks = arms.iter().map(|(_, block)| block).chain([otherwise]);
                blocks.for_each(|block| removals(cx, block, counter, found));
                continue;
            }
            StmtKind::Do(block) => {
                removals(cx, block, counter, found);
                continue;
            }
            _ => continue,
        };
        for &id in calls {
            if let ExprKind::Call(call) = cx.chunk.kind(id)
                && let [list, index] = call.args[..]
                && cx.value(call.callee).is_builtin("table.remove")
                && cx.chunk.variable(index) == Some(counter)
                && cx.value(index).origin == Origin::CounterOf(cx.value(list).id)
            {
                found.push(
                    Diagnostic::new(Check::Loop, "a rising loop skips the item after one that it removes")
                        .at(cx.span(id), "the next item moves into this place")
                        .help("count down, `for i = #t, 1, -1`, or copy the items to keep into a new table"),
                );
            }
        }
    }
}
