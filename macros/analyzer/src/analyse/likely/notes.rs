//! What the script has found out or done along one path, by the identity of a value or a key.

use std::collections::BTreeMap;

use super::{Estimate, Id, KeyState, Number, Role};

#[derive(Clone, Copy, Default)]
pub(super) struct Note {
    pub(super) number: Option<Number>,
    pub(super) is_present: bool,
    /// Of the key that the value names.
    pub(super) key: KeyState,
}

impl Note {
    fn join(&self, other: &Self) -> Self {
        Self {
            number: self.number.zip(other.number).map(|(one, other)| one.join(&other)),
            is_present: self.is_present && other.is_present,
            key: self.key.join(&other.key),
        }
    }

    fn apply(&self, estimate: &mut Estimate) {
        if let Some(number) = self.number {
            // A table's length can change, and a number can only become better known.
            let is_length =
                estimate.table.is_some() || matches!(estimate.role, Role::Length(Some(_)));
            estimate.number = if is_length { number } else { estimate.number.meet(&number) };
        }
        if self.is_present {
            estimate.gap = None;
        }
    }
}

/// Like the variables, it has a way back to where paths split.
#[derive(Default)]
pub(crate) struct Notes {
    /// Each is an index into `log`.
    current: BTreeMap<Id, usize>,
    /// Every note ever made, so that a path's end can refer to them.
    log: Vec<Note>,
    /// Each change, with the note that it replaced.
    trail: Vec<(Id, Option<usize>)>,
}

/// What one path changed, in the order of the identities.
pub(crate) struct NoteChanges(Vec<(Id, usize)>);

impl NoteChanges {
    fn find(&self, id: Id) -> Option<usize> {
        self.0.binary_search_by_key(&id, |&(id, _)| id).ok().map(|at| self.0[at].1)
    }
}

impl Notes {
    pub(super) fn get(&self, id: Id) -> Note {
        self.current.get(&id).map_or_else(Note::default, |&at| self.log[at])
    }

    pub(super) fn change(&mut self, id: Id, change: impl FnOnce(&mut Note)) {
        if id != Id::NONE {
            let mut note = self.get(id);
            change(&mut note);
            self.log.push(note);
            self.set(id, self.log.len() - 1);
        }
    }

    fn set(&mut self, id: Id, at: usize) {
        self.trail.push((id, self.current.insert(id, at)));
    }

    pub(crate) fn apply(&self, estimate: &mut Estimate) {
        if estimate.id.0 != 0
            && let Some(&at) = self.current.get(&estimate.id)
        {
            self.log[at].apply(estimate);
        }
    }

    /// As [`Self::apply`] would have at the end of that path.
    pub(crate) fn apply_after(&self, path: &NoteChanges, estimate: &mut Estimate) {
        match path.find(estimate.id) {
            Some(at) => self.log[at].apply(estimate),
            None => self.apply(estimate),
        }
    }

    pub(crate) fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub(crate) fn undo(&mut self, start: usize) {
        while self.trail.len() > start
            && let Some((id, old)) = self.trail.pop()
        {
            match old {
                Some(old) => self.current.insert(id, old),
                None => self.current.remove(&id),
            };
        }
    }

    pub(crate) fn changes_since(&self, start: usize) -> NoteChanges {
        let mut ids: Vec<_> = self.trail[start..].iter().map(|&(id, _)| id).collect();
        ids.sort_unstable();
        ids.dedup();
        NoteChanges(ids.into_iter().map(|id| (id, self.current[&id])).collect())
    }

    /// Goes on from wherever one of the paths ended. The notes must be those at the paths' start.
    pub(crate) fn merge(&mut self, paths: &[NoteChanges]) {
        for (index, path) in paths.iter().enumerate() {
            for &(id, at) in &path.0 {
                if paths.len() == 1 {
                    self.set(id, at);
                } else if paths[..index].iter().all(|earlier| earlier.find(id).is_none()) {
                    let (before, mut joined) = (self.get(id), self.log[at]);
                    for other in paths {
                        joined = joined.join(other.find(id).map_or(&before, |at| &self.log[at]));
                    }
                    // Most notes come from a guard, and end with it.
                    if joined.number.is_some() || joined.is_present || joined.key != before.key {
                        self.change(id, |note| *note = joined);
                    } else if before.number.is_some() {
                        self.change(id, |note| note.number = None);
                    }
                }
            }
        }
    }
}
