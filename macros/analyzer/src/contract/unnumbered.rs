//! Decides whether lines such as `-- ARGV.n` are a header or prose.

use super::header::{Line, has_numbers};
use super::undeclared::has_rust_type;
use super::{Signature, TableName, annotation};
use crate::Span;

/// A name that the Lua reads from `KEYS` or `ARGV`.
#[derive(Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub(crate) table: TableName,
    pub(crate) name: &'a str,
    /// The script may give the field a value itself.
    pub(crate) is_assigned: bool,
    /// As in `KEYS.job(id)`.
    pub(crate) is_called: bool,
    pub(crate) span: Span,
}

/// Whether the lines are a header without numbers: none has an index, and the Lua uses the name that one declares.
///
/// `mentions` is `None` if the Lua does not parse.
pub(crate) fn is_unnumbered(
    lines: &[Line<'_>],
    signature: &Signature,
    mentions: Option<&[Mention<'_>]>,
) -> bool {
    let counts = |line: &Line<'_>| {
        let Some((table, name)) = annotation::name_of(line) else { return false };
        let entry =
            annotation::parse_unnumbered(table, 1, line, signature.block.is_some()).entry.ok();
        let Some(mentions) = mentions else { return entry.is_some() };
        mentions.iter().filter(|it| it.table == table && it.name == name).any(|it| match &entry {
            // Older scripts set `ARGV.n` themselves, and describe it in a comment without a Rust type.
            Some(entry) => !it.is_assigned || has_rust_type(entry),
            // A malformed line is prose beside a signature. Without one, its error is worth reporting.
            None => !it.is_assigned && signature.entries.is_none(),
        })
    };
    lines.iter().any(counts) && !has_numbers(lines)
}

/// `KEYS.lock`, or `ARGV['end']` for a name that cannot follow a dot.
#[must_use]
pub fn spell_name(table: TableName, name: &str) -> String {
    let is_keyword = full_moon::tokenizer::Symbol::from_str(name, full_moon::LuaVersion::lua51());
    if name.is_ascii() && is_keyword.is_none() {
        format!("{}.{name}", table.lua())
    } else {
        format!("{}['{name}']", table.lua())
    }
}
