//! `swapped`: the signature and the header have two names exchanged.

use super::Found;
use crate::contract::{Described, TableName};
use crate::{Check, Diagnostic, Script};

pub(super) fn check(script: Script<'_>, found: &mut Found) {
    let Some(described) = &script.contract.described else { return };
    let mut differing = Vec::new();
    for name in TableName::BOTH {
        let Described::Annotations(header) = &described[name] else { continue };
        let pairs = header.entries.iter().zip(&script.contract.tables[name].entries).enumerate();
        for (index, (documented, written)) in pairs {
            let names = (plain(&documented.name), plain(&written.name));
            if names.0 != names.1 {
                differing.push((
                    names,
                    format!("{}[{}]", name.lua(), index + 1),
                    documented,
                    written,
                ));
            }
        }
    }
    for (at, (names, place, documented, written)) in differing.iter().enumerate() {
        let mirrored =
            differing[at + 1..].iter().find(|(other, ..)| other.0 == names.1 && other.1 == names.0);
        if let Some((_, other_place, other_documented, other_written)) = mirrored {
            let title = format!(
                "the signature has `{}` and `{}` in each other's places",
                written.name, other_written.name
            );
            found.push(
                Diagnostic::new(Check::Swapped, title)
                    .at(
                        documented.span,
                        format!("the signature passes `{}` as {place}", written.name),
                    )
                    .at(
                        other_documented.span,
                        format!("and `{}` as {other_place}", other_written.name),
                    )
                    .help("exchange the two parameters in the signature"),
            );
        }
    }
}

/// `jobId` and `job_id` are one name.
fn plain(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}
