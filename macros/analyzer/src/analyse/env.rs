//! The variables' values along one path, with a way back to where paths split.
//!
//! A branch costs as much as it changes, however many variables there are.

use super::{Reach, Value};
use crate::parse::ast::VarId;

pub(super) struct Env<'a> {
    values: Vec<Value<'a>>,
    /// Each change, with the value that it replaced.
    trail: Vec<(VarId, Value<'a>)>,
}

/// A point to come back to.
#[derive(Clone, Copy)]
pub(super) struct Mark(usize);

/// The end of one path: what it changed since a mark.
pub(super) struct Exit<'a> {
    pub(super) reach: Reach,
    changes: Vec<(VarId, Value<'a>)>,
}

impl<'a> Env<'a> {
    pub(super) fn new(values: Vec<Value<'a>>) -> Self {
        Self { values, trail: Vec::new() }
    }

    pub(super) fn get(&self, variable: VarId) -> Value<'a> {
        self.values[variable.0]
    }

    pub(super) fn set(&mut self, variable: VarId, value: Value<'a>) {
        let old = std::mem::replace(&mut self.values[variable.0], value);
        self.trail.push((variable, old));
    }

    pub(super) fn mark(&self) -> Mark {
        Mark(self.trail.len())
    }

    pub(super) fn undo(&mut self, Mark(mark): Mark) {
        while self.trail.len() > mark
            && let Some((variable, old)) = self.trail.pop()
        {
            self.values[variable.0] = old;
        }
    }

    /// Ends the scope of `variables`, which were declared since `mark`, and keeps the other changes.
    pub(super) fn forget(&mut self, Mark(mark): Mark, variables: &[VarId]) {
        let mut inner = self.trail.split_off(mark);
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

    pub(super) fn exit(&self, Mark(mark): Mark, reach: Reach) -> Exit<'a> {
        let mut changed: Vec<_> =
            self.trail[mark..].iter().map(|&(variable, _)| variable).collect();
        changed.sort_unstable();
        changed.dedup();
        Exit {
            reach,
            changes: changed.into_iter().map(|variable| (variable, self.get(variable))).collect(),
        }
    }

    /// Goes on from wherever one of `exits` ended. The values must be those at the exits' mark.
    pub(super) fn merge(&mut self, exits: Vec<Exit<'a>>) {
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
