//! `missing_value`: a value that may be absent is used without a guard.

use std::collections::HashSet;
use std::fmt::Display;

use super::needs::{self, Need};
use crate::analyse::{Absence, Handled, History, Value, Why};
use crate::checks::context::STORED_LIMIT;
use crate::checks::{Context, Found};
use crate::contract::Form;
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId};
use crate::{Check, Diagnostic};

/// A place that raises when it gets nil or `false`, and gets a value that may be missing.
struct Use {
    id: ExprId,
    absence: Absence,
    action: String,
    /// What could stand in.
    default: Option<&'static str>,
}

fn add(
    uses: &mut Vec<Use>,
    (value, id): (&Value<'_>, ExprId),
    action: &dyn Display,
    default: Option<&'static str>,
) {
    // A value that is always nil or `false` is left to `types`. A `None` arrives as `''`, which fails only where a
    // number or JSON is needed: that is, where the default is `0` or `'{}'`.
    let is_harmful = |it: &Absence| match it.kinds {
        Kinds::STRING => matches!(default, Some("0" | "'{}'")),
        _ => it.why == Why::NoArgument || !value.kinds.only(Kinds::FALSY),
    };
    if let Some(absence) = value.absence.filter(is_harmful) {
        uses.push(Use { id, absence, action: action.to_string(), default });
    }
}

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let (mut uses, mut reported) = (Vec::new(), HashSet::new());
    operators(cx, &mut uses);
    functions(cx, &mut uses);
    commands(cx, &mut uses);
    uses.retain(|it| it.absence.why != Why::Null || is_null_likely(cx, it));
    uses.sort_by_key(|it| it.id);
    // Only a value's first use raises.
    found.extend(uses.iter().filter(|it| reported.insert(it.absence.at)).map(|it| finding(cx, it)));
}

/// Whether a JSON field that the script tests for nil is likely to be null in some document.
///
/// It is where Rust types are declared, since `serde` writes `None` as null. Other programs often leave a field out or
/// write a zero, so without types only a field that is compared with nil, and with no constant, counts.
fn is_null_likely(cx: &Context<'_>, &Use { id, absence, .. }: &Use) -> bool {
    let entries = cx.input.contract.tables.argv.entries.iter().filter(|it| it.form != Form::List);
    let mut types = entries.filter_map(|it| it.ty.as_ref());
    if cx.binaries(|it| it == Binary::Or).any(|[_, left, _]| left == absence.at) {
        return types.any(|ty| ty.text.contains("Json<"));
    }
    let is_field =
        |side| cx.value(side).id == cx.value(absence.at).id && !cx.value(side).is_length();
    let comparisons = cx.equalities().chain(cx.orderings()).filter(|it| is_field(it[1]));
    let others: Vec<_> = comparisons.map(|it| cx.value(it[2]).kinds).collect();
    types.next().is_some()
        || (others.contains(&Kinds::NIL)
            && !others.iter().any(|it| it.only(Kinds::SCALAR | Kinds::BOOLEAN))
            && !cx.value(id).was(History::CONVERTED))
}

fn finding(cx: &Context<'_>, &Use { id, absence, ref action, default }: &Use) -> Diagnostic {
    let (when, source) = match absence.why {
        Why::NoKey => ("the key or field does not exist", "this is `false` then"),
        Why::NoItem => ("the reply is empty", "this is nil then"),
        Why::NoEntry(_) => ("the caller leaves it out", "this is nil then"),
        Why::PassedNone => ("the caller passes `None`", "`None` arrives as `''`"),
        Why::NoArgument => ("a call leaves it out", "this call does"),
        Why::Placeholder | Why::Unassigned => {
            ("it is missing", "one path past this leaves it without a value")
        }
        Why::NoResult => {
            ("the function returns no value", "one path through this call returns none")
        }
        Why::NotFilled => ("the loop adds nothing to the list", "this is nil then"),
        Why::LetThrough => ("it is missing", "this lets a missing value through"),
        Why::Null => (
            "the document has `null` there",
            "`cjson.null` passes this test: it is true, and not nil",
        ),
    };
    let finding =
        Diagnostic::new(Check::MissingValue, format!("{action} a value that may be missing"))
            .at(cx.span(id), format!("this raises when {when}"))
            .at(cx.cause(absence.at, id), source);
    match default {
        _ if absence.kinds == Kinds::STRING => finding.help("compare it with `''` first"),
        _ if absence.why == Why::Null => {
            finding.help("also compare it with `cjson.null`, or test its `type`")
        }
        Some(default) if !cx.facts.spreads(id) => finding
            .help(format!("give it a default, `(value or {default})`, or test it first"))
            .fix(cx.span(id), format!("({} or {default})", cx.text(id))),
        _ => finding.help("test it first"),
    }
}

fn operators(cx: &Context<'_>, uses: &mut Vec<Use>) {
    for (id, need) in needs::all(cx) {
        let (action, default) = match need {
            Need::Number => ("arithmetic on", Some("0")),
            Need::Bound => ("a loop up to", Some("0")),
            Need::Order => ("a comparison of", Some("0")),
            Need::Concat => ("concatenation of", Some("''")),
            Need::Length => ("the length of", None),
            Need::Index => ("indexing of", None),
            Need::Key if cx.value(id).absence.is_some_and(|it| it.kinds == Kinds::NIL) => {
                ("a store under", None)
            }
            _ => continue,
        };
        add(uses, (cx.value(id), id), &action, default);
    }
}

fn functions(cx: &Context<'_>, uses: &mut Vec<Use>) {
    for call in &cx.library_calls {
        let (count, default) = match call.path.split_once('.').unwrap_or(("", call.path)) {
            ("math" | "bit", _) => (usize::MAX, Some("0")),
            ("string", "format") | ("struct", _) => (usize::MAX, None),
            ("string", _) => (2, Some("''")),
            ("cjson", "decode") => (1, Some("'{}'")),
            ("cmsgpack", "unpack")
            | ("table", _)
            | ("", "ipairs" | "pairs" | "unpack" | "next") => (1, None),
            _ => continue,
        };
        for &id in call.args.iter().take(count).filter(|&&id| cx.value(id).absence.is_some()) {
            add(uses, (cx.value(id), id), &format_args!("`{}` gets", call.path), default);
        }
    }
    for (_, list) in cx.calls_of("table.concat") {
        let (value, action) = (cx.value(list), "`table.concat` gets");
        let Some(contents) = cx.contents(value) else { continue };
        for (item, id) in contents.items.iter().take(STORED_LIMIT) {
            add(uses, (item, *id), &action, Some("''"));
        }
        if contents.was(Handled::SPARSE) && !contents.was(Handled::EDITED | Handled::PEEKED) {
            let sparse = value.or_missing(Why::NoKey, Kinds::FALSE, value.made_at.unwrap_or(list));
            add(uses, (&sparse, list), &action, None);
        }
    }
}

fn commands(cx: &Context<'_>, uses: &mut Vec<Use>) {
    for call in cx.commands() {
        // `unpack` passes on a `false`. A nil only ends the list, which is `unpack`'s finding.
        let items = call.unpacked.iter().flat_map(|it| &it.items);
        let unpacked = items.zip(call.rest.iter().map(|it| it.1).cycle());
        let words = call.words.iter().map(|(word, id)| (word, *id)).chain(unpacked).enumerate();
        // A helper that runs off its end gives no word at all. That is fine for an option.
        let no_word = call.rest.iter().filter(|it| it.0.lacks(Why::NoResult) && call.lacks_words());
        no_word.for_each(|(word, id)| add(uses, (word, *id), &"a command gets", None));
        for (position, word) in words {
            let is_sent = |it: Absence| position < call.words.len() || it.kinds == Kinds::FALSE;
            if word.0.absence.is_some_and(is_sent) {
                let is_number =
                    call.operands.iter().any(|&(at, it)| at == position && it.takes.is_number());
                let name =
                    call.command().map_or("a command".to_owned(), |_| format!("`{}`", call.name()));
                add(uses, word, &format_args!("{name} gets"), is_number.then_some("0"));
            }
        }
    }
}
