//! The variables' values along one path, with a way back to where paths split.
//!
//! A branch costs as much as it changes, however many variables there are.

use crate::analyse::{Reach, Value};
use crate::parse::ast::VarId;

pub(crate) struct Env<'a> {
    values: Vec<Value<'a>>,
    /// Each change, with the value that it replaced.
    trail: Vec<(VarId, Value<'a>)>,
}

/// A point to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint(usize);

/// The end of one path: what it changed since a start.
pub(crate) struct Exit<'a> {
    pub(crate) reach: Reach,
    changes: Vec<(VarId, Value<'a>)>,
}

impl<'a> Env<'a> {
    pub(crate) fn new(values: Vec<Value<'a>>) -> Self {
        Self { values, trail: Vec::new() }
    }

    pub(crate) fn get(&self, variable: VarId) -> Value<'a> {
        self.values[variable.0]
    }

    pub(crate) fn set(&mut self, variable: VarId, value: Value<'a>) {
        let old = std::mem::replace(&mut self.values[variable.0], value);
        self.trail.push((variable, old));
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.trail.len())
    }

    pub(crate) fn undo(&mut self, Checkpoint(start): Checkpoint) {
        while self.trail.len() > start
            && let Some((variable, old)) = self.trail.pop()
        {
            self.values[variable.0] = old;
        }
    }

    pub(crate) fn changes_since(&self, Checkpoint(start): Checkpoint) -> usize {
        self.trail.len() - start
    }

    /// Keeps only each variable's first change since `start`. Later checkpoints become invalid.
    pub(crate) fn compact(&mut self, Checkpoint(start): Checkpoint) {
        let mut changes = self.trail.split_off(start);
        changes.sort_by_key(|&(variable, _)| variable);
        changes.dedup_by_key(|&mut (variable, _)| variable);
        self.trail.append(&mut changes);
    }

    /// Ends the scope of `variables`, which were declared since `start`, and keeps the other changes.
    pub(crate) fn forget(&mut self, Checkpoint(start): Checkpoint, variables: &[VarId]) {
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

    /// Only the variables that `outlive` the path are kept.
    pub(crate) fn exit(
        &self,
        Checkpoint(start): Checkpoint,
        reach: Reach,
        outlives: impl Fn(&VarId) -> bool,
    ) -> Exit<'a> {
        let mut changed: Vec<_> =
            self.trail[start..].iter().map(|&(variable, _)| variable).filter(outlives).collect();
        changed.sort_unstable();
        changed.dedup();
        Exit {
            reach,
            changes: changed.into_iter().map(|variable| (variable, self.get(variable))).collect(),
        }
    }

    /// Goes on from wherever one of `exits` ended. The values must be those at the exits' start.
    pub(crate) fn merge(&mut self, exits: Vec<Exit<'a>>) {
        let paths = exits.len();
        let mut changes: Vec<_> = exits.into_iter().flat_map(|exit| exit.changes).collect();
        changes.sort_by_key(|&(variable, _)| variable);
        for group in changes.chunk_by(|a, b| a.0 == b.0) {
            let (variable, before) = (group[0].0, self.get(group[0].0));
            let unchanged = if group.len() < paths { before } else { Value::NONE };
            let joined = group.iter().fold(unchanged, |joined, &(_, value)| joined.join(value));
            if joined != before {
                self.set(variable, joined);
            }
        }
    }
}
