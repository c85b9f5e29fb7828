//! `header_mismatch`: a prose header numbers more entries than the signature has.

use super::counts::{amount, with_signature};
use crate::checks::{Found, Input};
use crate::contract::{Described, TableName};
use crate::{Check, Diagnostic};

pub(crate) fn check(input: Input<'_>, found: &mut Found) {
    let Some(described) = &input.contract.described else { return };
    for name in TableName::BOTH {
        let written = &input.contract.tables[name];
        if let Described::Prose(lines) = &described[name]
            && let Some(&(highest, line)) = lines.iter().max()
            && written.list().is_none()
            && highest > written.fixed()
        {
            let title = format!(
                "the header mentions {}[{highest}], but the signature has {}",
                name.lua(),
                amount(name, written)
            );
            let finding =
                Diagnostic::new(Check::HeaderMismatch, title).at(line, "not in the signature");
            found.push(with_signature(finding, input, name).help(
                "add the missing parameter; if the header is out of date, write \
                 `allow(header_mismatch)`",
            ));
        }
    }
}
