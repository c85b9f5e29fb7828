//! `lossy_json`: `cjson.encode` writes something else than was meant.

use crate::analyse::{Origin, Risks, Sources};
use crate::checks::{Context, Found};
use crate::parse::ast::ExprId;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    // A script that writes such documents itself knows what is in them.
    let is_own = |(_, id)| !matches!(cx.value(id).origin, Origin::Decoded | Origin::Reply(..));
    let has_own_format = cx.calls_of("cjson.encode").any(is_own);
    for (call, value) in cx.calls_of("cjson.encode").map(|(call, value)| (call.expr, value)) {
        for (item, id) in cx.stored_in(value) {
            if let (Origin::Decoded, Some(decoding)) = (item.origin, item.made_at) {
                let is_callers = !item.inputs.has_reply();
                if is_callers || !(has_own_format || has_default(cx, decoding)) {
                    found.push(
                        Diagnostic::new(Check::LossyJson, "a document changes when it is decoded and encoded again")
                            .at(cx.span(call), "`[]` becomes `{}`, and a number keeps only 14 digits")
                            .at(cx.cause(decoding, call), "decoded here")
                            .help("store the original text, and keep what the script changes in fields of its own;\nif the documents have neither, write `-- allow(lossy_json)`"),
                    );
                    break;
                }
            } else if item.is_table()
                && item.length.count.has(Risks::EMPTY)
                && cx.contents(item).is_none_or(|it| it.fields.is_empty())
            {
                found.push(
                    Diagnostic::new(Check::LossyJson, "an empty list is encoded as an object")
                        .at(cx.span(id), "without items, this becomes `{}` and not `[]`")
                        .help("write `'[]'` yourself when the list is empty"),
                );
            }
        }
    }
}

/// `cjson.decode(text or '{}')`
fn has_default(cx: &Context<'_>, decoding: ExprId) -> bool {
    let text = cx.chunk.arguments(decoding).first();
    text.is_some_and(|&text| cx.value(text).sources.contains(Sources::LITERAL))
}
