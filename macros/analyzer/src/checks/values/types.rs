//! `types`: an operation that must raise.

use super::needs::{self, Need};
use crate::analyse::{Depends, Habits, History, Origin, Value, to_number};
use crate::checks::{Context, Found, is_accidental, is_text_or_default};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::{Check, Diagnostic, Fix};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    found.extend(
        needs::all(cx).into_iter().filter_map(|(id, need)| unfit(cx, id, cx.value(id), need)),
    );
    for [id, left, right] in cx.orderings().filter(|it| cx.is_live(it[0])) {
        found.extend(unordered(cx, id, left, right).or_else(|| only_by_default(cx, left, right)));
    }
    for call in cx.commands_but(|_| false) {
        found.extend(
            call.words
                .iter()
                .filter_map(|(value, id)| unfit(cx, *id, value, Need::Argument))
                .map(|finding| call.weigh(finding)),
        );
    }
}

fn may_overload(cx: &Context<'_>, value: &Value<'_>) -> bool {
    cx.facts.has(Habits::METATABLES) && value.kinds.intersects(Kinds::TABLE | Kinds::STRING)
}

fn unfit(cx: &Context<'_>, id: ExprId, value: &Value<'_>, need: Need) -> Option<Diagnostic> {
    let (accepted, action) = match need {
        Need::Order | Need::Key => return None,
        Need::Number | Need::Bound => (Kinds::SCALAR, "do arithmetic on"),
        Need::Concat => (Kinds::SCALAR, "concatenate"),
        Need::Length => (Kinds::STRING | Kinds::TABLE, "take the length of"),
        Need::Index => (Kinds::STRING | Kinds::TABLE, "index"),
        Need::Call => (Kinds::FUNCTION, "call"),
        Need::Argument => (Kinds::SCALAR, "pass a command"),
        Need::Table => (Kinds::TABLE, "use as a table"),
    };
    let is_word = matches!(need, Need::Number | Need::Bound)
        && value.as_text().is_some_and(|text| to_number(text).is_none());
    if (value.kinds.intersects(accepted) && !is_word)
        || value.kinds.is_empty()
        || is_accidental(value)
        || (may_overload(cx, value) && !matches!(need, Need::Argument | Need::Table))
        // The check `global` reports a call of a missing member.
        || matches!((need, value.origin), (Need::Call, Origin::Missing(..)))
    {
        return None;
    }
    let what =
        if is_word { "a string that is no number".to_owned() } else { value.kinds.describe() };
    let help = match need {
        _ if value.kinds == Kinds::NIL => "give it a value first, or check its spelling",
        Need::Argument if value.kinds.contains(Kinds::TABLE) => {
            "spread it with `unpack(t)`, or serialise it with `cjson.encode(t)`"
        }
        Need::Argument | Need::Concat if value.kinds.intersects(Kinds::BOOLEAN) => {
            "convert it: `flag and 1 or 0`"
        }
        Need::Number if is_word => "join strings with `..`",
        Need::Number | Need::Concat if value.kinds.contains(Kinds::TABLE) => {
            "use one of its items, such as `t[1]`, or its length `#t`"
        }
        _ => "check that this is the value that you meant",
    };
    Some(
        Diagnostic::new(Check::Types, format!("a script cannot {action} {what}"))
            .at(cx.span(id), format!("this is {what}"))
            .help(help),
    )
}

fn unordered(
    cx: &Context<'_>,
    id: ExprId,
    left_id: ExprId,
    right_id: ExprId,
) -> Option<Diagnostic> {
    let (left, right) = (cx.value(left_id), cx.value(right_id));
    // Comparing a string with a number gets a warning even in a branch that this call may not take.
    let is_mixed = (left.kinds | right.kinds).contains(Kinds::SCALAR);
    let is_excused = [left, right]
        .iter()
        .any(|side| side.kinds.is_empty() || (is_accidental(side) && !is_mixed));
    let is_sure = !(left.depends | right.depends).contains(Depends::UNSURE);
    if (left.kinds & right.kinds).intersects(Kinds::SCALAR)
        || is_excused
        || (may_overload(cx, left) && left.kinds.intersects(right.kinds))
    {
        return None;
    }
    let text =
        [left_id, right_id].into_iter().find(|&side| cx.value(side).kinds.contains(Kinds::STRING));
    let help = match text.map(|side| cx.quote(side)) {
        Some(quoted) if quoted.starts_with('`') => {
            format!("write `tonumber({})`", quoted.trim_matches('`'))
        }
        Some(_) => "convert the string with `tonumber`".to_owned(),
        None => "only two numbers or two strings can be ordered".to_owned(),
    };
    let [left, right] = [left, right].map(|side| side.kinds.describe());
    let finding =
        Diagnostic::new(Check::Types, format!("a script cannot compare {left} with {right}"));
    let fix = text.map(|side| Fix::new(cx.span(side), cx.wrapped("tonumber", side)));
    let finding = finding.with_fix(fix.filter(|_| is_mixed));
    Some(finding.at(cx.span(id), "this raises").help(help).unproven_if(!is_sure))
}

/// `(redis.call('GET', key) or 0) > 5` works until the key exists. That is no proof, so it only warns.
fn only_by_default(cx: &Context<'_>, left: ExprId, right: ExprId) -> Option<Diagnostic> {
    let is_mixed = |&(text, number): &(ExprId, ExprId)| {
        let text = cx.value(text);
        let may_be_text = text.was(History::TEXT) && text.kinds.contains(Kinds::SCALAR);
        (is_text_or_default(text) || may_be_text) && cx.value(number).kinds == Kinds::NUMBER
    };
    let (text, _) = [(left, right), (right, left)].into_iter().find(is_mixed)?;
    let is_default = is_text_or_default(cx.value(text));
    Some(
        Diagnostic::new(Check::Types, "a string is compared with a number, on some path")
            .at(cx.span(text), "this is a string whenever it comes from an argument or a reply")
            .help("write `tonumber(value) or default`")
            .fix(cx.span(text), cx.wrapped("tonumber", cx.chunk.bare(text)))
            .unproven()
            .probable_if(!is_default),
    )
}
