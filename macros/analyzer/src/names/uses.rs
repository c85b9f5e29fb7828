//! Finds each `KEYS.name` and `ARGV.name` of a script or a callback.

use std::collections::{HashSet, VecDeque};

use super::handling::{Action, Handling, Holder};
use crate::Span;
use crate::contract::{Mention, TableName};
use crate::parse::ast::{ExprId, ExprKind, FunctionId, MAIN};

/// One field that is read from one of the two tables.
pub(crate) struct Use {
    /// Whose `KEYS` or `ARGV` is read: the script's (`MAIN`), or a library callback's.
    pub(crate) function: FunctionId,
    pub(crate) table: TableName,
    pub(crate) name: String,
    /// The whole `KEYS.name`.
    pub(crate) expr: ExprId,
    pub(super) span: Span,
    /// The whole `KEYS.name(id)`, if it is called.
    pub(super) call: Option<ExprId>,
    /// False inside a local function that nothing mentions.
    pub(super) is_needed: bool,
    pub(super) obstacle: Option<Obstacle>,
}

/// Why a field cannot be replaced by an index. Each has the place that causes it.
#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    /// The script may give the field a value itself.
    Assigned(Span),
    /// The script moves the table's entries.
    Shifted(Span),
    /// It is read from a variable that may hold another table, such as a helper's parameter.
    Indirect(Span),
}

impl Use {
    /// This use as the contract sees it. One in a function that nothing mentions does not count.
    pub(crate) fn mention(&self) -> Option<Mention<'_>> {
        let is_assigned = matches!(self.obstacle, Some(Obstacle::Assigned(_)));
        let (&Self { table, ref name, span, .. }, is_called) = (self, self.call.is_some());
        self.is_needed.then_some(Mention { table, name, is_assigned, is_called, span })
    }
}

impl Handling<'_> {
    /// The uses in the script itself, which is `MAIN`, or in a library's callback. They are in text order.
    pub(crate) fn uses(&self, function: FunctionId) -> Vec<Use> {
        let holders: Vec<_> = match function {
            MAIN => TableName::BOTH.map(Holder::Global).into(),
            _ => self.chunk[function].parameters.iter().copied().map(Holder::Local).collect(),
        };
        let tables = TableName::BOTH.into_iter().zip(holders);
        let mut uses: Vec<_> =
            tables.flat_map(|(table, holder)| self.uses_of(function, table, holder)).collect();
        uses.sort_by_key(|it| it.span);
        uses
    }

    fn uses_of(&self, function: FunctionId, table: TableName, holder: Holder) -> Vec<Use> {
        let actions = self.actions_on(holder);
        let (mut shift, mut sets_any, mut is_passed) = (None, None, false);
        let mut set = HashSet::new();
        for &(action, at, indirect) in &actions {
            match action {
                Action::Shifts => shift = Some(at),
                Action::SetsAny if indirect.is_none() => sets_any = Some(at),
                Action::Sets(key) => set.extend(self.chunk.string(key)),
                Action::IsPassed(_) => is_passed = true,
                _ => {}
            }
        }
        let as_use = |&(action, span, indirect): &(Action, Span, Option<Span>)| {
            let Action::Reads(expr) = action else { return None };
            let ExprKind::Index(_, key) = self.chunk[expr].kind else { return None };
            let name = self.chunk.string(key)?;
            let assigned =
                self.assigned_fields.get(name).filter(|_| is_passed || set.contains(name));
            let obstacle = match (indirect, assigned.copied().or(sets_any)) {
                (Some(_), Some(_)) => return None,
                (Some(at), None) => Some(Obstacle::Indirect(at)),
                (None, Some(at)) => Some(Obstacle::Assigned(at)),
                (None, None) => shift.map(Obstacle::Shifted),
            };
            let (name, is_needed) = (String::from_utf8_lossy(name).into(), self.is_needed[expr.0]);
            let call = self.calls.get(&expr).copied();
            Some(Use { function, table, name, expr, span, call, is_needed, obstacle })
        };
        actions.iter().filter_map(as_use).collect()
    }

    /// All that is done with the table in `holder`, also through aliases and helpers' parameters.
    ///
    /// Each action has its place. If its variable may also hold another table, the second place is the cause.
    fn actions_on(&self, holder: Holder) -> Vec<(Action, Span, Option<Span>)> {
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        let mut waiting = VecDeque::from([(holder, None)]);
        while let Some((holder, indirect)) = waiting.pop_front() {
            let Some(actions) = self.actions.get(&holder).filter(|_| seen.insert(holder)) else {
                continue;
            };
            let replaced = actions.iter().find(|(action, _)| matches!(action, Action::IsReplaced));
            let indirect = indirect.or(replaced.map(|&(_, at)| at));
            for &(action, at) in actions {
                match action {
                    Action::IsNamed(other) => waiting.push_back((Holder::Local(other), indirect)),
                    Action::IsPassed(Some(to)) => waiting.push_back((Holder::Local(to), Some(at))),
                    _ => {}
                }
                all.push((action, at, indirect));
            }
        }
        all
    }
}
