//! Where each name is declared and used, for an editor.

use super::{Obstacle, Use};
use crate::Span;
use crate::contract::{Contract, Entry, TableName};
use crate::parse::ast::{Chunk, ExprKind};

/// The name of a key or an argument, in one script or in one function of a library.
#[derive(Debug)]
pub struct Name {
    /// The library's function that has it.
    pub function: Option<String>,
    /// Its table.
    pub table: TableName,
    /// The name itself.
    pub name: String,
    /// Each place where the header spells it: its own line, and the holes that are the same parameter.
    pub declarations: Vec<Span>,
    /// Its uses in the Lua. A Rust parameter or `#[key]` of this name has its span in the `Declaration`.
    pub uses: Vec<NameUse>,
}

/// One `KEYS.name` or `ARGV['name']`.
#[derive(Debug)]
pub struct NameUse {
    /// The whole expression.
    pub whole: Span,
    /// What follows the dot, or the string with its quotes.
    pub field: Span,
}

/// Every declared name. If the Lua does not parse, there is no `chunk`, and no uses are known.
pub(crate) fn for_editor(
    text: &str,
    chunk: Option<&Chunk<'_>>,
    uses: &[Use],
    contract: &Contract,
    function: Option<&str>,
) -> Vec<Name> {
    let place = |one: &Use| match chunk?[one.expr].kind {
        ExprKind::Index(_, key) if !matches!(one.obstacle, Some(Obstacle::Indirect(_))) => {
            Some(NameUse { whole: one.span, field: chunk?[chunk?.bare(key)].span })
        }
        _ => None,
    };
    let mut all = Vec::new();
    for table in TableName::BOTH {
        for name in contract.names(table) {
            let own: Vec<_> =
                contract.own_entries(table).filter(|entry| entry.name == name).collect();
            let mut declarations: Vec<_> = own.iter().filter_map(|it| spelling(text, it)).collect();
            // A template's own name is no parameter, so a hole of that name is something else.
            if own.iter().all(|entry| entry.template().is_none()) {
                let keys = contract.own_entries(TableName::Keys);
                declarations.extend(keys.flat_map(|it| holes(text, it, name)));
            }
            let uses = uses.iter().filter(|one| one.table == table && one.name == name);
            let (function, name) = (function.map(str::to_owned), name.to_owned());
            let uses = uses.filter_map(place).collect();
            all.push(Name { function, table, name, declarations, uses });
        }
    }
    all
}

/// Where an annotation spells its entry's name.
fn spelling(text: &str, entry: &Entry) -> Option<Span> {
    let span = entry.span?;
    let line = &text[span.range()];
    // The name follows `KEYS.` or `KEYS[1]`, and `ARGV` is as long.
    let table = "KEYS".len();
    let head = if line[table..].starts_with('.') { table } else { line.find(']')? };
    let start = span.start + head + line[head..].find(&entry.name)?;
    Some(Span::new(start, start + entry.name.len()))
}

/// Where a template spells the hole `name`.
fn holes(text: &str, entry: &Entry, name: &str) -> Vec<Span> {
    let (Some(_), Some(span)) = (entry.template(), entry.span) else { return Vec::new() };
    let starts = text[span.range()].match_indices(name).map(|(at, _)| span.start + at);
    let is_hole = |it: &Span| {
        let before = text[..it.start].trim_end();
        before.ends_with('<')
            && !before.ends_with("\\<")
            && text[it.end..].trim_start().starts_with([':', '>'])
    };
    starts.map(|start| Span::new(start, start + name.len())).filter(is_hole).collect()
}
