//! Says why a server does not have a library, and what to do.

use crate::Error;
use crate::client::Failure;
use crate::command::Command;
use crate::script::LibraryText;

/// The whole reply to a call of a function that the server does not have.
pub(super) const NOT_FOUND: &str = "ERR Function not found";

const TOO_OLD: &str =
    "this server has no Redis Functions, which came with Redis 7.0; upgrade it, or use a script";

/// Whether the server knows neither `FCALL` nor `FUNCTION`.
pub(super) fn has_no_functions(text: &str) -> bool {
    let name = text.strip_prefix("ERR unknown command ").and_then(|rest| rest.get(1..));
    name.is_some_and(|name| name.starts_with("FCALL") || name.starts_with("FUNCTION"))
}

/// A better message for an error reply to a call of one of `library`'s functions.
pub(crate) fn explain(library: &LibraryText, text: &str) -> Option<String> {
    let LibraryText { own_name: name, module, .. } = library;
    match (text, library.suffix) {
        (NOT_FOUND, None) => Some(format!(
            "Function not found: the server's library `{name}` may be another version, which only \
             `{module}::LIBRARY.load()` replaces; or the function ran, and returned these words"
        )),
        (NOT_FOUND, Some(_)) => Some(format!(
            "Function not found, so the last attempt did not run: the server lost the library `{name}` \
             or could not load it, or the library registers no such name"
        )),
        _ => has_no_functions(text).then(|| TOO_OLD.to_owned()),
    }
}

/// The error for a call whose library is not on the server, when the server also refused to load it.
pub(super) fn missing_and_refused(command: &Command, refusal: Failure) -> Failure {
    let (Some(script), Some(function)) = (command.script(), command.function()) else {
        return refusal;
    };
    let LibraryText { own_name: name, module, .. } = function.library;
    let advice = match refusal.code() {
        Some("NOPERM") => format!(
            "allow `+function|load`, or run `{module}::LIBRARY.load()` as a user who has it"
        ),
        Some("READONLY") => format!(
            "a replica gets libraries from its primary, so run `{module}::LIBRARY.load()` there"
        ),
        _ => advice(&refusal).to_owned(),
    };
    let what = format!("the server lacks the library `{name}`, and it cannot be loaded");
    Failure::known(reworded(refusal, &what, &advice).in_script(script))
}

pub(super) fn cannot_load(library: &LibraryText, refusal: Failure) -> Error {
    let advice = match refusal.code() {
        Some("NOPERM") => "allow `+function|load`",
        _ => advice(&refusal),
    };
    reworded(refusal, &format!("the library `{}` cannot be loaded", library.own_name), advice)
}

pub(super) fn cannot_prune(library: &LibraryText, refusal: Failure) -> Error {
    let advice = match refusal.code() {
        Some("NOPERM") => "allow `+function|list +function|delete`, and on a cluster `+eval ~??`",
        Some("CROSSSLOT") => {
            "this client cannot send it to a chosen node, so use a blocking connection"
        }
        _ => advice(&refusal),
    };
    reworded(refusal, &format!("the library `{}` cannot be pruned", library.own_name), advice)
}

fn advice(refusal: &Failure) -> &'static str {
    match (refusal.code(), refusal.text().unwrap_or_default()) {
        (Some("READONLY"), _) => "do it on the primary, whose replicas follow",
        (Some("OOM"), _) => "free some memory, or raise `maxmemory`",
        (_, text) if text.starts_with("ERR Function ") && text.ends_with(" already exists") => {
            "another library has a function of that name; rename one, or do without `fixed_names`"
        }
        _ => "",
    }
}

/// Keeps the refusal's kind, code and source.
fn reworded(refusal: Failure, what: &str, advice: &str) -> Error {
    let is_too_old = refusal.text().is_some_and(has_no_functions);
    let error = refusal.into_error(None);
    let why = if is_too_old { TOO_OLD } else { error.message().trim_end_matches('.') };
    let parts: Vec<_> = [why, advice].into_iter().filter(|part| !part.is_empty()).collect();
    let message = format!("{what}: {}", parts.join("; "));
    error.with_message(message)
}
