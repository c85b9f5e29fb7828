//! The errors that a script makes itself: where it raises them, and whether they reach the client.

use crate::analyse::{Text, Value};
use crate::checks::{Context, Found};
use crate::contract::{DeclaredReply, Pattern, starts_with_words};
use crate::kinds::Kinds;
use crate::parse::ast::{ExprId, ExprKind};
use crate::{Check, CheckSet, Diagnostic, Span, Version};

/// A call of `error` or `assert`.
#[derive(Clone, Debug)]
pub struct Raise {
    /// The whole call.
    pub span: Span,
    /// What its text always starts with, which may be nothing.
    pub start: String,
    /// How its text arrives.
    pub form: RaisedForm,
}

/// How the text of a raised error arrives.
#[derive(Clone, Copy, Debug)]
pub enum RaisedForm {
    /// After a Lua position.
    Positioned,
    /// After a position, or bare, as from `error(text, 0)`.
    WithLevel,
    /// After a position, or like a returned error, as from `error({err = text})`.
    MaybeTable,
}

/// `version`: Redis 6.2 turns a raised table into an error about its own error handler.
pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let is_named = match cx.input.options.redis {
        _ if cx.input.shebang.is_some() => return,
        Some(oldest) if oldest >= Version::V7_0 => return,
        oldest => oldest.is_some(),
    };
    let has_cases = matches!(&cx.input.contract.reply, Some(DeclaredReply::Enum(cases))
        if cases.iter().any(|case| matches!(case.pattern, Pattern::Error(_))));
    for (id, args) in calls_of(cx, "error").filter(|_| is_named || has_cases) {
        if cx.is_live(id) && args.first().is_some_and(|&it| cx.value(it).kinds == Kinds::TABLE) {
            found.push(
                Diagnostic::new(Check::Version, "Redis 6.2 loses the text of a raised table")
                    .at(cx.span(id), "there the client gets `attempt to concatenate local 'err'`")
                    .help("return the error, raise a string, or declare `redis = \"7.0\"`")
                    .in_set(if has_cases { CheckSet::First } else { CheckSet::Second })
                    .unproven_if(!(is_named && has_cases)),
            );
        }
    }
}

pub(crate) fn raises(cx: &Context<'_>) -> Vec<Raise> {
    let asserts =
        calls_of(cx, "assert").map(|(id, args)| (id, args.get(1), RaisedForm::Positioned));
    let errors = calls_of(cx, "error").map(|(id, args)| {
        let kinds = args.first().map_or(Kinds::NIL, |&it| cx.value(it).kinds);
        let form = match (args.len() > 1, kinds.contains(Kinds::TABLE)) {
            (true, _) if kinds != Kinds::TABLE => RaisedForm::WithLevel,
            (_, true) => RaisedForm::MaybeTable,
            (_, false) => RaisedForm::Positioned,
        };
        (id, args.first(), form)
    });
    let raise = |(id, raised, form): (ExprId, Option<&ExprId>, RaisedForm)| {
        let start = raised
            .and_then(|&raised| str::from_utf8(cx.value(text_of(cx, raised)).text.start()?).ok());
        // Servers trim an error, drop its dash, and turn its line ends into spaces.
        let start = start.and_then(|text| text.split(char::is_control).next()).unwrap_or_default();
        let start = start.trim_start_matches('-').trim().to_owned();
        // A command that fails on this line gives an error without a position. If nothing is known of the
        // text, only a position can show that the script raised it.
        let is_ambiguous = start.is_empty() && shares_line_with_command(cx, cx.span(id));
        Raise {
            span: cx.span(id),
            start,
            form: if is_ambiguous { RaisedForm::Positioned } else { form },
        }
    };
    asserts.chain(errors).map(raise).collect()
}

/// Whether the script may make an error that is `words`, or begins with them and a space.
pub(super) fn may_make(cx: &Context<'_>, words: &str) -> bool {
    let may_start = |text: &Value<'_>| {
        let spelled = |text| String::from_utf8_lossy(text).trim_start_matches('-').to_owned();
        match text.text {
            Text::Whole(text) => starts_with_words(&spelled(text), words),
            Text::Start(start) => {
                starts_with_words(&spelled(start), words) || words.starts_with(&spelled(start))
            }
            Text::Unknown => text.kinds.contains(Kinds::STRING),
        }
    };
    let is_server_code =
        words.split(' ').next().is_some_and(|code| !code.contains(char::is_lowercase));
    let makes_it = |&(id, kind): &(ExprId, &ExprKind<'_>)| match kind {
        ExprKind::Table(fields) => {
            cx.chunk.field(fields, "err").is_some_and(|it| may_start(cx.value(it)))
        }
        &ExprKind::Index(_, key) if cx.chunk[id].is_target => cx.chunk.string(key) == Some(b"err"),
        ExprKind::Call(call) => {
            let is = |path| cx.value(call.callee).is_builtin(path);
            let text = call.args.get(usize::from(is("assert")));
            (is_server_code && (is("redis.pcall") || is("pcall")))
                || ((is("error") || is("assert") || is("redis.error_reply"))
                    && text.is_some_and(|&it| may_start(cx.value(it))))
        }
        // If `error` is passed on, as in `pcall(error, x)`, it may be called with any text.
        _ => {
            ["error", "assert", "redis.error_reply"]
                .iter()
                .any(|path| cx.value(id).is_builtin(path))
                && !cx.outline.only_called().contains(&id)
        }
    };
    cx.operations.iter().any(makes_it) || cx.operations_with_top_level().iter().any(makes_it)
}

fn calls_of<'a>(cx: &Context<'a>, path: &str) -> impl Iterator<Item = (ExprId, &'a [ExprId])> {
    cx.operations.iter().filter_map(move |&(id, kind)| match kind {
        ExprKind::Call(call) if cx.value(call.callee).is_builtin(path) => {
            Some((id, &call.args[..]))
        }
        _ => None,
    })
}

/// Looks inside `{err = text}` and `redis.error_reply(text)`.
pub(super) fn text_of(cx: &Context<'_>, raised: ExprId) -> ExprId {
    let inner = match cx.chunk.kind(raised) {
        ExprKind::Table(fields) => cx.chunk.field(fields, "err"),
        ExprKind::Call(call) if cx.value(call.callee).is_builtin("redis.error_reply") => {
            call.args.first().copied()
        }
        _ => None,
    };
    inner.unwrap_or(raised)
}

fn shares_line_with_command(cx: &Context<'_>, span: Span) -> bool {
    let text = &cx.input.source.text;
    let start = text[..span.start].rfind('\n').unwrap_or(0);
    let end = text[span.end..].find('\n').map_or(text.len(), |length| span.end + length);
    let mut commands = cx.facts.commands.iter().map(|call| cx.span(call.expr));
    commands.any(|command| command.start < end && start < command.end)
}
