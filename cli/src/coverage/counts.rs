//! Adds up the hits of all scripts by their places in the files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::{fmt, iter};

use rayon::prelude::*;
use redis_script_analyzer::project::{Counted, Counters, Place, Reports, shown, with_probes};
use redis_script_testkit::__private::Hits;

use crate::sent::Built;

pub(super) struct Coverage {
    pub(super) files: BTreeMap<PathBuf, FileCounts>,
    /// Remarks for the user: the scripts that are not counted, or are counted together.
    pub(super) notes: Vec<String>,
}

/// How often each thing ran, by its line and column.
#[derive(Default)]
pub(super) struct FileCounts(pub(super) BTreeMap<((usize, usize), Counted), u64>);

/// How many of some lines or branches ran.
#[derive(Clone, Copy, Default)]
pub(super) struct Share {
    pub(super) ran: u32,
    pub(super) all: u32,
}

impl Coverage {
    pub(super) fn of(scripts: &[Built], hits: &Hits) -> Self {
        let (whole, broken): (Vec<_>, Vec<_>) = scripts.iter().partition(|it| it.failure.is_none());
        let found: Vec<_> = whole.par_iter().map(|script| counters_of(script)).collect();
        // Two declarations of one file may send the same text. The set keeps its counters only once.
        let (mut counters, mut notes) = (BTreeSet::new(), Vec::new());
        for (Built { name, .. }, found) in whole.into_iter().zip(found) {
            match found {
                Some(found) => counters.extend(found),
                None => {
                    notes
                        .push(format!("`{name}` is left out: Lua's limits leave no room to count"));
                }
            }
        }
        if !broken.is_empty() {
            let count = broken.len();
            notes.push(format!(
                "left out for errors, which `redis-script check` shows: {count} of the scripts"
            ));
        }
        if !hits.unknown.is_empty() {
            let count = hits.unknown.len();
            notes.push(format!(
                "{count} of the scripts that the tests sent matched no declaration and no Lua file"
            ));
        }
        notes.extend(notes_on_twins(&counters));

        let mut files = BTreeMap::<_, FileCounts>::new();
        for Counter { id, number, counted, path, at } in counters {
            let count = hits.counts.get(&id).and_then(|counts| counts.get(&number));
            *files.entry(path).or_default().0.entry((at, counted)).or_default() +=
                count.unwrap_or(&0);
        }
        Self { files, notes }
    }

    pub(super) fn total(&self) -> Share {
        self.files.values().flat_map(FileCounts::shares).sum()
    }
}

/// One counter of one text.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Counter {
    id: String,
    number: usize,
    counted: Counted,
    path: PathBuf,
    at: (usize, usize),
}

/// Names the scripts in different places that send the same text, whose runs cannot be told apart.
fn notes_on_twins(counters: &BTreeSet<Counter>) -> Vec<String> {
    let firsts: Vec<_> = counters.iter().filter(|it| it.number == 1).collect();
    let mut notes = Vec::new();
    for twins in firsts.chunk_by(|a, b| a.id == b.id).filter(|it| it.len() > 1) {
        let places = twins.iter().map(|it| format!("{}:{}", shown(&it.path), it.at.0));
        let places = places.collect::<Vec<_>>().join(" and ");
        let note =
            format!("the scripts at {places} are sent as one text, so a run counts for each");
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}

/// The counters of a script's usual text and of the one for `fred`, if Lua's limits leave room for them.
fn counters_of(script: &Built) -> Option<Vec<Counter>> {
    let source = &script.report.source;
    // The kit's servers trace as well, which takes the most room.
    let probed = |sent| with_probes(sent, source, Reports::Both);
    let usual = probed(&script.report.sent)?;
    let boxed = script.boxed.as_ref().and_then(probed);
    let mut all = Vec::new();
    for Counters { id, all: own } in iter::once(usual).chain(boxed).map(|it| it.counters) {
        all.extend((1..).zip(own).map(|(number, (counted, span))| {
            let Place { path, start, .. } = Place::of(span, source);
            Counter { id: id.clone(), number, counted, path, at: start }
        }));
    }
    Some(all)
}

impl FileCounts {
    /// Each line on which a statement starts, with the highest count of those that do.
    pub(super) fn lines(&self) -> BTreeMap<usize, u64> {
        let mut lines = BTreeMap::<_, u64>::new();
        for (&((line, _), counted), &count) in &self.0 {
            if counted == Counted::Statement {
                lines.entry(line).and_modify(|most| *most = count.max(*most)).or_insert(count);
            }
        }
        lines
    }

    /// The line and the count of each branch.
    pub(super) fn branches(&self) -> impl Iterator<Item = (usize, u64)> {
        let branches = self.0.iter().filter(|((_, counted), _)| *counted != Counted::Statement);
        branches.map(|(&((line, _), _), &count)| (line, count))
    }

    /// The share of its lines that ran, and that of its branches.
    pub(super) fn shares(&self) -> [Share; 2] {
        let one = |(_, count)| Share { ran: u32::from(count > 0_u64), all: 1 };
        [self.lines().into_iter().map(one).sum(), self.branches().map(one).sum()]
    }
}

impl Share {
    pub(super) fn percent(self) -> f64 {
        100.0 * f64::from(self.ran) / f64::from(self.all.max(1))
    }
}

impl iter::Sum for Share {
    fn sum<I: Iterator<Item = Self>>(shares: I) -> Self {
        shares.fold(Self::default(), |a, b| Self { ran: a.ran + b.ran, all: a.all + b.all })
    }
}

/// It rounds down, so that 100% means that everything ran.
impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = 1000 * u64::from(self.ran) / u64::from(self.all.max(1));
        f.pad(&format!("{}.{}%", tenths / 10, tenths % 10))
    }
}
