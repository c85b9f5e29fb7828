//! `swapped`: the signature and the header have two names exchanged.

use crate::checks::{Found, Input};
use crate::contract::{Described, TableName};
use crate::{Check, Diagnostic, Span};

/// A position that the header and the signature name differently.
struct Difference<'a> {
    place: String,
    line: Option<Span>,
    documented: &'a str,
    written: &'a str,
    is_prose: bool,
}

pub(crate) fn check(input: Input<'_>, found: &mut Found) {
    let differences = differences(input);
    for (at, one) in differences.iter().enumerate() {
        let is_mirror = |other: &&Difference<'_>| {
            is_same(one.documented, other.written) && is_same(other.documented, one.written)
        };
        if let Some(other) = differences[at + 1..].iter().find(is_mirror) {
            let title = format!(
                "the signature has `{}` and `{}` in each other's places",
                one.written, other.written
            );
            found.push(
                Diagnostic::new(Check::Swapped, title)
                    .at(
                        one.line,
                        format!("the signature passes `{}` as {}", one.written, one.place),
                    )
                    .at(other.line, format!("and `{}` as {}", other.written, other.place))
                    .help("exchange the two parameters in the signature")
                    .unproven_if(one.is_prose || other.is_prose),
            );
        }
    }
}

fn differences(input: Input<'_>) -> Vec<Difference<'_>> {
    let Some(described) = &input.contract.described else { return Vec::new() };
    let mut differences = Vec::new();
    for table in TableName::BOTH {
        let names: Vec<_> = match &described[table] {
            Described::Annotations(header) => (1..)
                .zip(&header.entries)
                .map(|(index, entry)| (index, entry.span, &*entry.name))
                .collect(),
            Described::Prose(lines) => {
                let word = |line: Span| first_word(&input.source.text[line.range()]);
                lines.iter().map(|&(index, line)| (index, Some(line), word(line))).collect()
            }
        };
        for (index, line, documented) in names {
            if let Some(entry) = input.contract.tables[table].at(index)
                && !is_same(documented, &entry.name)
            {
                let place = format!("{}[{index}]", table.lua());
                let is_prose = matches!(described[table], Described::Prose(_));
                differences.push(Difference {
                    place,
                    line,
                    documented,
                    written: &entry.name,
                    is_prose,
                });
            }
        }
    }
    differences
}

/// The `wait` of `KEYS[1] wait key` and of `KEYS[1] -> 'wait',`.
fn first_word(line: &str) -> &str {
    let words = line
        .split_once(']')
        .unwrap_or_default()
        .1
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    words.into_iter().find(|word| !word.is_empty()).unwrap_or_default()
}

/// `jobId` and `job_id` are one name.
fn is_same(one: &str, other: &str) -> bool {
    let letters = |name| str::chars(name).filter(|&c| c != '_').flat_map(char::to_lowercase);
    letters(one).eq(letters(other))
}
