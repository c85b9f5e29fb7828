//! What the script has looked at so far, on any path.
//!
//! A guard on a value itself is followed exactly. This is the looser knowledge that keeps sound scripts
//! silent: after `EXISTS`, or a test of one field, the other reads of that key are probably safe.

use super::{Id, Inputs};

const BITS: usize = 128;

pub(super) struct Tested {
    by_input: [Tests; BITS],
    /// For each input, the others that it has been compared with.
    compared: [Inputs; BITS],
    /// Counts the tests.
    pub(super) clock: u32,
}

#[derive(Clone, Copy)]
struct Tests {
    latest: Id,
    latest_at: u32,
    /// When a value other than `latest` was last tested.
    other_at: u32,
}

impl Tested {
    pub(super) fn new() -> Self {
        let never = Tests { latest: Id::NONE, latest_at: 0, other_at: 0 };
        Self { by_input: [never; BITS], compared: [Inputs::NONE; BITS], clock: 0 }
    }

    pub(super) fn note(&mut self, inputs: Inputs, id: Id) {
        self.clock += 1;
        for bit in inputs.bits() {
            let tests = &mut self.by_input[bit];
            if tests.latest != id {
                tests.other_at = tests.latest_at;
            }
            (tests.latest, tests.latest_at) = (id, self.clock);
        }
    }

    /// Whether a value other than `own`, with one of these inputs, was tested after `since`.
    pub(super) fn by_another(&self, inputs: Inputs, own: Id, since: u32) -> bool {
        inputs.bits().any(|bit| {
            let tests = self.by_input[bit];
            since < if tests.latest == own { tests.other_at } else { tests.latest_at }
        })
    }

    pub(super) fn note_comparison(&mut self, inputs: Inputs) {
        for bit in inputs.bits() {
            self.compared[bit] = self.compared[bit].and(inputs);
        }
    }

    /// Whether comparisons have tied all these inputs to one of them.
    pub(super) fn has_compared(&self, inputs: Inputs) -> bool {
        inputs.bits().any(|bit| self.compared[bit].and(inputs) == self.compared[bit])
    }
}
