//! Finds lists that the script passes to `unpack` whole, which only works up to a length.

use std::collections::HashMap;

use super::Context;
use crate::analyse::{History, Origin};
use crate::contract::{PerTable, TableName};
use crate::parse::ast::{
    Assigned, CallExpr, ExprId, ExprKind, Loop, LoopKind, StmtKind, Unary, VarId,
};

pub(super) fn tables(cx: &Context<'_>) -> PerTable<bool> {
    let (mut unpacked, mut copies) = (PerTable::default(), None);
    for &(id, kind) in &cx.operations {
        if let ExprKind::Call(call) = kind
            && cx.unpacks_to_the_end(call)
        {
            let copy = || {
                let (table, after) = *copies
                    .get_or_insert_with(|| cx.copies())
                    .get(&cx.chunk.variable(call.args[0])?)?;
                (cx.span(id).start >= after).then_some(table)
            };
            cx.table(call.args[0]).or_else(copy).inspect(|&table| unpacked[table] = true);
        }
    }
    unpacked
}

impl Context<'_> {
    /// Whether the call unpacks a list up to its end. `unpack(t, i, i + 999)` is how scripts avoid the limit.
    fn unpacks_to_the_end(&self, call: &CallExpr) -> bool {
        let is_constant = |&id: &ExprId| self.value(id).as_count().is_some();
        self.value(call.callee).is_builtin("unpack")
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

    fn is_same(&self, a: ExprId, b: ExprId) -> bool {
        (self.table(a).is_some() && self.table(a) == self.table(b))
            || (self.chunk.variable(a).is_some()
                && self.chunk.variable(a) == self.chunk.variable(b))
    }

    fn table(&self, id: ExprId) -> Option<TableName> {
        match self.value(id).origin {
            Origin::Entries(table) => Some(table),
            _ => None,
        }
    }

    /// The `t` of `#t`.
    fn measured(&self, id: ExprId) -> Option<ExprId> {
        match *self.chunk.kind(id) {
            ExprKind::Unary(Unary::Length, table) => Some(table),
            _ => None,
        }
    }

    /// The variables that a loop fills with an item for every entry, and where that loop ends.
    fn copies(&self) -> HashMap<VarId, (TableName, usize)> {
        let mut copies = HashMap::new();
        for (statement, kind) in self.statements() {
            let StmtKind::Loop(repeated) = kind else { continue };
            let Some((table, step)) = self.walks(repeated) else { continue };
            // Only a body without branches counts: a branch could skip items, leave early, or empty the table.
            let appended: Option<Vec<_>> =
                repeated.body.iter().map(|&id| self.appended_to(&self.chunk[id].kind)).collect();
            let appended: Vec<_> = appended.into_iter().flatten().flatten().collect();
            for &variable in &appended {
                if self.chunk[variable].assigned == Assigned::Never
                    && appended.iter().filter(|&&other| other == variable).count() >= step
                {
                    copies.insert(variable, (table, self.chunk[statement].span.end));
                }
            }
        }
        copies
    }

    /// The table that a loop walks to its end, and its step.
    fn walks(&self, repeated: &Loop) -> Option<(TableName, usize)> {
        match &repeated.kind {
            LoopKind::Numeric(_, bounds) => {
                self.value(bounds[0]).as_count()?;
                let step = bounds.get(2).map_or(Some(1), |&step| self.value(step).as_count())?;
                Some((self.table(self.measured(bounds[1])?)?, step))
            }
            LoopKind::Generic(_, values) => match self.chunk.kind(values[0]) {
                ExprKind::Call(call) if self.value(values[0]).origin == Origin::Iterator => {
                    Some((self.table(*call.args.first()?)?, 1))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// For a statement without branches, the table that it adds an item to, if any.
    #[expect(clippy::option_option, reason = "a branch, no append, or this table")]
    fn appended_to(&self, statement: &StmtKind) -> Option<Option<VarId>> {
        Some(match statement {
            StmtKind::Assign(targets, _) => match self.chunk[targets[0]].kind {
                // In `t[ARGV[i]] = …` a position may come up twice, and then adds no item.
                ExprKind::Index(table, key)
                    if self.value(key).sources.is_empty()
                        && !self.value(key).was(History::CONVERTED)
                        && self.value(key).as_number().is_none() =>
                {
                    self.chunk.variable(table)
                }
                _ => None,
            },
            StmtKind::Call(call) => match self.chunk.kind(*call) {
                ExprKind::Call(call) if self.value(call.callee).is_builtin("table.insert") => {
                    self.chunk.variable(*call.args.first()?)
                }
                _ => None,
            },
            StmtKind::Local(..) => None,
            _ => return None,
        })
    }
}
