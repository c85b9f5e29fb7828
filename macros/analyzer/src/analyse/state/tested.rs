//! Which inputs the script has tested so far, on any path.
//!
//! A test of a value itself is followed exactly, by notes. A test of a related value cannot be, so it gets
//! the benefit of the doubt: after `if redis.call('EXISTS', key) == 0 then … end`, `GET` draws no warning.

use crate::analyse::domain::{History, Id, Inputs, Origin, Value, Why};

const INPUTS: usize = 128;

pub(crate) struct Tested {
    by_input: [Tests; INPUTS],
    /// For each input, the others that `<` has compared it with.
    compared: [Inputs; INPUTS],
    /// How many tests have run. It serves as the clock for `latest_at`, `other_at` and `since`.
    pub(crate) count: u32,
}

#[derive(Clone, Copy)]
struct Tests {
    latest: Id,
    latest_at: u32,
    /// When a value other than `latest` was last tested.
    other_at: u32,
}

/// What a test of the value is about. All fields from one `HMGET` count as their key. After
/// `if ARGV[1] then ttl = ARGV[1] end`, `ttl` is not `ARGV[1]`, though the two have one identity.
fn subject(value: &Value<'_>) -> Id {
    let is_reply = value.lacks(Why::NoKey)
        || matches!(value.origin, Origin::Reply(_, shape) if shape.may_be_absent());
    let id = if is_reply && value.key != Id::NONE { value.key } else { value.id };
    if value.lacks(Why::Unassigned) { id.combined(b'?', id) } else { id }
}

impl Tested {
    pub(super) fn new() -> Self {
        let never = Tests { latest: Id::NONE, latest_at: 0, other_at: 0 };
        Self { by_input: [never; INPUTS], compared: [Inputs::NONE; INPUTS], count: 0 }
    }

    /// The inputs that have been tested after the time `start`.
    pub(crate) fn since(&self, start: u32) -> Inputs {
        Inputs::ALL.filter(|bit| self.by_input[bit].latest_at > start)
    }

    pub(crate) fn note(&mut self, value: &Value<'_>) {
        // `(x or 0) < 1` can rule out a missing `x`, but leaves no note that says so. Recording it as a test of some
        // other value gives `x` the benefit of the doubt.
        self.note_inputs(
            value.inputs,
            if value.was(History::DEFAULTED) { Id::NONE } else { subject(value) },
        );
    }

    pub(crate) fn note_inputs(&mut self, inputs: Inputs, subject: Id) {
        self.count += 1;

        for bit in inputs.bits() {
            let tests = &mut self.by_input[bit];
            if tests.latest != subject {
                tests.other_at = tests.latest_at;
            }
            (tests.latest, tests.latest_at) = (subject, self.count);
        }
    }

    /// Whether anything with one of these inputs, other than `value`, was tested after the time `since`.
    pub(super) fn any_other(&self, inputs: Inputs, value: &Value<'_>, since: u32) -> bool {
        inputs.bits().any(|bit| {
            let tests = self.by_input[bit];
            since < if tests.latest == subject(value) { tests.other_at } else { tests.latest_at }
        })
    }

    pub(crate) fn note_comparison(&mut self, inputs: Inputs) {
        for bit in inputs.bits() {
            self.compared[bit] = self.compared[bit].union(inputs);
        }
    }

    /// Whether one of these inputs has been compared with all the others.
    pub(super) fn has_compared(&self, inputs: Inputs) -> bool {
        inputs.bits().any(|bit| self.compared[bit].among(inputs) == inputs)
    }
}
