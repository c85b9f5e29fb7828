//! `constant_condition`: an item of a reply is compared with nil, and is `false` when it is missing.

use std::collections::BTreeSet;

use crate::analyse::likely::Role;
use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprKind};
use crate::{Check, CheckSet, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let (mut with_nil, mut covered) = (Vec::new(), BTreeSet::new());
    for &(id, kind) in &cx.operations {
        let ExprKind::Binary(operator @ (Binary::Equal | Binary::NotEqual), left, right) = *kind
        else {
            continue;
        };
        for (value, other) in [(left, right), (right, left)] {
            match (cx.estimate(value).role, cx.chunk.kind(other)) {
                // Where its kinds rule out nil, `constant_condition.rs` has a proof.
                (Role::FalseIfMissing, ExprKind::Nil)
                    if cx.value(value).kinds.contains(Kinds::FALSY) =>
                {
                    with_nil.push((id, operator, value));
                }
                (Role::FalseIfMissing, ExprKind::Bool(false)) => {
                    _ = covered.insert(cx.estimate(value).id);
                }
                _ => {}
            }
        }
    }
    if !with_nil.is_empty() {
        covered.extend(cx.tested_for_truth().into_iter().map(|id| cx.estimate(id).id));
    }
    for (id, operator, value) in
        with_nil.into_iter().filter(|&(.., value)| !covered.contains(&cx.estimate(value).id))
    {
        let sign = if operator == Binary::Equal { "==" } else { "~=" };
        found.push(
            Diagnostic::new(
                Check::ConstantCondition,
                format!("{} never equals `nil`", cx.quote(value)),
            )
            .at(cx.span(id), "a missing value is `false` in a script, not nil")
            .help("test it with `if not value`")
            .fix(cx.span(id), format!("{} {sign} false", cx.text(value)))
            .in_set(CheckSet::Second),
        );
    }
}
