//! The option `once` on a script that may not write. No `allow` could make that work.

use crate::Diagnostic;
use crate::checks::{Found, Input};

pub(crate) fn check(input: Input<'_>, found: &mut Found) {
    let flag = input.shebang.and_then(|shebang| shebang.no_writes);
    if flag.is_some() && input.options.once.is_some() {
        found.push(
            Diagnostic::unnamed("a `no-writes` script cannot have `once`, which writes a marker")
                .at(flag, "declared read-only here")
                .help("remove `once`: a script that only reads is safe to run again"),
        );
    }
}
