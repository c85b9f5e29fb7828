//! `global`: an undefined global, a global write, or a call of a missing library member.

use std::collections::HashMap;

use crate::analyse::{Habits, Origin};
use crate::checks::{Context, Found};
use crate::contract::{TableName, spell_name};
use crate::diagnostic::closest;
use crate::parse::ast::{ExprId, ExprKind, StmtId, StmtKind};
use crate::server::sandbox::{self, Builtin};
use crate::{Check, Diagnostic, Fix, Span};

/// What scripts reach for in vain, and what Redis has instead.
const INSTEAD: [(&str, &str); 11] = [
    ("KEYS", "a library's function gets its keys as the callback's first parameter"),
    ("ARGV", "a library's function gets its arguments as the callback's second parameter"),
    (
        "redis.register_function",
        "only a library, which starts with `#!lua name=…`, has it, and only while it is loaded",
    ),
    ("table.unpack", "Redis runs Lua 5.1, where it is the global `unpack`"),
    ("table.pack", "write `{...}`"),
    ("os.time", "use `redis.call('TIME')`, or pass the time as an argument"),
    ("os.date", "use `redis.call('TIME')`, or pass the time as an argument"),
    (
        "require",
        "scripts cannot load modules: `cjson` and its like are globals, and `--- @include` \
         inserts a file",
    ),
    ("io", "scripts cannot do I/O; `redis.log` writes to the server's log"),
    (
        "cjson.empty_array",
        "only other builds of `cjson` have it; write `[]` into the text yourself",
    ),
    ("null", "write `nil`"),
];

/// Only so many findings get a "did you mean", because each search goes through all names.
const SUGGESTIONS: usize = 50;

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    if cx.facts.has(Habits::EDITS_GLOBALS) {
        return;
    }
    // Adding a member to a library is reported where it happens, not at every call.
    let added_member = |&(id, kind): &(ExprId, &ExprKind<'_>)| match *kind {
        ExprKind::Index(table, key)
            if cx.chunk[id].is_target && matches!(cx.value(table).origin, Origin::Builtin(_)) =>
        {
            Some(cx.chunk.string(key))
        }
        _ => None,
    };
    let defined: Vec<_> = cx.operations.iter().filter_map(added_member).collect();
    let (assignments, mut budget) = (single_assignments(cx), SUGGESTIONS);
    for &(id, kind) in &cx.operations {
        let is_target = cx.chunk[id].is_target;
        let finding = match *kind {
            _ if !cx.is_live(id) || cx.facts.missing_at_load.contains(&id) => continue,
            ExprKind::Global(name) if is_target => {
                let near = likely(cx, id, name, &mut budget)
                    .filter(|&near| near != name && sandbox::global(near.as_bytes()).is_none());
                let (help, fix) = match near {
                    Some(near) => (
                        format!("did you mean `{near}`? Otherwise declare it with `local`"),
                        Some(Fix::new(cx.span(id), near)),
                    ),
                    None => (
                        "declare it with `local`".to_owned(),
                        assignments.get(&id).map(|&start| Fix::insert(start, "local ")),
                    ),
                };
                Diagnostic::new(Check::Global, format!("a script may not set the global `{name}`"))
                    .at(cx.span(id), "not a local")
                    .help(help)
                    .with_fix(fix)
            }
            ExprKind::Global(name) if cx.value(id).origin == Origin::Unknown => {
                let entry = as_entry(cx, name);
                let near = match instead(name) {
                    None if entry.is_some() => entry.as_deref(),
                    Some(_) => (name == "null").then_some("nil"),
                    None => likely(cx, id, name, &mut budget),
                };
                let help = instead(name)
                    .or(near.map(|near| format!("did you mean `{near}`?")))
                    .unwrap_or_else(|| "declare it with `local`, above its first use".to_owned());
                Diagnostic::new(Check::Global, format!("`{name}` is not defined"))
                    .at(cx.span(id), "reading an undefined global raises")
                    .help(help)
                    .with_fix(near.map(|near| Fix::new(cx.span(id), near)))
            }
            ExprKind::Index(table, _)
                if is_target && matches!(cx.value(table).origin, Origin::Builtin(_)) =>
            {
                Diagnostic::new(
                    Check::Global,
                    format!("a script may not change {}", cx.quote(table)),
                )
                .at(cx.span(id), "the libraries are read-only")
                .help("use a local instead")
            }
            ExprKind::Call(ref call) => {
                let callee = call.method.unwrap_or(call.callee);
                let Origin::Missing(library, key) = cx.value(callee).origin else { continue };
                if defined.contains(&cx.chunk.string(key)) {
                    continue;
                }
                missing_member(cx, library, key)
                    .at(cx.span(callee), "this is nil, so calling it raises")
            }
            _ => continue,
        };
        found.push(finding);
    }
}

/// Where each statement that assigns to one target starts.
fn single_assignments(cx: &Context<'_>) -> HashMap<ExprId, usize> {
    let single = |(id, kind): (StmtId, &StmtKind)| match kind {
        StmtKind::Assign(targets, _) if targets.len() == 1 => Some((targets[0], id)),
        _ => None,
    };
    cx.statements()
        .filter_map(single)
        .map(|(target, id)| (target, cx.chunk[id].span.start))
        .collect()
}

/// `KEYS.lock` for a bare `lock`, if a key or an argument has that name.
fn as_entry(cx: &Context<'_>, name: &str) -> Option<String> {
    let has_it = |table: &TableName| cx.input.contract.names(*table).contains(&name);
    let table = TableName::BOTH.into_iter().find(has_it)?;
    let spelled = spell_name(table, name);
    if !cx.entry.is_library {
        return Some(spelled);
    }
    let parameter = *cx.chunk[cx.entry.function].parameters.get(table as usize)?;
    Some(spelled.replacen(table.lua(), cx.chunk[parameter].name, 1))
}

fn instead(path: &str) -> Option<String> {
    INSTEAD.iter().find(|(wanted, _)| *wanted == path).map(|(_, help)| (*help).to_owned())
}

fn likely<'a>(cx: &Context<'a>, at: ExprId, name: &str, budget: &mut usize) -> Option<&'a str> {
    *budget = budget.checked_sub(1)?;
    let earlier = cx
        .chunk
        .variables
        .iter()
        .filter(|variable| variable.span.start < cx.span(at).start && variable.name != name);
    let globals = sandbox::names("").map(|name| -> &'a str { name });
    closest(name, earlier.map(|variable| variable.name).chain(globals))
}

pub(super) fn missing_member(cx: &Context<'_>, library: &Builtin, key: ExprId) -> Diagnostic {
    let name = cx
        .chunk
        .string(key)
        .or(cx.value(key).as_text())
        .map(String::from_utf8_lossy)
        .unwrap_or_default();
    let path = format!("{}.{name}", library.path);
    let mut members: Vec<_> = sandbox::names(library.path).collect();
    members.sort_unstable();
    let (help, fix) = match (instead(&path), closest(&name, members.iter().copied())) {
        (Some(help), _) => {
            let before = cx.input.source.text[..cx.span(key).end].strip_suffix("table.unpack");
            (help, before.map(|it| Fix::new(Span::new(it.len(), cx.span(key).end), "unpack")))
        }
        (None, Some(near)) => (
            format!("did you mean `{}.{near}`?", library.path),
            (cx.text(key) == name).then(|| Fix::new(cx.span(key), near)),
        ),
        (None, None) => (format!("`{}` has {}", library.path, members.join(", ")), None),
    };
    Diagnostic::new(Check::Global, format!("there is no `{path}`")).help(help).with_fix(fix)
}
