//! Takes a script, or a library of functions, through the stages.

mod library;
mod outcome;
mod plan;
mod script;

use std::path::Path;

pub use library::is_library;
pub use outcome::{Callback, Library, LibraryFunction, Report};
pub use plan::RequestedFunction;

use crate::contract::Signature;
use crate::{Diagnostic, Loaded, Loader, Options, Source};

/// Checks the script at `path`, which is relative to `root`.
#[must_use]
pub fn check_file(root: &Path, path: &str, signature: &Signature, options: &Options) -> Report {
    check(Loader::new(root).file(path), signature, options)
}

/// Checks `text` as if it were the file at `path`.
#[must_use]
pub fn check_text(
    root: &Path,
    path: &str,
    text: &str,
    signature: &Signature,
    options: &Options,
) -> Report {
    check(Loader::new(root).bytes(path, text.as_bytes()), signature, options)
}

/// Checks a script that has been loaded.
#[must_use]
pub fn check(loaded: Loaded, signature: &Signature, options: &Options) -> Report {
    run(loaded, |source| script::check(source, Some(signature), options))
}

/// Checks a library that has been loaded. The report has a `library` in place of a `contract`.
#[must_use]
pub fn check_library(loaded: Loaded, requests: &[RequestedFunction], options: &Options) -> Report {
    run(loaded, |source| library::check(source, Some(requests), options))
}

/// Checks a script or a library that no Rust declaration names. Code without a header may use any entries.
#[must_use]
pub fn check_undeclared(loaded: Loaded, options: &Options) -> Report {
    if is_library(&loaded.source) {
        run(loaded, |source| library::check(source, None, options))
    } else {
        run(loaded, |source| script::check(source, None, options))
    }
}

/// Runs the `stages` if the text could be loaded. They only borrow it, so it is put into their report here.
fn run(
    Loaded { source, failure }: Loaded,
    stages: impl FnOnce(&Source) -> Result<Report, Diagnostic>,
) -> Report {
    let checked = failure.map_or_else(|| stages(&source), Err);
    let mut report = checked.unwrap_or_else(|error| Report::failed(vec![error]));
    report.gave_up.sort_unstable();
    report.gave_up.dedup();
    Report { source, ..report }
}
