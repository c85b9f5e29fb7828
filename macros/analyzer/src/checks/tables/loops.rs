//! `loop`: a loop that reads the wrong items, skips some, or may never end.

use crate::analyse::CommandCall;
use crate::analyse::likely::{Role, StrayIndex};
use crate::checks::{Context, Found};
use crate::parse::ast::{Assigned, Block, ExprKind, Loop, LoopKind, StmtKind, VarId};
use crate::server::commands::Flags;
use crate::server::operands::Takes;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for &StrayIndex { read, counter } in &cx.facts.stray_indices {
        let ExprKind::Index(table, key) = cx.chunk[read].kind else { continue };
        let own = &cx.chunk[counter];
        let finding = Diagnostic::new(
            Check::Loop,
            format!("{} is read at the counter of another loop", cx.quote(table)),
        )
        .at(cx.span(key), "this counts the items of another table")
        .at(own.span, "this counts its own")
        .help(format!("did you mean `{}`?", own.name));
        found.push(if cx.chunk.variable(key).is_some() {
            finding.fix(cx.span(key), own.name)
        } else {
            finding
        });
    }
    found.extend(cx.facts.commands.iter().filter_map(|call| stuck_cursor(cx, call)));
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
            bounds.get(2).is_none_or(|&step| cx.estimate(step).number.low > 0.0).then_some(*counter)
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
                && cx.estimate(index).role == Role::Counter(cx.estimate(list).table)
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

fn stuck_cursor(cx: &Context<'_>, call: &CommandCall<'_>) -> Option<Diagnostic> {
    let &(position, _) =
        call.operands.iter().find(|(_, operand)| operand.takes == Takes::Cursor)?;
    let (statement, &(value, cursor)) = (call.in_loop?, call.words.get(position)?);
    let StmtKind::Loop(repeated) = &cx.chunk[statement].kind else { return None };
    if !matches!(repeated.kind, LoopKind::While(_) | LoopKind::RepeatUntil(_)) {
        return None;
    }
    let is_stuck = match cx.chunk.variable(cursor) {
        Some(variable) if cx.chunk[variable].assigned == Assigned::ByClosure => false,
        Some(variable) => {
            cx.chunk[variable].span.start < cx.chunk[statement].span.start
                && !moves(cx, &repeated.body, variable)
        }
        // A loop that deletes what it finds may start anew each time.
        None => {
            value.estimate.number.constant().is_some()
                && !cx
                    .facts
                    .commands
                    .iter()
                    .filter_map(CommandCall::command)
                    .any(|it| it.flags.contains(Flags::WRITE))
        }
    };
    is_stuck.then(|| {
        Diagnostic::new(Check::Loop, format!("the cursor of `{}` may not move", call.name()))
            .at(
                cx.span(cursor),
                "a pass can end without setting this, so the loop ends early or never",
            )
            .help("set it in every pass, even for a page without items: `cursor = reply[1]`")
    })
}

/// Whether every path through the block assigns to the cursor, or leaves the loop.
fn moves(cx: &Context<'_>, block: &Block, cursor: VarId) -> bool {
    assigns(cx, block, cursor) || block.iter().any(|&statement| match &cx.chunk[statement].kind {
        StmtKind::Break | StmtKind::Return(_) => true,
        StmtKind::Do(block) => moves(cx, block, cursor),
        StmtKind::If(arms, otherwise) => {
            // `if reply[1] == '0' then done = true else cursor = reply[1] end`
            let ends = |condition| matches!(*cx.chunk.kind(condition), ExprKind::Binary(_, left, _) if cx.estimate(left).role == Role::Cursor);
            let mut blocks = arms.iter().map(|(_, block)| block).chain([otherwise]);
            if ends(arms[0].0) { blocks.any(|it| assigns(cx, it, cursor)) } else { blocks.all(|it| moves(cx, it, cursor)) }
        }
        _ => false,
    })
}

fn assigns(cx: &Context<'_>, block: &Block, cursor: VarId) -> bool {
    block.iter().any(|&statement| matches!(&cx.chunk[statement].kind, StmtKind::Assign(targets, _) if targets.iter().any(|&it| cx.chunk.variable(it) == Some(cursor))))
}
