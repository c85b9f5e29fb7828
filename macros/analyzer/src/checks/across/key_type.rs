//! `key_type`: two scripts use one key as different types.

use std::cmp::Reverse;

use super::usage::UsedKey;
use crate::{Check, CheckSet, Diagnostic};

/// `users` are all the scripts that use the key, `own` among them.
pub(super) fn check(
    template: &str,
    own: &UsedKey,
    users: &[(&str, &UsedKey)],
) -> Option<Diagnostic> {
    // A script that asks for the type, or that uses two, shows that the key changes its type on purpose.
    if own.is_scratch || users.iter().any(|(_, key)| key.is_probed || key.types.len() > 1) {
        return None;
    }
    let lasting = users.iter().filter(|(_, key)| !key.is_scratch);
    let typed: Vec<_> =
        lasting.filter_map(|(name, key)| Some((name, key, key.types.first()?))).collect();
    // The mistake is likeliest where few agree. In a tie, the script that makes the key is taken as right.
    let (other, _, (usual, there)) = typed.iter().min_by_key(|(_, key, (ty, _))| {
        Reverse((typed.iter().filter(|(.., it)| it.0 == *ty).count(), key.is_made))
    })?;
    let (ty, here) = own.types.first().filter(|(ty, _)| ty != usual)?;
    let (ty, usual) = (ty.name()?, usual.name()?);
    let title = format!("`{template}` is a {ty} here, but a {usual} in `{other}`");
    Some(
        Diagnostic::new(Check::KeyType, title)
            .at(here.span, "one of the two fails with `WRONGTYPE` after the other")
            .note(format!("`{other}` uses it at {}", there.position))
            .help("one key holds one type")
            .in_set(CheckSet::Third),
    )
}
