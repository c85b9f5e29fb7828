//! `cross_slot`: under `cluster`, key templates that do not share a hash tag.

use crate::checks::{Found, Input};
use crate::contract::{Entry, Form, Piece};
use crate::{Check, Diagnostic};

/// A template, character by character.
#[derive(Clone, Copy, PartialEq)]
enum Atom<'a> {
    Char(char),
    Hole(&'a str),
}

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
    let mut templates =
        input.contract.tables.keys.entries.iter().filter_map(|entry| Some((entry, atoms(entry)?)));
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

fn atoms(entry: &Entry) -> Option<Vec<Atom<'_>>> {
    let Form::Template(pieces) = &entry.form else { return None };
    let mut atoms = Vec::new();
    for piece in pieces {
        match piece {
            Piece::Text(text) => atoms.extend(text.chars().map(Atom::Char)),
            Piece::Hole(name, _) => atoms.push(Atom::Hole(name)),
        }
    }
    Some(atoms)
}

/// What lies between the first `{` and the next `}` or, if that is nothing, the whole key.
fn hashed_part<'k, 'a>(key: &'k [Atom<'a>]) -> &'k [Atom<'a>] {
    let after_brace = key.splitn(2, |&atom| atom == Atom::Char('{')).nth(1).unwrap_or_default();
    match after_brace.iter().position(|&atom| atom == Atom::Char('}')) {
        Some(length @ 1..) => &after_brace[..length],
        _ => key,
    }
}

/// Two constant keys can share a slot without sharing a tag.
fn slot(hashed: &[Atom<'_>]) -> Option<u16> {
    let is_constant = hashed.iter().all(|atom| matches!(atom, Atom::Char(_)));
    is_constant.then(|| crc16::State::<crc16::XMODEM>::calculate(spell(hashed).as_bytes()) % 16384)
}

fn spell(atoms: &[Atom<'_>]) -> String {
    let spell = |atom: &Atom<'_>| match atom {
        Atom::Char(c) => c.to_string(),
        Atom::Hole(name) => format!("<{name}>"),
    };
    atoms.iter().map(spell).collect()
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
