//! Checks across the scripts of a block, or the functions of a library. Equal templates are one key.

mod hash_field;
mod key_type;
mod usage;

pub use usage::KeyUsage;

use crate::Diagnostic;

/// A script's name, and what it does with its keys.
pub(crate) type Sibling<'a> = (&'a str, &'a KeyUsage);

/// The findings for the script at `own` among `all`.
pub(crate) fn check(own: usize, all: &[Sibling<'_>]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (template, key) in &all[own].1.0 {
        let users = all.iter().filter_map(|(name, usage)| Some((*name, usage.0.get(template)?)));
        let users: Vec<_> = users.collect();
        found.extend(key_type::check(template, key, &users));
        found.extend(hash_field::check(template, key, &users));
    }
    found
}
