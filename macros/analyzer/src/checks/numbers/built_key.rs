//! `precision`: a number that `KEYS.job(id)` would write otherwise than Rust does.
//!
//! The call is a concatenation in the tree, so `precision` itself reports a number that is known to be long.

use super::precision::{PRINTABLE, is_long, is_lua_number};
use crate::analyse::Risks;
use crate::checks::{Context, Found};
use crate::contract::Shape;
use crate::{Check, CheckSet, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for (_, call) in cx.chunk.built_keys.iter().filter(|(id, _)| cx.is_live(**id)) {
        let parameters = cx.input.contract.shared_key(&call.name).map(|key| &key.parameters);
        for (&id, (name, ty)) in call.args.iter().zip(parameters.into_iter().flatten()) {
            let value = cx.value(id);
            // A counter on the server could get that large, but hardly does.
            let may_be_long = !value.inputs.has_reply()
                && (PRINTABLE..f64::INFINITY).contains(&value.number.high.max(-value.number.low));
            let label = match ty.as_ref().map(|ty| &ty.shape) {
                _ if !is_lua_number(cx, id) || is_long(value) => continue,
                Some(Shape::Float) => "Lua writes `1` where Rust writes `1.0`, and only 14 digits",
                Some(Shape::Integer(..)) if value.has(Risks::FRACTION) => {
                    "this may have a fraction"
                }
                _ if may_be_long => "Lua writes a number of more than 14 digits as `1e+14`",
                _ => continue,
            };
            let title = format!("`KEYS.{}` may build another key than Rust does", call.name);
            let finding = Diagnostic::new(Check::Precision, title).at(cx.span(id), label);
            let help =
                format!("pass `{name}` as the string that it arrives as, or use `string.format`");
            found.push(finding.help(help).in_set(CheckSet::Third));
        }
    }
}
