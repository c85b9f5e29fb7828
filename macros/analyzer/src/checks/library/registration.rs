//! `registration`: the server would refuse a library for how it registers its functions.

use std::collections::HashMap;

use crate::CheckSet::{First, Third};
use crate::analyse::{Given, Reach, Registration};
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{ExprId, MAIN, StmtKind};
use crate::parse::{FLAGS, is_library_name, suggest_flag};
use crate::{Check, Diagnostic, Span};

const FORMS: &str = "write `redis.register_function(name, callback)`, or pass one table of \
                     `function_name`, `callback`, `flags` and `description`";

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(shebang) = cx.input.shebang else { return };
    if !cx.entry.is_library || cx.entry.function != MAIN {
        return;
    }
    if cx.chunk.members_named("register_function").next().is_none() {
        found.push(
            Diagnostic::new(Check::Registration, "the library registers no function")
                .at(shebang.span, "`name=` makes this a library")
                .help(format!("{FORMS};\nfor a script, remove `name=`")),
        );
    }
    for &id in &cx.facts.logs_at_load {
        found.push(
            Diagnostic::new(Check::Registration, "Valkey 9.1.0 exits when a library logs while it is loaded")
                .at(cx.span(id), "this runs at load time")
                .help("log inside a callback; if only Redis runs this, write `allow(registration)` above it")
                .unproven(),
        );
    }
    let mut names = HashMap::<_, Vec<&Registration>>::new();
    for registration in cx.facts.registrations.iter().filter(|it| it.reach == Reach::Live) {
        form(cx, registration, found);
        let Some(name) = &registration.name.text else { continue };
        let earlier = names.entry(name.to_ascii_lowercase()).or_default();
        if let Some(first) = earlier.iter().find(|first| run_together(cx, first, registration)) {
            found.push(
                Diagnostic::new(Check::Registration, format!("`{name}` is registered twice"))
                    .at(place(cx, registration), "again here")
                    .at(place(cx, first), "first here")
                    .help("rename one of them; the server ignores letter case"),
            );
        }
        earlier.push(registration);
    }
}

fn form(cx: &Context<'_>, registration: &Registration, found: &mut Found) {
    let Registration { name, callback, flag_list, flags, description, surplus, .. } = registration;
    let error =
        |at: ExprId, title: String| Diagnostic::new(Check::Registration, title).at(cx.span(at), "");
    let mut require = |given: &Given, kinds: Kinds, what: &str, set| {
        if given.kinds.only(!kinds) {
            let title = format!("{what}, not {}", given.kinds.describe());
            found.push(error(given.at, title).help(FORMS).in_set(set));
        }
    };
    require(name, Kinds::SCALAR, "a function's name must be a string", First);
    require(callback, Kinds::FUNCTION, "a function's callback must be a function", First);
    require(
        flag_list,
        Kinds::TABLE | Kinds::NIL,
        "`flags` must be a list, such as `{'no-writes'}`",
        First,
    );
    require(description, Kinds::SCALAR | Kinds::NIL, "a description must be a string", Third);
    for flag in flags.iter().take_while(|flag| !flag.kinds.contains(Kinds::NIL)) {
        require(flag, Kinds::STRING, "a flag must be a string", Third);
    }
    if cx.chunk.arguments(registration.call).is_empty() {
        found.push(
            error(name.at, "`register_function` gets nothing".into()).help(FORMS).in_set(Third),
        );
    }
    for &(at, set) in surplus {
        let title = format!("`register_function` does not take {}", cx.quote(at));
        found.push(error(at, title).help(FORMS).in_set(set));
    }
    if let Some(text) = name.text.as_ref().filter(|text| !is_library_name(text)) {
        let title = format!("`{}` cannot be a function's name", text.escape_debug());
        found.push(error(name.at, title).help("use ASCII letters, digits and `_`"));
    }
    for flag in flags {
        let is_known = |text: &&String| FLAGS.iter().any(|known| known.eq_ignore_ascii_case(text));
        if let Some(text) = flag.text.as_ref().filter(|text| !is_known(text)) {
            let title = format!("`{}` is not a function's flag", text.escape_debug());
            found.push(error(flag.at, title).help(suggest_flag(text)));
        }
    }
}

fn place(cx: &Context<'_>, registration: &Registration) -> Span {
    let is_direct = registration.call == registration.outer_call;
    cx.span(if is_direct { registration.name.at } else { registration.outer_call })
}

/// Whether one of them runs whenever the other does. Two branches may be alternatives.
fn run_together(cx: &Context<'_>, first: &Registration, second: &Registration) -> bool {
    let branches = |registration: &Registration| {
        let calls = [registration.outer_call, registration.call].map(|call| cx.span(call));
        let blocks = cx.chunk.statements.iter().flat_map(|statement| match &statement.kind {
            StmtKind::If(arms, otherwise) => {
                arms.iter().map(|(_, block)| block).chain([otherwise]).collect()
            }
            _ => Vec::new(),
        });
        let spans = blocks.filter_map(|block| {
            Some(cx.chunk[*block.first()?].span.to(cx.chunk[*block.last()?].span))
        });
        spans.filter(|span| calls.iter().any(|&call| span.contains(call))).collect::<Vec<_>>()
    };
    // One call inside a loop is listed once for each pass, and is no repeat. Nor is a call under an `if` in
    // a helper, which may register only for some arguments.
    let is_in_helper = |it: &Registration| it.call != it.outer_call;
    let (around_first, around_second) = (branches(first), branches(second));
    let is_undecided =
        |span: &Span| is_in_helper(first) && !span.contains(cx.span(first.outer_call));
    (first.call, first.outer_call) != (second.call, second.outer_call)
        && around_first == around_second
        && !around_first.iter().any(is_undecided)
}
