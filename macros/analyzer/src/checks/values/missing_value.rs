//! `missing_value`: a reply that is `false` when its key is missing is used without a guard.

use crate::analyse::Origin;
use crate::checks::{Context, Found};
use crate::parse::ast::{Binary, ExprKind, Unary};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for &(id, kind) in &cx.operations {
        let (operands, action, default) = match *kind {
            ExprKind::Binary(Binary::Arithmetic(_), left, right) => {
                ([left, right], "arithmetic on", "0")
            }
            ExprKind::Unary(Unary::Minus, operand) => ([operand; 2], "arithmetic on", "0"),
            ExprKind::Binary(Binary::Order(_), left, right) => {
                ([left, right], "a comparison of", "0")
            }
            ExprKind::Binary(Binary::Concat, left, right) => {
                ([left, right], "concatenation of", "''")
            }
            _ => continue,
        };
        for operand in operands {
            if cx.is_live(id)
                && cx.value(operand).may_be_absent
                && matches!(cx.value(operand).origin, Origin::Reply(..))
            {
                found.push(
                    Diagnostic::new(
                        Check::MissingValue,
                        format!("{action} a value that may be missing"),
                    )
                    .at(cx.span(operand), "this raises when the key or field does not exist")
                    .help(format!("give it a default, `(value or {default})`, or test it first")),
                );
            }
        }
    }
}
