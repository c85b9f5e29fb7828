//! `same_key`: two keys with one template.

use crate::checks::{Found, Input};
use crate::contract::{Piece, atoms, spell};
use crate::{Check, Diagnostic};

/// A header's keys. A block's are compared once for all its scripts, where it is read.
pub(crate) fn check(input: Input<'_>, found: &mut Found) {
    let mut earlier = std::collections::HashMap::new();
    let own =
        input.contract.templates().filter(|(entry, _)| !input.contract.is_shared(&entry.name));
    for (entry, pieces) in own {
        if let Some(first) = earlier.insert(spell(&atoms(pieces)), entry) {
            let finding = same_key(&first.name, &entry.name, pieces);
            found.push(finding.at(entry.span, "").at(first.span, "the first"));
        }
    }
}

pub(crate) fn same_key(first: &str, second: &str, template: &[Piece]) -> Diagnostic {
    let template = spell(&atoms(template));
    let title = format!("the keys `{first}` and `{second}` have the same template, `{template}`");
    Diagnostic::new(Check::SameKey, title).help("change one of the templates, or remove one key")
}
