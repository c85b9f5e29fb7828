//! `unused`: a case of the reply that the script never produces.

use super::fit::{Fit, Wanted};
use super::own_errors;
use crate::analyse::{Reach, Value};
use crate::checks::{Context, Found};
use crate::contract::{DeclaredReply, Pattern};
use crate::{Check, CheckSet, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(DeclaredReply::Enum(cases)) = &cx.input.contract.reply else { return };
    let returned = cx.returns().map(|(_, expr)| expr.map_or(Value::NIL, |expr| *cx.value(expr)));
    // After `return helper()`, not all of that helper's returns are listed.
    let delegated = cx.facts.delegates_reply.then_some(Value::UNKNOWN);
    let at_end = (cx.facts.end != Reach::Dead).then_some(Value::NIL);
    let values: Vec<_> = returned.chain(delegated).chain(at_end).collect();
    let fits = |value, pattern| Fit(cx).value(value, Wanted::Pattern(pattern));
    // A return that fits no case has its own finding, and is likely meant for this one.
    let has_misfit =
        values.iter().any(|&value| cases.iter().all(|case| !fits(value, &case.pattern)));
    for case in cases {
        let (is_produced, set) = match &case.pattern {
            Pattern::Error(words) => (own_errors::may_make(cx, words), CheckSet::First),
            pattern => {
                (has_misfit || values.iter().any(|&value| fits(value, pattern)), CheckSet::Second)
            }
        };
        if !is_produced {
            found.push(
                Diagnostic::new(
                    Check::Unused,
                    format!("the script never produces `{}`", case.name),
                )
                .at(case.span, "declared here")
                .help("look for a misspelling in the script or in the pattern, or remove the case")
                .in_set(set),
            );
        }
    }
}
