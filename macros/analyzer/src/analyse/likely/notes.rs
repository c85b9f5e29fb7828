//! What the script has found out or done along one path, by the identity of a value or a key.

use super::{Certain, Estimate, Id, KeyState, Number, Role};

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
///
/// It is a hash table whose chains run through the trail, so that going back is only popping.
pub(crate) struct Notes {
    /// For each bucket, its latest change.
    heads: Vec<Option<usize>>,
    trail: Vec<Undo>,
    /// Every note ever made, so that a path's end can refer to them.
    log: Vec<Note>,
}

struct Undo {
    id: Id,
    /// An index into the log.
    note: usize,
    /// The bucket's change before this one.
    earlier: Option<usize>,
}

/// What one path changed, in the order of the identities.
pub(crate) struct NoteChanges(Vec<(Id, usize)>);

impl NoteChanges {
    fn find(&self, id: Id) -> Option<usize> {
        self.0.binary_search_by_key(&id, |&(id, _)| id).ok().map(|at| self.0[at].1)
    }
}

impl Notes {
    pub(crate) fn new(buckets: usize) -> Self {
        Self { heads: vec![None; buckets.max(1)], trail: Vec::new(), log: Vec::new() }
    }

    fn bucket(&self, id: Id) -> usize {
        (id.0 >> 32) as usize % self.heads.len()
    }

    /// The index of the identity's note in the log.
    fn find(&self, id: Id) -> Option<usize> {
        let mut next = self.heads[self.bucket(id)];
        while let Some(at) = next {
            let change = &self.trail[at];
            if change.id.0 == id.0 {
                return Some(change.note);
            }
            next = change.earlier;
        }
        None
    }

    pub(super) fn get(&self, id: Id) -> Note {
        self.find(id).map_or_else(Note::default, |at| self.log[at])
    }

    pub(super) fn change(&mut self, id: Id, change: impl FnOnce(&mut Note)) {
        if id != Id::NONE {
            let mut note = self.get(id);
            change(&mut note);
            self.log.push(note);
            self.set(id, self.log.len() - 1);
        }
    }

    fn set(&mut self, id: Id, note: usize) {
        let bucket = self.bucket(id);
        let earlier = self.heads[bucket].replace(self.trail.len());
        self.trail.push(Undo { id, note, earlier });
    }

    pub(crate) fn apply(&self, estimate: &mut Estimate) {
        self.apply_with(estimate, |id| self.find(id));
    }

    /// As [`Self::apply`] would have at the end of that path.
    pub(crate) fn apply_after(&self, path: &NoteChanges, estimate: &mut Estimate) {
        self.apply_with(estimate, |id| path.find(id).or_else(|| self.find(id)));
    }

    fn apply_with(&self, estimate: &mut Estimate, find: impl Fn(Id) -> Option<usize>) {
        if let Some(at) = find(estimate.id) {
            self.log[at].apply(estimate);
        }
        // Where one field of a key is there, the others probably are.
        if estimate.gap.is_some()
            && find(estimate.key)
                .is_some_and(|at| self.log[at].key.certain.contains(Certain::FOUND))
        {
            estimate.gap = None;
        }
    }

    pub(crate) fn checkpoint(&self) -> usize {
        self.trail.len()
    }

    pub(crate) fn undo(&mut self, start: usize) {
        while self.trail.len() > start
            && let Some(Undo { id, earlier, .. }) = self.trail.pop()
        {
            let bucket = self.bucket(id);
            self.heads[bucket] = earlier;
        }
    }

    pub(crate) fn changes_since(&self, start: usize) -> NoteChanges {
        let mut changes = Vec::new();
        for change in &self.trail[start..] {
            if self.find(change.id) == Some(change.note) {
                changes.push((change.id, change.note));
            }
        }
        changes.sort_unstable();
        NoteChanges(changes)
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
