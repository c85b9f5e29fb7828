//! `precision`: a number that loses digits, in a Lua number or on its way into text.

use crate::analyse::{EXACT, History, Inputs, Meaning, Risks, Value, format_letters};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind};
use crate::server::operands::Takes;
use crate::{Check, Diagnostic};

/// From here on, Lua writes a number with an exponent.
pub(super) const PRINTABLE: f64 = 1e14;

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for &(_, kind) in &cx.operations {
        match *kind {
            ExprKind::Binary(Binary::Concat, left, right) => {
                found
                    .extend([left, right].into_iter().filter_map(|side| as_text(cx, side, "`..`")));
                found.extend(unpadded(cx, left, right));
            }
            ExprKind::Binary(
                operator @ (Binary::Equal | Binary::NotEqual | Binary::Order(_)),
                left,
                right,
            ) => {
                let is_close = |side: ExprId, other: ExprId| {
                    let is_order = matches!(operator, Binary::Order(_));
                    is_inexact(cx.value(side))
                        && is_lua_number(cx, side)
                        && is_lua_number(cx, other)
                        && cx.value(other).number.constant().is_none()
                        && (cx.value(side).meaning == Meaning::Identifier
                            || (!is_order && cx.value(other).was(History::CONVERTED)))
                };
                let side = [(left, right), (right, left)]
                    .into_iter()
                    .find(|&(side, other)| is_close(side, other));
                found.extend(side.map(|(side, _)| rounded(cx, side, "above 2^53, different integers compare as equal").help("compare the strings: they are equal only if the integers are, and the longer one is the greater")));
            }
            _ => {}
        }
    }
    for call in &cx.library_calls {
        let Some(&first) = call.args.first() else { continue };
        match call.path {
            "tostring" => found.extend(as_text(cx, first, "`tostring`")),
            "string.sub" => found.extend(microseconds(cx, first)),
            "table.concat" | "cjson.encode" => {
                let items = cx.stored_in(first).into_iter().filter(|(item, _)| is_long(item));
                found.extend(
                    items.filter_map(|(_, id)| as_text(cx, id, &format!("`{}`", call.path))),
                );
            }
            "string.format" => {
                let format = cx.value(first).as_text().unwrap_or_default();
                for (specifier, &id) in format_letters(format).zip(&call.args[1..]) {
                    found.extend((specifier == b's').then(|| as_text(cx, id, "`%s`")).flatten());
                    let follows_seconds = call.args.len() == 3
                        && matches!(format, b"%d%d" | b"%s%s" | b"%d.%d" | b"%s.%s");
                    found.extend(follows_seconds.then(|| microseconds(cx, id)).flatten());
                }
            }
            _ => {}
        }
    }
    let returned =
        cx.returns().filter_map(|(_, value)| value).flat_map(|value| cx.stored_in(value));
    for (_, id) in returned.filter(|&(value, id)| needs_every_digit(value) && is_lua_number(cx, id))
    {
        found.push(unconverted(
            cx,
            id,
            rounded(cx, id, "above 2^53, the caller gets another number"),
        ));
    }
    for call in cx.commands() {
        for &(position, operand) in &call.operands {
            if let Some((value, id)) = call.words.get(position)
                && matches!(
                    operand.takes,
                    Takes::Amount | Takes::Member | Takes::Text | Takes::Score | Takes::Cursor)
                // The check `scan` reports a cursor of `SCAN` that became a number.
                && !call.is("SCAN")
                && is_inexact(value)
            {
                if value.kinds & Kinds::SCALAR == Kinds::NUMBER && operand.takes != Takes::Score {
                    found.push(unconverted(
                        cx,
                        *id,
                        rounded(cx, *id, "above 2^53, the command gets another number"),
                    ));
                } else if operand.takes == Takes::Score && needs_every_digit(value) {
                    found.push(
                        rounded(
                            cx,
                            *id,
                            "a score is such a number too, so neighbours get the same one",
                        )
                        .help("use a coarser score, or order padded members by name"),
                    );
                }
            }
        }
    }
}

pub(super) fn is_lua_number(cx: &Context<'_>, id: ExprId) -> bool {
    cx.value(id).kinds & Kinds::SCALAR == Kinds::NUMBER
}

fn is_inexact(value: &Value<'_>) -> bool {
    value.has(Risks::WIDE) || (value.number.low > EXACT && value.number.constant().is_none())
}

fn needs_every_digit(value: &Value<'_>) -> bool {
    is_inexact(value) && (value.meaning == Meaning::Identifier || value.number.low > EXACT)
}

pub(super) fn is_long(value: &Value<'_>) -> bool {
    // Seconds since 1970 have ten digits, and their microseconds six more.
    let is_precise_time = value.time.is_instant()
        && value.has(Risks::FRACTION)
        && value.inputs.meets(Inputs::CLOCK)
        && value.number.low >= 1e9;
    value.has(Risks::WIDE)
        || is_precise_time
        || (PRINTABLE..f64::INFINITY).contains(&value.number.low)
}

fn rounded(cx: &Context<'_>, id: ExprId, label: &str) -> Diagnostic {
    let title = format!("{} may have more digits than a Lua number holds", cx.quote(id));
    Diagnostic::new(Check::Precision, title).at(cx.span(id), label)
}

/// The fix for a number that was text to begin with.
fn unconverted(cx: &Context<'_>, id: ExprId, finding: Diagnostic) -> Diagnostic {
    let finding =
        finding.help("keep it as the string that it arrives as, or declare a type of 32 bits");
    match cx.chunk.kind(id) {
        ExprKind::Call(call)
            if cx.value(call.callee).is_builtin("tonumber") && call.args.len() == 1 =>
        {
            let text = call.args[0];
            // `'a' .. tonumber(b or 0)` must not become `'a' .. b or 0`.
            if matches!(cx.chunk[text].kind, ExprKind::Binary(..)) || cx.may_spread(text) {
                finding.fix(cx.span(id), format!("({})", cx.text(text)))
            } else {
                finding.fix(cx.span(id), cx.text(text))
            }
        }
        _ => finding,
    }
}

fn as_text(cx: &Context<'_>, id: ExprId, by: &str) -> Option<Diagnostic> {
    let value = cx.value(id);
    if !is_long(value) || !is_lua_number(cx, id) {
        return None;
    }
    let finding =
        Diagnostic::new(Check::Precision, format!("{by} keeps only 14 digits of a number"))
            .at(cx.span(id), "a longer one is rounded, to text such as `1.7672256001235e+15`");
    Some(if is_inexact(value) {
        unconverted(cx, id, finding)
    } else {
        let format = if value.has(Risks::FRACTION) { "%.17g" } else { "%.0f" };
        finding
            .help(format!("write all of them with `string.format('{format}', number)`"))
            .fix(cx.span(id), format!("string.format('{format}', {})", cx.text(id)))
    })
}

/// `time[1] .. time[2]` and `time[1] .. '.' .. time[2]`, which Lua groups from the right.
fn unpadded(cx: &Context<'_>, seconds: ExprId, mut rest: ExprId) -> Option<Diagnostic> {
    if !cx.value(seconds).time.is_instant() {
        return None;
    }
    if let ExprKind::Binary(Binary::Concat, point, after) = *cx.chunk.kind(rest)
        && matches!(cx.chunk.string(point), Some(b"." | b""))
    {
        rest = after;
    }
    microseconds(cx, rest)
}

fn microseconds(cx: &Context<'_>, id: ExprId) -> Option<Diagnostic> {
    (cx.value(id).meaning == Meaning::Microseconds).then(|| {
        Diagnostic::new(
            Check::Precision,
            "the microseconds of `TIME` are text without leading zeros",
        )
        .at(cx.span(id), "5 microseconds become `.5`, so a later time can be the smaller number")
        .help("pad them: `string.format('%06d', microseconds)`")
        .fix(cx.span(id), format!("string.format('%06d', {})", cx.text(id)))
    })
}
