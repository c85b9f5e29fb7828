//! The variables' values along one path, with a way back to where paths split.
//!
//! A branch costs as much as it changes, however many variables there are.

use crate::analyse::likely::{Estimate, NoteChanges, Notes};
use crate::analyse::{Reach, Value};
use crate::parse::ast::VarId;

/// Where more paths than this meet, the notes of the first ones stand for all. It keeps the cost linear.
pub(crate) const NOTED_PATHS: usize = 8;

pub(crate) struct Env<'a> {
    values: Vec<Value<'a>>,
    /// Each change, with the value that it replaced.
    trail: Vec<(VarId, Value<'a>)>,
    pub(crate) notes: Notes,
}

/// A point to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    variables: usize,
    pub(crate) notes: usize,
}

/// The end of one path: what it changed since a start.
pub(crate) struct Exit<'a> {
    pub(crate) reach: Reach,
    changes: Vec<(VarId, Value<'a>)>,
    notes: Option<NoteChanges>,
}

impl<'a> Env<'a> {
    /// `size` is the script's, in expressions.
    pub(crate) fn new(values: Vec<Value<'a>>, size: usize) -> Self {
        Self { notes: Notes::new(size / 4), values, trail: Vec::new() }
    }

    pub(crate) fn get(&self, variable: VarId) -> Value<'a> {
        self.values[variable.0]
    }

    pub(crate) fn set(&mut self, variable: VarId, value: Value<'a>) {
        let old = std::mem::replace(&mut self.values[variable.0], value);
        self.trail.push((variable, old));
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint { variables: self.trail.len(), notes: self.notes.checkpoint() }
    }

    pub(crate) fn undo(&mut self, Checkpoint { variables: start, notes }: Checkpoint) {
        self.notes.undo(notes);
        while self.trail.len() > start
            && let Some((variable, old)) = self.trail.pop()
        {
            self.values[variable.0] = old;
        }
    }

    pub(crate) fn changes_since(&self, Checkpoint { variables: start, .. }: Checkpoint) -> usize {
        self.trail.len() - start
    }

    /// Keeps only each variable's first change since `start`. Later checkpoints become invalid.
    pub(crate) fn compact(&mut self, Checkpoint { variables: start, .. }: Checkpoint) {
        let mut changes = self.trail.split_off(start);
        changes.sort_by_key(|&(variable, _)| variable);
        changes.dedup_by_key(|&mut (variable, _)| variable);
        self.trail.append(&mut changes);
    }

    /// Ends the scope of `variables`, which were declared since `start`, and keeps the other changes.
    pub(crate) fn forget(
        &mut self,
        Checkpoint { variables: start, .. }: Checkpoint,
        variables: &[VarId],
    ) {
        let mut inner = self.trail.split_off(start);
        inner.reverse();
        inner.retain(|&(variable, old)| {
            let ends = variables.contains(&variable);
            if ends {
                self.values[variable.0] = old;
            }
            !ends
        });
        self.trail.extend(inner.into_iter().rev());
    }

    /// Only the variables that `outlive` the path are kept. `earlier` paths have ended in the same place.
    pub(crate) fn exit(
        &self,
        start: Checkpoint,
        reach: Reach,
        earlier: usize,
        outlives: impl Fn(&VarId) -> bool,
    ) -> Exit<'a> {
        let trail = &self.trail[start.variables..];
        let mut changed: Vec<_> =
            trail.iter().map(|&(variable, _)| variable).filter(outlives).collect();
        changed.sort_unstable();
        changed.dedup();
        let at_end = |variable| {
            let mut value = self.get(variable);
            self.notes.apply(&mut value.estimate);
            (variable, value)
        };
        let notes = (earlier < NOTED_PATHS).then(|| self.notes.changes_since(start.notes));
        Exit { reach, changes: changed.into_iter().map(at_end).collect(), notes }
    }

    /// Goes on from wherever one of `exits` ended, or a path that changed only the notes did.
    /// The values must be those at the exits' start.
    pub(crate) fn merge(&mut self, exits: Vec<Exit<'a>>, other: Option<NoteChanges>) {
        let mut changes: Vec<_> = exits.iter().flat_map(|exit| &exit.changes).collect();
        changes.sort_by_key(|(variable, _)| *variable);
        for group in changes.chunk_by(|a, b| a.0 == b.0) {
            let variable = group[0].0;
            let unchanged = if group.len() < exits.len() {
                self.where_unchanged(variable, &exits)
            } else {
                Value::NONE
            };
            self.set(
                variable,
                group.iter().fold(unchanged, |joined, (_, value)| joined.join(*value)),
            );
        }
        let notes: Vec<_> = exits.into_iter().filter_map(|exit| exit.notes).chain(other).collect();
        self.notes.merge(&notes);
    }

    /// After `if ttl <= 0 then ttl = 1 end`, the old value counts only as far as it passed the test.
    fn where_unchanged(&self, variable: VarId, exits: &[Exit<'a>]) -> Value<'a> {
        let before = self.get(variable);
        let is_unchanged =
            |exit: &&Exit<'a>| exit.changes.binary_search_by_key(&variable, |it| it.0).is_err();
        let estimates = exits.iter().take(NOTED_PATHS).filter(is_unchanged).filter_map(|exit| {
            let mut estimate = before.estimate;
            self.notes.apply_after(exit.notes.as_ref()?, &mut estimate);
            Some(estimate)
        });
        let estimate = estimates.reduce(|one, other| one.join(&other));
        Value { estimate: estimate.unwrap_or(Estimate::UNKNOWN), ..before }
    }
}
