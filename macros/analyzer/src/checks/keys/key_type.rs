//! `key_type`: one run uses a key as two types.

use crate::checks::{Context, Found};
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    for (call, key) in cx.commands().flat_map(|call| call.keys.iter().map(move |key| (call, key))) {
        if let (Some(earlier), Some(needs)) = (key.before.typed_by, key.effect.needs)
            && key.before.types != needs
            && let (Some(holds), Some(needs)) = (key.before.types.name(), needs.name())
        {
            let name = cx.quote(call.words[key.position].1);
            found.push(
                Diagnostic::new(
                    Check::KeyType,
                    format!("{name} is used as a {holds} and as a {needs}"),
                )
                .at(cx.span(call.expr), format!("this needs a {needs}, and fails with `WRONGTYPE`"))
                .at(cx.cause(earlier, call.expr), format!("here it is a {holds}"))
                .help("check the key's index; one key holds one type"),
            );
        }
    }
}
