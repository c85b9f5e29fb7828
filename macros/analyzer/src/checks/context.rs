//! What every check of a body gets, and the questions that many of them ask.

use super::Input;
use crate::Span;
use crate::analyse::{
    CommandCall, Depends, EntryPoint, Facts, Numeric, Origin, Reach, Sources, Value,
};
use crate::contract::{Entry, Shape};
use crate::kinds::Kinds;
use crate::lex::Token;
use crate::parse::ast::{Chunk, ExprId, ExprKind, MAIN, StmtId, StmtKind};

pub(crate) struct Context<'a> {
    pub(crate) input: Input<'a>,
    pub(crate) chunk: &'a Chunk<'a>,
    pub(crate) entry: EntryPoint<'a>,
    pub(crate) facts: &'a Facts<'a>,
    /// The expressions that can run, other than locals, strings and numbers.
    pub(crate) operations: Vec<(ExprId, &'a ExprKind<'a>)>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(
        input: Input<'a>,
        chunk: &'a Chunk<'a>,
        entry: EntryPoint<'a>,
        facts: &'a Facts<'a>,
    ) -> Self {
        let mut operations = Vec::new();
        for (index, expr) in chunk.exprs.iter().enumerate() {
            let is_leaf =
                matches!(expr.kind, ExprKind::Local(_) | ExprKind::String(_) | ExprKind::Number(_));
            if !is_leaf && !matches!(facts.reach(ExprId(index)), Reach::Dead) {
                operations.push((ExprId(index), &expr.kind));
            }
        }
        Self { input, chunk, entry, facts, operations }
    }

    /// The entry point's tokens: the whole script's, or a callback's.
    pub(crate) fn tokens(&self) -> &'a [Token] {
        let all = &self.input.lexed.tokens;
        if self.entry.function == MAIN {
            return all;
        }
        let Span { start, end } = self.chunk.span_of(self.entry.function);
        let [first, last] =
            [start, end].map(|at| all.partition_point(|token| token.span.start < at));
        &all[first..last]
    }

    pub(crate) fn span(&self, id: ExprId) -> Span {
        self.chunk[id].span
    }

    pub(crate) fn text(&self, id: ExprId) -> &'a str {
        &self.input.source.text[self.span(id).range()]
    }

    /// The expression's text in backticks, or `this` if it is long.
    pub(crate) fn quote(&self, id: ExprId) -> String {
        let text = self.text(id);
        if text.len() > 48 || text.contains('\n') { "this".to_owned() } else { format!("`{text}`") }
    }

    pub(crate) fn value(&self, id: ExprId) -> Value<'a> {
        self.facts.value(id)
    }

    pub(crate) fn is_live(&self, id: ExprId) -> bool {
        matches!(self.facts.reach(id), Reach::Live)
    }

    pub(crate) fn live_commands(&self) -> impl Iterator<Item = &'a CommandCall<'a>> {
        self.facts.commands.iter().filter(|call| call.reach == Reach::Live)
    }

    /// The statements that can run.
    pub(crate) fn statements(&self) -> impl Iterator<Item = (StmtId, &'a StmtKind)> {
        let all = self
            .chunk
            .statements
            .iter()
            .enumerate()
            .map(|(index, statement)| (StmtId(index), &statement.kind));
        all.filter(|&(id, _)| !matches!(self.facts.statement_reach(id), Reach::Dead))
    }

    /// The `return` statements that can give the reply, each with the value that Redis keeps.
    pub(crate) fn returns(&self) -> impl Iterator<Item = (StmtId, Option<ExprId>)> {
        self.facts.returns.iter().filter_map(|&id| match &self.chunk[id].kind {
            StmtKind::Return(values) if self.facts.statement_reach(id) != Reach::Dead => {
                Some((id, values.first().copied()))
            }
            _ => None,
        })
    }

    /// The entry that a value is, and its declared type's shape.
    pub(crate) fn declaration(&self, value: &Value<'_>) -> Option<(&'a Entry, &'a Shape)> {
        let Origin::Entry(table, index) = value.origin else { return None };
        let table = &self.input.contract.tables[table];
        table.at(index).zip(table.shape_at(index))
    }
}

/// Whether the value may be an accident of one call of a helper: an argument that was left out, or
/// one that a flag guards in a way that the analysis cannot relate to it.
pub(crate) fn is_accidental(value: &Value<'_>) -> bool {
    value.depends.contains(Depends::UNSURE)
        || (value.depends.contains(Depends::CALL) && value.kinds.only(Kinds::BARE))
}

/// Whether the value is a reply's or an argument's text, or else the number in `text or 0`.
pub(crate) fn is_text_or_default(value: &Value<'_>) -> bool {
    value.kinds == Kinds::SCALAR
        && value.numeric.contains(Numeric::DEFAULTED)
        && !value.numeric.contains(Numeric::CONVERTED)
        && (Sources::REPLY | Sources::ARGV).contains(value.sources)
}
