//! `read_only`: a write in a script or a function with the flag `no-writes`.

use crate::checks::{Context, Found};
use crate::server::commands::Flags;
use crate::{Check, Diagnostic};

pub(crate) fn check(cx: &Context<'_>, found: &mut Found) {
    let Some(flag) = cx.input.shebang.and_then(|shebang| shebang.no_writes) else { return };
    let kind = if cx.entry.is_library { "function" } else { "script" };
    for call in cx.commands() {
        if let Some(command) = call.command().filter(|command| command.flags.contains(Flags::WRITE))
        {
            found.push(
                call.weigh(
                    Diagnostic::new(
                        Check::ReadOnly,
                        format!("a `no-writes` {kind} may not call `{}`", command.spelling()),
                    )
                    .at(cx.span(call.expr), "the server counts this as a write")
                    .at(flag, "declared read-only here")
                    .help("remove the flag, or the command")
                    // A shared helper's write may be on a branch that only other functions take.
                    .unproven_if(call.may_be_skipped && cx.entry.is_library),
                ),
            );
        }
    }
}
