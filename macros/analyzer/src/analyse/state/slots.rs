//! Numbered cells along one path, with a way back to where paths split and a way to join them.
//!
//! A branch costs as much as it changes, however many cells and paths there are.

use std::collections::BTreeMap;

use crate::analyse::domain::Domain;

pub(crate) struct Slots<T> {
    /// Every value that was ever set. The first is that of a slot which was never set.
    values: Vec<T>,
    /// For each slot, the index of its value.
    current: Vec<usize>,
    /// The changes on this path: each a slot, and the index that it had before.
    trail: Vec<(usize, usize)>,
    /// The same for the changes on all paths so far. Undoing a change is one too.
    log: Vec<(usize, usize)>,
}

/// A point to come back to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark {
    trail: usize,
    values: usize,
    log: usize,
}

/// The join of the paths that have ended in one place so far.
pub(crate) struct Joined<T> {
    /// How much of the log it has taken in.
    seen: usize,
    has_path: bool,
    /// Only the slots that have changed since the paths split.
    slots: BTreeMap<usize, T>,
}

impl<T: Domain> Slots<T> {
    pub(crate) fn new(unset: T) -> Self {
        Self { values: vec![unset], current: Vec::new(), trail: Vec::new(), log: Vec::new() }
    }

    pub(crate) fn get(&self, slot: usize) -> &T {
        &self.values[if slot < self.current.len() { self.current[slot] } else { 0 }]
    }

    pub(crate) fn set(&mut self, slot: usize, value: T) {
        if slot >= self.current.len() {
            self.current.resize(2 * slot + 1, 0);
        }
        let change = (slot, std::mem::replace(&mut self.current[slot], self.values.len()));
        self.values.push(value);
        self.trail.push(change);
        self.log.push(change);
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { trail: self.trail.len(), values: self.values.len(), log: self.log.len() }
    }

    pub(crate) fn undo(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail
            && let Some((slot, old)) = self.trail.pop()
        {
            self.log.push((slot, std::mem::replace(&mut self.current[slot], old)));
        }
    }

    /// Like `undo`, and frees the memory. No paths may be waiting to be joined.
    pub(crate) fn rewind(&mut self, mark: Mark) {
        self.undo(mark);
        self.values.truncate(mark.values.max(1));
        self.log.truncate(mark.log);
    }

    /// The slots that this path has set since `mark`.
    pub(crate) fn set_since(&self, mark: Mark) -> Vec<usize> {
        once_each(&self.trail[mark.trail..]).into_iter().map(|(slot, _)| slot).collect()
    }

    /// Starts to collect the paths that split here.
    pub(crate) fn split(&self) -> Joined<T> {
        Joined { seen: self.log.len(), has_path: false, slots: BTreeMap::new() }
    }

    /// Joins the current path into `joined`. Only slots that changed since the last path arrived need a look.
    ///
    /// Before the join, `earlier` adjusts a value that the earlier paths left unchanged, and `now` adjusts this
    /// path's value. If `now` gives `None`, the slot is left out.
    pub(crate) fn arrive(
        &self,
        joined: &mut Joined<T>,
        earlier: impl Fn(&T) -> T,
        now: impl Fn(usize, &T) -> Option<T>,
    ) {
        for (slot, old) in once_each(&self.log[joined.seen..]) {
            if old != self.current[slot]
                && let Some(value) = now(slot, self.get(slot))
            {
                let others = joined.slots.get(&slot).copied();
                let others = others.or_else(|| joined.has_path.then(|| earlier(&self.values[old])));
                joined.slots.insert(slot, others.map_or(value, |others| others.join(&value)));
            }
        }
        (joined.seen, joined.has_path) = (self.log.len(), true);
    }

    /// What the slot holds on the paths that have arrived.
    pub(crate) fn on_arrived_paths<'s>(&'s self, joined: &'s Joined<T>, slot: usize) -> &'s T {
        joined.slots.get(&slot).unwrap_or_else(|| {
            let first_change = self.log[joined.seen..].iter().find(|change| change.0 == slot);
            first_change.map_or(self.get(slot), |change| &self.values[change.1])
        })
    }

    /// Goes on from wherever one of the paths ended. The slots must be as they were at the split.
    pub(crate) fn resume(&mut self, joined: Joined<T>, mut finish: impl FnMut(usize, T) -> T) {
        for (slot, value) in joined.slots {
            if value != *self.get(slot) {
                self.set(slot, finish(slot, value));
            }
        }
    }
}

/// Each slot's first change.
fn once_each(changes: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut changes = changes.to_vec();
    if changes.len() > 1 {
        changes.sort_by_key(|change| change.0);
        changes.dedup_by_key(|change| change.0);
    }
    changes
}
