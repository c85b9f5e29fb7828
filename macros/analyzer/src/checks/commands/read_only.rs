//! `read_only`: a write under `#!lua flags=no-writes`.

use crate::checks::{Context, Found};
use crate::server::commands::Flags;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(flag) = cx.input.shebang.and_then(|shebang| shebang.no_writes) else { return };
    for call in cx.live_commands() {
        if let Some(command) = call.command().filter(|command| command.flags.contains(Flags::WRITE))
        {
            found.push(
                Diagnostic::new(
                    Check::ReadOnly,
                    format!("a `no-writes` script may not call `{}`", command.spelling()),
                )
                .at(cx.span(call.expr), "the server counts this as a write")
                .at(flag, "declared read-only here")
                .help("remove the flag, or the command"),
            );
        }
    }
}
