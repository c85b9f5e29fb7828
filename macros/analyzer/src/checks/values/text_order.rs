//! `text_order`: a number is ordered as text, where `'10' < '9'`.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::needs::taken_for_numbers;
use crate::analyse::{History, Id, Meaning, Origin, Value};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::server::replies::ReplyContents;
use crate::server::time::TimeKind;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let computed_with =
        LazyCell::new(|| taken_for_numbers(cx).iter().map(|it| it.0.id).collect::<BTreeSet<_>>());
    for [id, left, right] in cx.orderings() {
        let sides = [cx.value(left), cx.value(right)];
        if sides.iter().any(|side| side.kinds & Kinds::SCALAR != Kinds::STRING) {
            continue;
        }
        let declared = sides
            .iter()
            .filter_map(|side| cx.declaration(side))
            .find(|(_, shape)| shape.is_number());
        // Points in time have as many digits as each other, and `text > '0'` works for any natural number.
        let is_harmless = sides.iter().any(|it| it.time.is_instant() || it.as_text() == Some(b"0"));
        let is_used_as_number = |&side: &_| {
            let value = cx.value(side);
            !is_harmless
                && (is_probably_number(value)
                    || (value.id != Id::NONE && computed_with.contains(&value.id)))
        };
        let name = match (declared, [left, right].into_iter().find(is_used_as_number)) {
            (Some((entry, _)), _) => format!("`{}`", entry.name),
            (None, Some(side)) => cx.quote(side),
            (None, None) => continue,
        };
        let between = &cx.input.source.text[cx.span(left).end..cx.span(right).start];
        let converted =
            [&cx.wrapped("tonumber", left), between, &cx.wrapped("tonumber", right)].concat();
        let title = format!("{name} is a number, but it is compared as text");
        found.push(
            Diagnostic::new(Check::TextOrder, title)
                .at(cx.span(id), "as text, '10' is less than '9'")
                .at(declared.and_then(|(entry, _)| entry.span), "declared as a number")
                .help("convert both sides with `tonumber`")
                .fix(cx.span(id), converted)
                .probable_if(declared.is_none()),
        );
    }
}

/// By the command that gave it, by its name, or by a default of `'0'`.
fn is_probably_number(value: &Value<'_>) -> bool {
    matches!(value.origin, Origin::Reply(_, shape) if matches!(shape.contents, ReplyContents::Numeral | ReplyContents::Fraction))
        || matches!(value.meaning, Meaning::Score | Meaning::Count)
        || value.time.kind() == Some(TimeKind::Duration)
        || value.was(History::NUMERAL)
}
