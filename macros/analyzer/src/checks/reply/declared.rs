//! `reply` and `missing_return`: the script returns what its declared reply cannot hold.

use crate::analyse::{Reach, Value};
use crate::checks::{Context, Found, is_accidental};
use crate::contract::DeclaredReply;
use crate::{Check, Diagnostic};

use super::fit::{Fit, Wanted};
use super::likely;

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(reply) = &cx.input.contract.reply else { return };
    let (wanted, places, declared): (Vec<_>, Vec<_>, _) = match reply {
        DeclaredReply::Raw => return,
        DeclaredReply::Type(ty, span) => {
            (vec![Wanted::Shape(&ty.shape)], Vec::from_iter(*span), format!("`{}`", ty.text))
        }
        DeclaredReply::Struct(case) => {
            (vec![Wanted::Pattern(&case.pattern)], vec![case.span], format!("`{}`", case.text))
        }
        DeclaredReply::Enum(cases) => (
            cases.iter().map(|case| Wanted::Pattern(&case.pattern)).collect(),
            cases.iter().map(|case| case.span).collect(),
            "any `RETURN` case".to_owned(),
        ),
    };
    let fits = |value: Value<'_>| wanted.iter().any(|&wanted| Fit(cx).value(value, wanted));
    let with_declaration = |finding: Diagnostic| {
        places.iter().fold(finding, |finding, &span| finding.at(span, "declared here"))
    };

    for (statement, expr) in
        cx.returns().filter(|&(id, _)| cx.facts.statement_reach(id) == Reach::Live)
    {
        let value = expr.map_or(Value::NIL, |expr| *cx.value(expr));
        if !value.kinds.is_empty() && !is_accidental(&value) && !fits(value) {
            let (span, what) = expr.map_or((cx.chunk[statement].span, "this".to_owned()), |expr| {
                (cx.span(expr), cx.quote(expr))
            });
            let help = match reply {
                DeclaredReply::Enum(_) => {
                    "add a `RETURN Name = pattern` line for it, or return one of the declared cases"
                }
                _ => {
                    "change the value or the declaration; for several shapes, write `RETURN Name = \
                     pattern` lines or implement `FromReply`"
                }
            };
            let finding = Diagnostic::new(Check::Reply, format!("{what} does not fit {declared}"));
            let label = match wanted[..] {
                [only] => Fit(cx).misfit_of_array(value, only),
                _ => None,
            };
            let label = label.unwrap_or_else(|| format!("this is {}", value.kinds.describe()));
            found.push(with_declaration(finding.at(span, label)).help(help));
        } else if let Some(expr) = expr
            && let Some((at, label, help)) = likely::misfit(cx, reply, expr)
        {
            let finding =
                Diagnostic::new(Check::Reply, format!("{} may not fit {declared}", cx.quote(expr)));
            let finding = match cx.cause(at, expr) {
                Some(cause) => finding
                    .at(cx.span(expr), "the call then fails, after the script's writes")
                    .at(cause, label),
                None => finding.at(cx.span(expr), label),
            };
            found.push(with_declaration(finding).help(help).probable());
        }
    }

    if cx.facts.end == Reach::Live && !fits(Value::NIL) {
        let end = cx.tokens().last().map(|token| token.span);
        let finding = Diagnostic::new(
            Check::MissingReturn,
            format!("the script can end without `return`, and nil does not fit {declared}"),
        );
        let finding =
            finding.at(end.or(places.first().copied()).unwrap_or_default(), "it can get past this");
        found.push(with_declaration(finding).help(
            "return a value on every path, or declare a reply that may be nil, such as an `Option`",
        ));
    }
}
