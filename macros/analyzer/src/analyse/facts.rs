//! What the analysis hands to the checks.

use std::ops::{Index, IndexMut};

use super::likely::{Contents, Estimate, Role, StrayIndex, TableId, TableLayout};
use super::value::Value;
use super::{CommandCall, Registration};
use crate::Span;
use crate::contract::{PerTable, TableName};
use crate::parse::ast::{Chunk, ExprId, ExprKind, StmtId};

/// How sure it is that a failure in some code would fail the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    /// It never runs.
    Dead,
    /// It is under `pcall` or behind a feature probe.
    Guarded,
    Live,
}

/// A read of `KEYS` or `ARGV`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct EntryRead {
    pub(crate) table: TableName,
    /// `None` when it may be any entry.
    pub(crate) index: Option<f64>,
    pub(crate) expr: ExprId,
    pub(crate) reach: Reach,
    /// The index is a helper's argument, and a helper may test for nil on purpose.
    pub(crate) is_passed: bool,
}

/// A function can be analysed once for each call. What is kept per expression covers all of those
/// visits; what is kept in a list has an item per visit.
#[expect(clippy::struct_excessive_bools, reason = "each is independent of the others")]
pub(crate) struct Facts<'a> {
    values: Vec<Value<'a>>,
    reach: Vec<Reach>,
    /// For a call or `...`: it may give more or fewer values than one.
    pub(super) spreads: Vec<bool>,
    pub(super) statement_reach: Vec<Reach>,
    pub(crate) reads: Vec<EntryRead>,
    pub(crate) commands: Vec<CommandCall<'a>>,
    pub(crate) tables: Vec<Contents<'a>>,
    pub(crate) stray_indices: Vec<StrayIndex>,
    /// The `return` statements that give the script's reply.
    pub(crate) returns: Vec<StmtId>,
    /// Those that leave the reply to a helper, as in `return main()`.
    pub(crate) delegating_returns: Vec<StmtId>,
    /// Of the end of the script.
    pub(crate) end: Reach,
    /// Indices of keys that went where the analysis does not follow.
    pub(crate) lost_keys: Vec<usize>,
    /// The script may change the table, so its entries are unknown.
    pub(crate) unstable: PerTable<bool>,
    /// It reaches for the globals' own table, so it may define some.
    pub(crate) edits_globals: bool,
    /// It uses metatables, so a table may support any operator.
    pub(crate) has_metatables: bool,
    /// It calls `redis.setresp(3)`.
    pub(crate) resp3: bool,
    /// It knows more than the analysis of the second set did.
    pub(crate) goes_further: bool,
    pub(crate) registrations: Vec<Registration>,
    /// The globals and members that a library reads while it is loaded, when they do not exist.
    pub(crate) missing_at_load: Vec<ExprId>,
    /// Its calls of `redis.log` at that time.
    pub(crate) logs_at_load: Vec<ExprId>,
}

impl<'a> Facts<'a> {
    pub(super) fn new(chunk: &Chunk<'_>, unstable: PerTable<bool>, resp3: bool) -> Self {
        Self {
            values: vec![Value::NONE; chunk.exprs.len()],
            reach: vec![Reach::Dead; chunk.exprs.len()],
            spreads: vec![false; chunk.exprs.len()],
            statement_reach: vec![Reach::Dead; chunk.statements.len()],
            reads: Vec::new(),
            commands: Vec::new(),
            tables: TableName::BOTH
                .map(|name| Contents::new(TableLayout::Entries(name), ExprId(0)))
                .into(),
            stray_indices: Vec::new(),
            returns: Vec::new(),
            delegating_returns: Vec::new(),
            end: Reach::Dead,
            lost_keys: Vec::new(),
            unstable,
            edits_globals: false,
            has_metatables: chunk
                .exprs
                .iter()
                .any(|expr| matches!(expr.kind, ExprKind::Global("setmetatable" | "getmetatable"))),
            resp3,
            goes_further: false,
            registrations: Vec::new(),
            missing_at_load: Vec::new(),
            logs_at_load: Vec::new(),
        }
    }

    pub(super) fn record(&mut self, id: ExprId, value: Value<'a>, reach: Reach) {
        match (self.reach[id.0], reach) {
            (_, Reach::Dead) => return,
            (Reach::Dead, _) => self.values[id.0] = value,
            _ => {
                let known = &mut self.values[id.0];
                let (table, role) = (known.estimate.table, known.estimate.role);
                *known = known.join(value);
                // Each visit makes tables of its own, and one stands for all.
                known.estimate.table = table.or(value.estimate.table);
                known.estimate.role =
                    if role == Role::Unknown { value.estimate.role } else { role };
            }
        }
        if !matches!(self.reach[id.0], Reach::Live) {
            self.reach[id.0] = reach;
        }
    }

    pub(crate) fn value(&self, id: ExprId) -> Value<'a> {
        self.values[id.0]
    }

    pub(crate) fn estimate(&self, id: ExprId) -> &Estimate {
        &self.values[id.0].estimate
    }

    pub(crate) fn reach(&self, id: ExprId) -> Reach {
        self.reach[id.0]
    }

    pub(crate) fn statement_reach(&self, id: StmtId) -> Reach {
        self.statement_reach[id.0]
    }

    pub(crate) fn spreads(&self, id: ExprId) -> bool {
        self.spreads[id.0]
    }

    /// The statements that never run.
    pub(crate) fn unreachable(&self, chunk: &Chunk<'_>) -> Vec<Span> {
        let statements = chunk.statements.iter().zip(&self.statement_reach);
        statements
            .filter(|(_, reach)| matches!(reach, Reach::Dead))
            .map(|(statement, _)| statement.span)
            .collect()
    }
}

impl<'a> Index<TableId> for Facts<'a> {
    type Output = Contents<'a>;

    fn index(&self, table: TableId) -> &Contents<'a> {
        &self.tables[table.0]
    }
}

impl IndexMut<TableId> for Facts<'_> {
    fn index_mut(&mut self, table: TableId) -> &mut Self::Output {
        &mut self.tables[table.0]
    }
}
