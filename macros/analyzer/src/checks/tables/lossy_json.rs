//! `lossy_json`: `cjson.encode` writes something else than was meant.

use crate::analyse::Sources;
use crate::analyse::likely::{Risks, TableLayout};
use crate::checks::{Context, Found};
use crate::parse::ast::ExprId;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let encodings = || cx.library_calls.iter().filter(|call| call.path == "cjson.encode");
    let encoded = || encodings().filter_map(|call| Some((call.expr, *call.args.first()?)));
    // A script that writes such documents itself knows what is in them.
    let has_own_format = encoded()
        .any(|(_, value)| cx.contents(value).is_none_or(|it| it.layout == TableLayout::Own));
    for (call, value) in encoded() {
        for (item, id) in cx.stored_in(value) {
            let Some(contents) = item.table.map(|table| &cx.facts[table]) else { continue };
            if contents.layout == TableLayout::Decoded {
                let is_callers = !item.inputs.has_reply();
                if is_callers || !(has_own_format || has_default(cx, contents.made_at)) {
                    found.push(
                        Diagnostic::new(Check::LossyJson, "a document changes when it is decoded and encoded again")
                            .at(cx.span(call), "`[]` becomes `{}`, and a number keeps only 14 digits")
                            .at(cx.cause(contents.made_at, call), "decoded here")
                            .help("store the original text, and keep what the script changes in fields of its own;\nif the documents have neither, write `-- allow(lossy_json)`"),
                    );
                    break;
                }
            } else if item.has(Risks::EMPTY) && contents.fields.is_empty() {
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
