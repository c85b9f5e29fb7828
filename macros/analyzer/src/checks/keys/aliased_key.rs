//! `aliased_key`: a key that is not literally `KEYS[n]`, which some hosted cluster proxies refuse.

use super::set_of;
use crate::checks::{Context, Found};
use crate::parse::ast::{ExprId, ExprKind};
use crate::{Check, Diagnostic, Level, Selector};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    // The check is off by default. Most keys would get a finding, so skip that work unless it is on.
    let is_on = |&(selector, level): &(Selector, Level)| {
        selector == Selector::One(Check::AliasedKey) && level != Level::Allow
    };
    // Skip libraries: they have no `KEYS`, and `FCALL` sends no Lua for a proxy to inspect.
    let is_library = cx.input.shebang.is_some_and(|shebang| shebang.name.is_some());
    if !cx.input.options.levels.iter().any(is_on) || is_library {
        return;
    }
    let is_literal = |id: ExprId| match cx.chunk[id].kind {
        ExprKind::Index(table, _) => matches!(cx.chunk[table].kind, ExprKind::Global("KEYS")),
        _ => false,
    };
    for call in &cx.facts.commands {
        for (position, &(_, id)) in call.key_words() {
            if !is_literal(id) {
                found.push(
                    Diagnostic::new(Check::AliasedKey, "a key is not spelled `KEYS[n]`")
                        .at(cx.span(id), "some cluster proxies refuse this")
                        .help("write `KEYS[n]` in the call itself")
                        .in_set(set_of(call, position)),
                );
            }
        }
    }
}
