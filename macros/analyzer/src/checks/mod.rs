//! The checks: a file each, over the analysis' results.
//!
//! An error must be a proof, so a check that makes errors looks only at [`Reach::Live`] code.

mod aliased_key;
mod command;
mod constant_condition;
mod counts;
mod cross_slot;
mod escape;
mod extra_value;
mod global;
mod header_mismatch;
mod indices;
mod key_as_value;
mod lossy_reply;
mod missing_value;
mod native_cas;
mod no_header;
mod read_only;
mod reply;
mod reserved_error;
mod scan;
mod swapped;
mod text_order;
mod types;
mod undeclared_key;
mod unknown_command;
mod unused;
mod version;

pub(crate) use no_header::reads_any_entry;

use crate::analyse::{CommandCall, Facts, Kinds, Marks, Origin, Reach, Value};
use crate::contract::{Entry, Shape};
use crate::parse::ast::{Chunk, ExprId, ExprKind, StmtId, StmtKind};
use crate::{Diagnostic, Script, Span};

type Found = Vec<Diagnostic>;

/// The checks that need no syntax tree, and so run even when the body does not parse.
pub(crate) fn declaration(script: Script<'_>, found: &mut Found) {
    for check in
        [counts::check, swapped::check, header_mismatch::check, cross_slot::check, escape::check]
    {
        check(script, found);
    }
}

pub(crate) fn body<'a>(
    script: Script<'a>,
    chunk: &'a Chunk<'a>,
    facts: &'a Facts<'a>,
    found: &mut Found,
) {
    let mut operations = Vec::new();
    for (index, expr) in chunk.exprs.iter().enumerate() {
        let is_leaf =
            matches!(expr.kind, ExprKind::Local(_) | ExprKind::String(_) | ExprKind::Number(_));
        if !is_leaf && !matches!(facts.reach(ExprId(index)), Reach::Dead) {
            operations.push((ExprId(index), &expr.kind));
        }
    }
    let cx = Context { script, chunk, facts, operations };
    for check in [
        no_header::check,
        indices::check,
        global::check,
        unknown_command::check,
        command::check,
        read_only::check,
        version::check,
        types::check,
        reply::check,
        reserved_error::check,
        undeclared_key::check,
        key_as_value::check,
        unused::check,
        constant_condition::check,
        missing_value::check,
        text_order::check,
        lossy_reply::check,
        extra_value::check,
        scan::check,
        native_cas::check,
        aliased_key::check,
    ] {
        check(&cx, found);
    }
}

struct Context<'a> {
    script: Script<'a>,
    chunk: &'a Chunk<'a>,
    facts: &'a Facts<'a>,
    /// The expressions that can run, other than locals, strings and numbers.
    operations: Vec<(ExprId, &'a ExprKind<'a>)>,
}

impl<'a> Context<'a> {
    fn span(&self, id: ExprId) -> Span {
        self.chunk[id].span
    }

    fn text(&self, id: ExprId) -> &'a str {
        &self.script.source.text[self.span(id).range()]
    }

    /// The expression's text in backticks, or `this` if it is long.
    fn quote(&self, id: ExprId) -> String {
        let text = self.text(id);
        if text.len() > 48 || text.contains('\n') { "this".to_owned() } else { format!("`{text}`") }
    }

    fn value(&self, id: ExprId) -> Value<'a> {
        self.facts.value(id)
    }

    fn is_live(&self, id: ExprId) -> bool {
        matches!(self.facts.reach(id), Reach::Live)
    }

    fn live_commands(&self) -> impl Iterator<Item = &'a CommandCall<'a>> {
        self.facts.commands.iter().filter(|call| call.reach == Reach::Live)
    }

    /// The statements that can run.
    fn statements(&self) -> impl Iterator<Item = (StmtId, &'a StmtKind)> {
        let all = self
            .chunk
            .statements
            .iter()
            .enumerate()
            .map(|(index, statement)| (StmtId(index), &statement.kind));
        all.filter(|&(id, _)| !matches!(self.facts.statement_reach(id), Reach::Dead))
    }

    /// The `return` statements that can give the reply, each with the value that Redis keeps.
    fn returns(&self) -> impl Iterator<Item = (StmtId, Option<ExprId>)> {
        self.facts.returns.iter().filter_map(|&id| match &self.chunk[id].kind {
            StmtKind::Return(values) if self.facts.statement_reach(id) != Reach::Dead => {
                Some((id, values.first().copied()))
            }
            _ => None,
        })
    }

    /// The entry that a value is, and its declared type's shape.
    fn declaration(&self, value: &Value<'_>) -> Option<(&'a Entry, &'a Shape)> {
        let Origin::Entry(table, index) = value.origin else { return None };
        let table = &self.script.contract.tables[table];
        table.at(index).zip(table.shape_at(index))
    }
}

/// Whether the value may be an accident of one call of a helper: an argument that was left out, or
/// one that a flag guards in a way that the analysis cannot relate to it.
fn is_accidental(value: &Value<'_>) -> bool {
    value.marks.contains(Marks::UNSURE)
        || (value.marks.contains(Marks::PASSED) && value.kinds.only(Kinds::BARE))
}

/// Whether the value is a reply's or an argument's text, or else the number in `text or 0`.
fn is_text_or_default(value: &Value<'_>) -> bool {
    let sources = value.marks & (Marks::SOURCES | Marks::CONVERTED);
    value.kinds == Kinds::SCALAR
        && value.marks.contains(Marks::DEFAULTED)
        && (Marks::FROM_REPLY | Marks::FROM_ARGV).contains(sources)
}
