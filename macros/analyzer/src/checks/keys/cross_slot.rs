//! `cross_slot`: under `cluster`, key templates that do not share a hash tag.

use crate::checks::{Found, Input};
use crate::contract::{Atom, atoms, hashed_part, spell};
use crate::{Check, Diagnostic};

pub(crate) fn check(input: Input<'_>, found: &mut Found) {
    if !input.options.cluster {
        return;
    }
    if let Some(flag) = input.shebang.and_then(|shebang| shebang.no_cluster) {
        let finding = Diagnostic::new(
            Check::CrossSlot,
            "the script is declared `cluster`, but refuses to run on one",
        );
        found
            .push(finding.at(flag, "a cluster rejects this").help("remove the flag or the option"));
    }
    let mut templates = input.contract.templates().map(|(entry, pieces)| (entry, atoms(pieces)));
    let Some((first, first_atoms)) = templates.next() else { return };
    for (entry, atoms) in templates {
        let (expected, actual) = (hashed_part(&first_atoms), hashed_part(&atoms));
        if expected == actual
            || slot(expected).is_some_and(|expected| slot(actual) == Some(expected))
        {
            continue;
        }
        let (one, other) = proposal(&first_atoms, &atoms);
        let mut help = format!("put the same text in braces in both, as in `{one}` and `{other}`");
        if expected.len() == first_atoms.len() && slot(expected).is_none() {
            help += ";\nif a hole's value holds the tag, write `allow(cross_slot)`: each call is still checked";
        }
        found.push(
            Diagnostic::new(
                Check::CrossSlot,
                format!("the keys `{}` and `{}` do not share a hash tag", first.name, entry.name),
            )
            .at(entry.span, format!("its slot comes from `{}`", spell(actual)))
            .at(first.span, format!("its slot comes from `{}`", spell(expected)))
            .help(help),
        );
    }
}

/// Two constant keys can share a slot without sharing a tag.
fn slot(hashed: &[Atom<'_>]) -> Option<u16> {
    let is_constant = hashed.iter().all(|atom| matches!(atom, Atom::Char(_)));
    is_constant.then(|| crc16::State::<crc16::XMODEM>::calculate(spell(hashed).as_bytes()) % 16384)
}

/// Suggests both keys with a shared hash tag: braces around a hole that both have, or else around their common start,
/// or else a new `{tag}:` in front.
fn proposal(one: &[Atom<'_>], other: &[Atom<'_>]) -> (String, String) {
    let [one, other] = [one, other].map(|key| {
        key.iter()
            .copied()
            .filter(|atom| !matches!(atom, Atom::Char('{' | '}')))
            .collect::<Vec<_>>()
    });
    let shared_hole = one.iter().find(|atom| matches!(atom, Atom::Hole(_)) && other.contains(atom));
    let common = one.iter().zip(&other).take_while(|(a, b)| a == b).count();
    let tag = |key: &[Atom<'_>]| {
        let (start, end) =
            match shared_hole.and_then(|hole| key.iter().position(|atom| atom == hole)) {
                Some(at) => (at, at + 1),
                None if common > 0 => (0, common),
                None => return format!("{{tag}}:{}", spell(key)),
            };
        format!("{}{{{}}}{}", spell(&key[..start]), spell(&key[start..end]), spell(&key[end..]))
    };
    (tag(&one), tag(&other))
}
