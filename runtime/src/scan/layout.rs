//! How a cluster's slots are divided, as one primary sees it during a step.
//!
//! A scan takes the primaries in the order of their lowest slots. It loses no key if every step
//! finds the same division, and the primary at hand with all of its keys at home.

use xxhash_rust::xxh3::xxh3_64;

use crate::slot::{key_in, slot};

pub(super) struct Layout<'a> {
    /// This primary's slots as `CLUSTER NODES` lists them: `0-100 200 [200->-<node>]`.
    own: &'a str,
    /// Every primary's, sorted and without the migration marks.
    all: Vec<&'a str>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(own: &'a str, all: &'a [String]) -> Self {
        let unmarked = |slots: &'a String| slots.split(" [").next().unwrap_or_default();
        let mut all: Vec<_> = all.iter().map(unmarked).collect();
        all.sort_unstable();
        Self { own, all }
    }

    pub(super) fn hash(&self) -> u64 {
        xxh3_64(self.all.join(",").as_bytes())
    }

    /// Whether this primary's lowest slot is still that of the key `anchor`, and it is migrating none away.
    pub(super) fn is_settled_at(&self, anchor: [u8; 2]) -> bool {
        lowest(self.own) == Some(slot(&anchor)) && !self.own.contains("->-")
    }

    /// The anchor of the primary after this one.
    pub(super) fn next_anchor(&self) -> Option<[u8; 2]> {
        let own = lowest(self.own)?;
        self.all
            .iter()
            .filter_map(|slots| lowest(slots))
            .filter(|&slot| slot > own)
            .min()
            .map(key_in)
    }
}

fn lowest(slots: &str) -> Option<u16> {
    slots.split([' ', '-']).next()?.parse().ok()
}
