//! `global`: a library uses a name at a time when it does not exist.

use crate::analyse::Origin;
use crate::checks::{Context, Found};
use crate::parse::ast::{ExprKind, MAIN};
use crate::server::sandbox;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    if !cx.entry.is_library {
        return;
    }
    for &id in cx.facts.missing_at_load.iter().filter(|_| cx.entry.function == MAIN) {
        let title = format!("{} does not exist while the library is loaded", cx.quote(id));
        found.push(
            Diagnostic::new(Check::Global, title)
                .at(cx.span(id), "this runs at load time, and raises")
                .note("there is only `redis` then, with `register_function`, `log` and the version")
                .help("use it inside a callback, or in a function that a callback calls"),
        );
    }
    if cx.entry.function == MAIN {
        return;
    }
    for &(id, kind) in cx.operations.iter().filter(|&&(id, _)| cx.is_live(id)) {
        let used = match kind {
            ExprKind::Call(call) if !matches!(cx.chunk.kind(call.callee), ExprKind::Global(_)) => {
                Some(call.callee)
            }
            ExprKind::Global(_) => Some(id),
            _ => None,
        };
        if let Some((used, Origin::Builtin(builtin))) = used.map(|it| (it, cx.value(it).origin))
            && sandbox::is_only_for_scripts(builtin)
            && !cx.facts.missing_at_load.contains(&used)
        {
            found.push(
                Diagnostic::new(Check::Global, format!("a library has no `{}`", builtin.path))
                    .at(cx.span(used), "only a script has this, so it raises here")
                    .help("remove it")
                    .in_set(crate::CheckSet::Third),
            );
        }
        if let ExprKind::Index(table, key) = *kind
            && let Some(variable) =
                cx.chunk.variable(table).filter(|&it| cx.chunk[it].owner == MAIN)
            && matches!(cx.value(table).origin, Origin::Builtin(it) if ["redis", "server"].contains(&it.path))
            && cx.chunk.string(key).is_some_and(|member| !sandbox::is_member_at_load(member))
            && !cx.facts.missing_at_load.contains(&id)
        {
            let title = format!("{} was saved at load time, and stays that table", cx.quote(table));
            found.push(
                Diagnostic::new(Check::Global, title)
                    .at(cx.span(id), "that table has no such member, so this raises")
                    .at(cx.chunk[variable].span, "saved here")
                    .help("a call gets another `redis` table: use the global inside the function"),
            );
        }
    }
}
