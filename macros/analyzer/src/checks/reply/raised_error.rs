//! `raised_error`: a raised error that some servers cannot send as one reply.

use crate::analyse::{Handled, History};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind};
use crate::{Check, Diagnostic, Fix};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in cx.library_calls.iter().filter(|call| matches!(call.path, "error" | "assert")) {
        let Some(&raised) = call.args.get(usize::from(call.path == "assert")) else {
            // In `assert(f())`, the message is the second result of `f`.
            let is_foreign = cx.facts.foreign_raises.contains(&call.expr);
            found.extend(call.args.first().filter(|_| is_foreign).map(|&it| line_break(cx, it)));
            continue;
        };
        let text = super::own_errors::text_of(cx, raised);
        // In `local failure = {err = text}; error(failure)`, the text is spelled elsewhere.
        let stored = cx.contents(cx.value(text)).and_then(|it| it.fields.get(&b"err"[..]));
        let text = stored.map_or(text, |&(_, from)| from);
        if is_foreign(cx, text) {
            let mut parts = Vec::new();
            foreign_parts(cx, text, &mut parts);
            found.push(line_break(cx, parts[0]).with_fix(on_one_line(cx, text, &parts)));
        } else if call.path == "error" && lacks_text(cx, raised) {
            found.push(
                Diagnostic::new(Check::RaisedError, "a raised table has no text in `err`")
                    .at(cx.span(raised), "Redis 7.0 and 7.2 crash on this")
                    .help("raise a string, or `{err = '…'}`"),
            );
        }
    }
}

fn line_break(cx: &Context<'_>, text: ExprId) -> Diagnostic {
    Diagnostic::new(Check::RaisedError, "a raised error may hold a line break")
        .at(cx.span(text), "this text comes from the caller or from stored data")
        .note("Redis sends each line as a reply, so later calls get the wrong ones")
        .help(
            "replace line breaks, or `return redis.error_reply(…)`, which Redis keeps on one line",
        )
}

fn is_foreign(cx: &Context<'_>, id: ExprId) -> bool {
    cx.value(id).was(History::FOREIGN)
        && cx.value(id).kinds.intersects(Kinds::STRING | Kinds::TABLE)
}

/// The operands of a chain of `..` that bring the line breaks, or else all of `text`.
fn foreign_parts(cx: &Context<'_>, text: ExprId, parts: &mut Vec<ExprId>) {
    match *cx.chunk.kind(text) {
        ExprKind::Binary(Binary::Concat, left, right)
            if is_foreign(cx, left) || is_foreign(cx, right) =>
        {
            let sides = [left, right].into_iter().filter(|&side| is_foreign(cx, side));
            sides.for_each(|side| foreign_parts(cx, side, parts));
        }
        _ => parts.push(text),
    }
}

/// The fix that replaces line breaks in `parts` with spaces. `gsub` raises on nil or a table, so a whole text that may
/// be one of those gets no fix.
fn on_one_line(cx: &Context<'_>, text: ExprId, parts: &[ExprId]) -> Option<Fix> {
    let is_whole = parts == [text];
    if is_whole && !cx.value(text).kinds.only(Kinds::SCALAR) {
        return None;
    }
    let whole = cx.span(*parts.first()?).to(cx.span(*parts.last()?));
    let (mut mended, mut next) = (String::new(), whole.start);
    for &part in parts {
        let clean = format!("string.gsub({}, '[\\r\\n]', ' ')", cx.text(part));
        mended += &cx.input.source.text[next..cx.span(part).start];
        // Without parentheses, the count that `gsub` also returns would be the error's level.
        mended += &if is_whole { ["(", &clean, ")"].concat() } else { clean };
        next = cx.span(part).end;
    }
    Some(Fix::new(whole, mended))
}

fn lacks_text(cx: &Context<'_>, raised: ExprId) -> bool {
    let Some(table) = cx.contents(cx.value(raised)) else {
        return matches!(cx.chunk.kind(raised), ExprKind::Call(call) if cx.value(call.callee).is_builtin("redis.status_reply"));
    };
    if let Some(&(_, text)) = table.fields.get(&b"err"[..]) {
        return cx.value(text).kinds.only(!Kinds::SCALAR);
    }
    let has_computed_keys =
        table.was(Handled::KEYED) || (table.was(Handled::INDEXED) && table.items.is_empty());
    cx.value(raised).kinds == Kinds::TABLE && !has_computed_keys
}
