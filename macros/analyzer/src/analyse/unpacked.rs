//! Finds lists that the script passes to `unpack` whole, which only works up to a length.

use std::collections::HashMap;

use super::{Facts, Numeric, Origin, Reach};
use crate::contract::{PerTable, TableName};
use crate::parse::ast::{
    Assigned, CallExpr, Chunk, ExprId, ExprKind, Loop, LoopKind, StmtKind, Unary, VarId,
};

pub(crate) fn unpacked(chunk: &Chunk<'_>, facts: &Facts<'_>) -> PerTable<bool> {
    let finder = Finder { chunk, facts };
    let mut unpacked = PerTable::default();
    let mut copies = None;
    for (index, expr) in chunk.exprs.iter().enumerate() {
        let ExprKind::Call(call) = &expr.kind else { continue };
        if facts.reach(ExprId(index)) == Reach::Dead || !finder.unpacks_to_the_end(call) {
            continue;
        }
        let copy = || {
            let (table, after) = *copies
                .get_or_insert_with(|| finder.copies())
                .get(&chunk.variable(call.args[0])?)?;
            (expr.span.start >= after).then_some(table)
        };
        if let Some(table) = finder.table(call.args[0]).or_else(copy) {
            unpacked[table] = true;
        }
    }
    unpacked
}

#[derive(Clone, Copy)]
struct Finder<'a> {
    chunk: &'a Chunk<'a>,
    facts: &'a Facts<'a>,
}

impl Finder<'_> {
    /// Slices with a moving start or their own end are how scripts avoid the limit.
    fn unpacks_to_the_end(self, call: &CallExpr) -> bool {
        let is_constant = |&id: &ExprId| self.facts.value(id).as_count().is_some();
        self.facts.value(call.callee).is_builtin("unpack")
            && match call.args[..] {
                [_] => true,
                [_, from] => is_constant(&from),
                [list, from, to] => {
                    is_constant(&from)
                        && self.measured(to).is_some_and(|measured| self.is_same(measured, list))
                }
                _ => false,
            }
    }

    fn is_same(self, a: ExprId, b: ExprId) -> bool {
        (self.table(a).is_some() && self.table(a) == self.table(b))
            || (self.chunk.variable(a).is_some()
                && self.chunk.variable(a) == self.chunk.variable(b))
    }

    fn table(self, id: ExprId) -> Option<TableName> {
        match self.facts.value(id).origin {
            Origin::Entries(table) => Some(table),
            _ => None,
        }
    }

    /// The `t` of `#t`.
    fn measured(self, id: ExprId) -> Option<ExprId> {
        match *self.chunk.kind(id) {
            ExprKind::Unary(Unary::Length, table) => Some(table),
            _ => None,
        }
    }

    /// The variables that a loop fills with an item for every entry, and where that loop ends.
    fn copies(self) -> HashMap<VarId, (TableName, usize)> {
        let mut copies = HashMap::new();
        for statement in &self.chunk.statements {
            let StmtKind::Loop(repeated) = &statement.kind else { continue };
            let Some((table, step)) = self.walks(repeated) else { continue };
            // A branch could skip items, leave early, or send and empty the table.
            let appended: Option<Vec<_>> =
                repeated.body.iter().map(|&id| self.appended_to(&self.chunk[id].kind)).collect();
            let appended: Vec<_> = appended.into_iter().flatten().flatten().collect();
            for &variable in &appended {
                if self.chunk[variable].assigned == Assigned::Never
                    && appended.iter().filter(|&&other| other == variable).count() >= step
                {
                    copies.insert(variable, (table, statement.span.end));
                }
            }
        }
        copies
    }

    /// The table that a loop walks to its end, and its step.
    fn walks(self, repeated: &Loop) -> Option<(TableName, usize)> {
        match &repeated.kind {
            LoopKind::Numeric(_, bounds) => {
                self.facts.value(bounds[0]).as_count()?;
                let step =
                    bounds.get(2).map_or(Some(1), |&step| self.facts.value(step).as_count())?;
                Some((self.table(self.measured(bounds[1])?)?, step))
            }
            LoopKind::Generic(_, values) => match self.chunk.kind(values[0]) {
                ExprKind::Call(call) if self.facts.value(values[0]).origin == Origin::Iterator => {
                    Some((self.table(*call.args.first()?)?, 1))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// For a statement without branches, the table that it adds an item to, if any.
    #[expect(clippy::option_option, reason = "a branch, no append, or this table")]
    fn appended_to(self, statement: &StmtKind) -> Option<Option<VarId>> {
        Some(match statement {
            StmtKind::Assign(targets, _) => match self.chunk[targets[0]].kind {
                // A position that depends on an entry can repeat.
                ExprKind::Index(table, key)
                    if self.facts.value(key).sources.is_empty()
                        && !self.facts.value(key).numeric.contains(Numeric::CONVERTED)
                        && self.facts.value(key).as_number().is_none() =>
                {
                    self.chunk.variable(table)
                }
                _ => None,
            },
            StmtKind::Call(call) => match self.chunk.kind(*call) {
                ExprKind::Call(call)
                    if self.facts.value(call.callee).is_builtin("table.insert") =>
                {
                    self.chunk.variable(*call.args.first()?)
                }
                _ => None,
            },
            StmtKind::Local(..) => None,
            _ => return None,
        })
    }
}
