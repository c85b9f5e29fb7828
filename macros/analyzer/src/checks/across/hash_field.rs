//! `hash_field`: a field that is read differs by a slip from one that is written.
//!
//! Plain commands may use the hash too, so a field that no script writes is no finding by itself.

use std::collections::{BTreeMap, BTreeSet};

use super::usage::{Field, UsedKey};
use crate::{Check, Diagnostic};

/// Among shorter words, too many differ by one letter.
const SHORTEST: usize = 4;
/// Comparing two names costs the product of their lengths.
const LONGEST: usize = 64;

/// Reports each field of `own` whose name nearly matches another on this key.
///
/// `scripts` are all the scripts that use the key, `own` among them.
pub(super) fn check(
    template: &str,
    own: &UsedKey,
    scripts: &[(&str, &UsedKey)],
) -> Vec<Diagnostic> {
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for &(script, key) in scripts {
        key.fields.iter().for_each(|it| by_name.entry(&*it.name).or_default().push((script, it)));
    }
    // A name that one command writes and another reads is spelled as it was meant.
    let is_confirmed = |name: &str| {
        let uses = &by_name[name];
        uses.iter().any(|(_, it)| it.is_write)
            && uses.iter().any(|(_, it)| it.is_read())
            && uses.len() > 1
    };
    // A script that reads both names, or writes both, knows that there are two.
    let are_known_apart = |one: &Field, other: &str| {
        let has = |key: &UsedKey, name| {
            key.fields.iter().any(|it| it.name == name && it.is_write == one.is_write)
        };
        scripts.iter().any(|(_, key)| has(key, &*one.name) && has(key, other))
    };
    let mut seen = BTreeSet::new();
    let suspects = own.fields.iter().filter(|it| seen.insert(&it.name) && !is_confirmed(&it.name));
    let finding = |field: &Field| {
        let (&meant, uses) = by_name.iter().find(|(name, uses)| {
            is_slip(&field.name, name)
                && (is_confirmed(name) || (field.is_read() && uses.iter().any(|it| it.1.is_write)))
                && !are_known_apart(field, name)
        })?;
        let (script, other) = uses.iter().find(|(_, it)| it.is_write)?;
        let title = format!("`{}` is probably the field `{meant}`, misspelt", field.name);
        let lack =
            if field.is_write { "no other script reads this" } else { "no script writes this" };
        Some(
            Diagnostic::new(Check::HashField, title)
                .at(field.place.span, lack)
                .note(format!(
                    "`{script}` writes `{meant}` into `{template}` at {}",
                    other.place.position
                ))
                .help("spell both the same"),
        )
    };
    suspects.filter_map(finding).collect()
}

impl Field {
    fn is_read(&self) -> bool {
        !self.is_write || self.is_counted
    }
}

/// `attemps` for `attempts`, or `runAt` for `run_at`. These are two names: `line1` and `line2`, `mtime` and `ctime`,
/// `user_id` and `user_ip`.
fn is_slip(one: &str, other: &str) -> bool {
    let [a, b] = [one, other].map(|name| name.replace(['_', '-'], "").to_lowercase());
    let is_word = |name: &str| name.chars().all(char::is_alphabetic) && name.len() <= LONGEST;
    let has_own_start = a.len() == b.len() && a.chars().skip(1).eq(b.chars().skip(1));
    let is_typo = || {
        is_word(&a)
            && is_word(&b)
            && own_letters(one, other).max(own_letters(other, one)) >= SHORTEST
            && strsim::osa_distance(&a, &b) == 1
    };
    one != other && (a == b || (!has_own_start && is_typo()))
}

/// The length of the words in `name` that `other` lacks.
fn own_letters(name: &str, other: &str) -> usize {
    let is_own = |word: &&str| other.split(['_', '-']).all(|it| it != *word);
    name.split(['_', '-']).filter(is_own).map(str::len).sum()
}
