//! `version`: features that Redis 6.2 has, but that behave differently there.

use super::version::lacking;
use crate::analyse::{Origin, Text};
use crate::checks::{Context, Found};
use crate::parse::ast::{Binary, ExprId, ExprKind};
use crate::server::{Since, Version};
use crate::{Check, CheckSet, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(oldest) = cx.input.options.redis.filter(|&oldest| oldest < Version::V7_0) else {
        return;
    };
    let mut report = |id: ExprId, title: &str, label: &str, help: &str| {
        let finding = Diagnostic::new(Check::Version, format!("before Redis 7.0, {title}"));
        found.push(finding.at(cx.span(id), label).help(help).probable());
    };
    let calls = |path| cx.library_calls.iter().filter(move |call| call.path == path);
    let varies = |&seed: &ExprId| cx.value(seed).as_number().is_none();
    if !calls("math.randomseed").any(|call| call.args.iter().any(varies))
        && let Some(call) = calls("math.random").next()
    {
        report(
            call.expr,
            "`math.random` gives the same numbers in every run",
            "this is not random",
            "pass a random number as an argument, or seed it: `math.randomseed(redis.call('TIME')[2])`",
        );
    }
    for (_, value) in cx.returns() {
        let fields =
            value.and_then(|value| cx.contents(cx.value(value))).map(|contents| &contents.fields);
        for name in ["big_number", "verbatim_string"] {
            if let Some(&(_, at)) = fields.and_then(|fields| fields.get(name.as_bytes())) {
                report(
                    at,
                    &format!("a reply cannot be a `{name}`"),
                    "the caller gets an empty array",
                    "return a string",
                );
            }
        }
    }

    let mut require = |since, what: &str, id| {
        let finding = lacking(oldest, since, &|| what.to_owned(), cx.span(id));
        found.extend(finding.map(|finding| finding.in_set(CheckSet::Second).unproven()));
    };
    for call in cx.commands().filter(|call| call.is("XADD")) {
        // The ID is the word before the pairs.
        let position = call.after_options();
        for &(word, id) in call.words.iter().skip(position).take(2) {
            let end = match (word.text, cx.chunk.kind(id)) {
                (Text::Whole(text), _) => Some(text),
                (_, &ExprKind::Binary(Binary::Concat, _, end)) => cx.chunk.string(end),
                _ => None,
            };
            if end.is_some_and(|end| end.ends_with(b"-*")) {
                require(Since::redis(Version::V7_0), "an ID of the form `<time>-*`", id);
            }
        }
    }
    for &(id, kind) in &cx.operations {
        let ExprKind::Binary(
            Binary::Order(_) | Binary::Arithmetic(_) | Binary::Concat,
            left,
            right,
        ) = *kind
        else {
            continue;
        };
        for side in [left, right] {
            if let Origin::Builtin(constant) = cx.value(side).origin
                && cx.is_live(id)
                && matches!(cx.chunk.kind(side), ExprKind::Index(..))
            {
                require(constant.since, &format!("`{}`", constant.path), side);
            }
        }
    }
}
