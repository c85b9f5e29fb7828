//! `text_order`: a declared number is ordered as text, where `'10' < '9'`.

use crate::checks::{Context, Found};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprKind};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for &(id, kind) in &cx.operations {
        let ExprKind::Binary(Binary::Order(_), left, right) = *kind else { continue };
        let sides = [cx.value(left), cx.value(right)];
        let number = sides
            .iter()
            .filter_map(|side| cx.declaration(side))
            .find(|(_, shape)| shape.is_number());
        if let Some((entry, _)) = number
            && sides.iter().all(|side| side.kinds & Kinds::SCALAR == Kinds::STRING)
        {
            let between = &cx.input.source.text[cx.span(left).end..cx.span(right).start];
            let converted =
                [&cx.wrapped("tonumber", left), between, &cx.wrapped("tonumber", right)].concat();
            found.push(
                Diagnostic::new(
                    Check::TextOrder,
                    format!("`{}` is a number, but it is compared as text", entry.name),
                )
                .at(cx.span(id), "as text, '10' is less than '9'")
                .at(entry.span, "declared as a number")
                .help("convert both sides with `tonumber`")
                .fix(cx.span(id), converted),
            );
        }
    }
}
