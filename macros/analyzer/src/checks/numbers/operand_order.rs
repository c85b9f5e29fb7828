//! `operand`: two words in each other's places.

use super::operand::is_refused;
use crate::analyse::{CommandCall, Meaning, Risks, Value};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::server::operands::{Operand, Takes};
use crate::server::time::TimeKind;
use crate::{Check, Diagnostic};

/// A range whose ends are the wrong way round.
pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for call in cx.commands() {
        let [(first, Operand { takes: takes @ (Takes::Bound | Takes::Lex), .. }), (second, _), ..] =
            call.operands[..]
        else {
            continue;
        };
        let (Some(first), Some(second)) = (call.word(first), call.word(second)) else { continue };
        let descends = call.name().contains("REV") || call.has_option("REV");
        let (low, high) = if descends { (second.0, first.0) } else { (first.0, second.0) };
        let is_empty = match (takes, low.number, high.number) {
            (Takes::Lex, ..) => (low.as_text() == Some(b"+")) || (high.as_text() == Some(b"-")),
            (_, low, high) if low.constant().is_some() && low.constant() == high.constant() => {
                false
            }
            (_, low, high) => {
                low.low > high.high || low.low == f64::INFINITY || high.high == f64::NEG_INFINITY
            }
        };
        if is_empty && call.has_only_known_options() {
            let end = if descends { "highest" } else { "lowest" };
            let title = format!("`{}` takes the {end} end of its range first", call.name());
            found.push(
                exchange(cx, title, [first.1, second.1], "nothing is in this range").probable(),
            );
        }
    }
}

/// Finds a number and its neighbour in each other's places, as in `ZADD key member score`.
pub(super) fn exchanged(cx: &Context<'_>, call: &CommandCall<'_>) -> Option<Diagnostic> {
    let (number, operand, other) =
        call.operands.iter().zip(call.operands.iter().skip(1)).find_map(|(&one, &next)| {
            let ((at, operand), (beside, other)) =
                if one.1.takes.is_number() { (one, next) } else { (next, one) };
            if !operand.takes.is_number()
                || !matches!(other.takes, Takes::Member | Takes::Text)
                || next.0 != one.0 + 1
            {
                return None;
            }
            let (number, other) = (call.word(at)?, call.word(beside)?);
            belong_the_other_way(operand, &number.0, &other.0).then_some((number, operand, other))
        })?;
    let title = format!(
        "`{}` takes {} where {} stands",
        call.name(),
        operand.takes.describe(),
        cx.quote(number.1)
    );
    let finding = exchange(cx, title, [number.1, other.1], "these two are in each other's places");
    // If the server refuses the constant, `operand.rs` reports an error in place of this warning.
    (!is_refused(&number.0, operand)).then(|| finding.probable())
}

fn belong_the_other_way(operand: Operand, given: &Value<'_>, beside: &Value<'_>) -> bool {
    let is_number = |value: &Value<'_>| {
        value.kinds == Kinds::NUMBER
            || value.time.is_known()
            || value.number.high.is_finite()
            || value.has(Risks::FRACTION)
    };
    match (operand.takes, given.meaning, beside.meaning) {
        (_, Meaning::Member, Meaning::Score) => true,
        (_, Meaning::Text, _) => is_number(beside) && !given.time.is_known(),
        (Takes::Score, Meaning::Identifier, _) => beside.time.is_instant(),
        (Takes::Time(..), ..) => {
            beside.time.kind() == Some(TimeKind::Duration)
                && !given.time.is_known()
                && given.number.constant().is_none()
        }
        _ => false,
    }
}

fn exchange(cx: &Context<'_>, title: String, [one, other]: [ExprId; 2], label: &str) -> Diagnostic {
    let (first, second) = (one.min(other), one.max(other));
    let finding = Diagnostic::new(Check::Operand, title);
    let between = cx.input.source.text.get(cx.span(first).end..cx.span(second).start);
    match between.filter(|between| between.trim() == ",") {
        Some(between) => {
            let both = cx.span(first).to(cx.span(second));
            let exchanged = [cx.text(second), between, cx.text(first)].concat();
            // The fix must not reorder two commands, nor move a call to the end, where it could give more values.
            let sends =
                |id| cx.facts.commands.iter().any(|it| cx.span(id).contains(cx.span(it.expr)));
            let is_called = |id| {
                cx.operations
                    .iter()
                    .any(|&(it, _)| cx.span(id).contains(cx.span(it)) && cx.may_spread(it))
            };
            let is_safe =
                !(is_called(first) || is_called(second) || (sends(first) && sends(second)));
            finding
                .at(both, label)
                .help("exchange them")
                .with_fix(is_safe.then(|| crate::Fix::new(both, exchanged)))
        }
        None if one == other => finding
            .at(cx.span(one), "this gives each member before its score")
            .help("pass the items one by one: `reply[2], reply[1]`"),
        None => finding.at(cx.span(one), label).at(cx.span(other), "").help("exchange them"),
    }
}
