//! The contract of a script that no Rust declaration names.
//!
//! Such a script may come from a project in any language, where `-- KEYS[1] the wait list` is prose.

use super::annotation::Annotation;
use super::{
    Contract, Entry, Form, Line, Mention, PerTable, Piece, Signature, Table, declared, header,
    is_unnumbered, reply,
};
use crate::Diagnostic;

/// A header counts if each of its entries is a valid annotation, or if one of them has a Rust type.
/// Otherwise nothing is known about the entries, except that there are `numkeys` keys.
pub(crate) fn undeclared(
    lines: &[Line<'_>],
    numkeys: Option<usize>,
    mentions: Option<&[Mention<'_>]>,
    found: &mut Vec<Diagnostic>,
) -> Contract {
    let unwritten = &Signature::default();
    if is_unnumbered(lines, unwritten, mentions) {
        return declared(lines, unwritten, mentions, found);
    }
    let header = header::sort(lines, unwritten, false);
    let entries: Vec<_> = header.entries.keys.iter().chain(&header.entries.argv).collect();
    if entries.iter().any(|line| line.entry.as_ref().is_ok_and(has_rust_type)) {
        return declared(lines, unwritten, Some(&[]), found);
    }
    let mut contract = declared(lines, unwritten, Some(&[]), &mut Vec::new());
    contract.reply = Some(reply::unless_prose(&header.return_lines()));
    let is_bare = |line: &&Annotation| line.entry.as_ref().is_ok_and(|entry| entry.ty.is_none());
    if entries.is_empty() || !entries.iter().all(is_bare) || !contract.is_whole() {
        let unknown = || Table { entries: Vec::new(), broken: true };
        contract.tables = PerTable { keys: numkeys.map_or_else(unknown, keys), argv: unknown() };
        contract.parameters.clear();
        contract.prose_entries = Some(entries.iter().map(|line| line.span).collect());
    }
    contract
}

pub(super) fn has_rust_type(entry: &Entry) -> bool {
    let is_typed_hole = |piece: &Piece| matches!(piece, Piece::Hole(_, Some(_)));
    entry.ty.as_ref().is_some_and(|ty| !ty.reads_as_prose())
        || entry.template().is_some_and(|pieces| pieces.iter().any(is_typed_hole))
}

fn keys(count: usize) -> Table {
    let key = |index| Entry::new(&format!("_key{index}"), Form::One);
    Table { entries: (1..=count).map(key).collect(), broken: false }
}
