//! `unit`: a time in the wrong unit, or an instant where a duration belongs.

use std::collections::BTreeMap;

use crate::analyse::{CommandCall, Value};
use crate::checks::{Context, Found};
use crate::contract::{Content, DeclaredReply};
use crate::parse::ast::{Arithmetic, Binary, ExprId};
use crate::server::operands::Takes;
use crate::server::time::{TimeKind, TimeMeasure, Unit};
use crate::{Check, Diagnostic};

/// Words that differ only in the time that they take: seconds, milliseconds, then a Unix time in each.
const SIBLINGS: [&[&str]; 4] = [
    &["EXPIRE", "PEXPIRE", "EXPIREAT", "PEXPIREAT"],
    &["HEXPIRE", "HPEXPIRE", "HEXPIREAT", "HPEXPIREAT"],
    &["EX", "PX", "EXAT", "PXAT"],
    &["SETEX", "PSETEX"],
];

const NOTE: &str = "a unit comes from a type, a name or a description, from `TIME`, `TTL` or `PTTL`, and from factors of 1000";

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let mut scores = BTreeMap::new();
    for call in cx.commands() {
        for (position, operand, value, id) in call.described().filter(|it| it.1.takes.is_number()) {
            match (operand.takes, value.time.unit(), call.keys.first()) {
                (Takes::Time(..), ..) => {
                    found.extend(misfit(cx, call, position, operand.takes, &value, id));
                }
                // The scores of one sorted set have one unit.
                (Takes::Score | Takes::Bound, Some(unit), Some(key)) => {
                    let &mut (first_unit, first) = scores.entry(key.id).or_insert((unit, id));
                    found.extend((unit != first_unit).then(|| {
                        mixed(cx, "the scores of one key are", [(id, unit), (first, first_unit)])
                    }));
                }
                _ => {}
            }
        }
    }
    let mut compare = |action, left: ExprId, right: ExprId| {
        if let (Some(one), Some(other)) = (cx.value(left).time.unit(), cx.value(right).time.unit())
            && one != other
        {
            found.push(mixed(cx, action, [(right, other), (left, one)]));
        }
    };
    let is_sum = |it| matches!(it, Binary::Arithmetic(Arithmetic::Add | Arithmetic::Subtract));
    cx.binaries(is_sum).for_each(|[_, a, b]| compare("the two sides of a sum are", a, b));
    cx.orderings().for_each(|[_, a, b]| compare("the two sides of a comparison are", a, b));
    for call in &cx.library_calls {
        if let ("math.min" | "math.max", &[left, right]) = (call.path, &call.args[..]) {
            compare("the two sides of a comparison are", left, right);
        }
    }
    found.extend(returned(cx));
}

/// What `given` is, if that is not what is `wanted`.
fn difference(given: &Value<'_>, wanted: TimeMeasure) -> Option<String> {
    match (given.time.unit(), given.time.kind()) {
        (Some(unit), _) if given.time.unit() != wanted.unit() => Some(format!("is in {unit}")),
        (None, _) if given.time.is_thousandfold && wanted.unit() == Some(Unit::Seconds) => {
            Some("has been multiplied by 1000".to_owned())
        }
        (_, Some(TimeKind::Instant)) if !wanted.is_instant() => {
            Some("is a point in time".to_owned())
        }
        (_, Some(TimeKind::Duration)) if wanted.is_instant() => Some("is a duration".to_owned()),
        _ => None,
    }
}

fn misfit(
    cx: &Context<'_>,
    call: &CommandCall<'_>,
    position: usize,
    takes: Takes,
    value: &Value<'_>,
    id: ExprId,
) -> Option<Diagnostic> {
    let (wanted, mut given) = (takes.time(), value.time);
    let problem = difference(value, wanted).filter(|_| !call.has_option("ABSTTL"))?;
    if given.is_thousandfold {
        given = given.or(TimeMeasure::new(Unit::Millis, None));
    }
    let given = given.or(wanted);
    let is_late = (given.is_instant(), wanted.unit()) > (wanted.is_instant(), given.unit());
    let label = if is_late {
        "the server takes this for a much longer time"
    } else {
        "the server takes this for a much shorter time"
    };
    let finding = Diagnostic::new(
        Check::Unit,
        format!("`{}` takes {}, but {} {problem}", call.name(), takes.describe(), cx.quote(id)),
    )
    .at(cx.span(id), label)
    .at(cx.declaration(value).and_then(|(entry, _)| entry.span), "declared here")
    .note(NOTE);

    let is_option = call.options.iter().any(|&(at, _)| at + 1 == position);
    let (word, word_id) = call.words[if is_option { position - 1 } else { 0 }];
    let is_word =
        |name: &&str| word.as_text().is_some_and(|text| text.eq_ignore_ascii_case(name.as_bytes()));
    let column = [Unit::Seconds, Unit::Millis].iter().position(|&unit| given.unit() == Some(unit));
    let sibling = SIBLINGS.iter().find(|names| names.iter().any(is_word)).zip(column);
    Some(
        match sibling
            .and_then(|(names, column)| names.get(column + 2 * usize::from(given.is_instant())))
        {
            Some(name) if cx.chunk.string(word_id).is_some() => {
                finding.help(format!("use `{name}`")).fix(cx.span(word_id), format!("'{name}'"))
            }
            Some(name) => finding.help(format!("use `{name}`")),
            None => finding.help(format!("convert it to {}", takes.describe())),
        },
    )
}

fn mixed(
    cx: &Context<'_>,
    subject: &str,
    [(one, its_unit), (other, other_unit)]: [(ExprId, Unit); 2],
) -> Diagnostic {
    Diagnostic::new(Check::Unit, format!("{subject} in {other_unit} and in {its_unit}"))
        .at(cx.span(one), format!("this is in {its_unit}"))
        .at(cx.span(other), format!("this is in {other_unit}"))
        .note(NOTE)
        .help("convert one of the two")
}

/// A reply that is declared as `Seconds` or `Millis`.
fn returned(cx: &Context<'_>) -> Vec<Diagnostic> {
    let Some(DeclaredReply::Type(ty, line)) = &cx.input.contract.reply else { return Vec::new() };
    let [sent] = ty.sent[..] else { return Vec::new() };
    let Content::Time(wanted) = sent.content else { return Vec::new() };
    let finding = |value| {
        let problem = difference(cx.value(value), wanted)?;
        let title =
            format!("the reply is declared as `{}`, but {} {problem}", ty.text, cx.quote(value));
        let finding =
            Diagnostic::new(Check::Unit, title).at(cx.span(value), "the caller gets another time");
        Some(
            finding
                .at(*line, "declared here")
                .note(NOTE)
                .help("convert it, or declare the other type"),
        )
    };
    cx.returns().filter_map(|(_, value)| finding(value?)).collect()
}
