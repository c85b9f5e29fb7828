//! Decides whether a value that may be missing deserves a warning.
//!
//! In `local x; if a then x = 1 end`, the test of `a` decides whether `x` has a value. So a later test of `a`, or of
//! anything that the same branch sets, may guard `x`. That cannot be followed exactly, and ends the doubt.

use std::collections::BTreeMap;

use super::State;
use crate::analyse::domain::{Absence, Certain, History, Id, Inputs, Meaning, Risks, Value, Why};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;

/// These cover all paths at once.
#[derive(Default)]
pub(super) struct Doubts {
    /// For each place that may leave a nil: `Tested::count` there, and the inputs whose tests may guard the value.
    guards: BTreeMap<ExprId, (u32, Inputs)>,
    /// Where each field of a JSON document is tested for nil. `None` once it is tested for `cjson.null` too.
    fields: BTreeMap<Id, Option<ExprId>>,
    /// `Tested::count` at the last test that cannot fail, such as `if value` for a key that is known to exist.
    precaution: u32,
}

impl<'a> State<'a> {
    /// The inputs of the tests since `start`, and those `beside`. `None` if one of the tests cannot fail.
    pub(crate) fn guards_since(&self, start: u32, beside: Inputs) -> Option<Inputs> {
        (self.doubts.precaution <= start).then(|| self.tested.since(start).union(beside))
    }

    /// Notes that the script tests `value`.
    pub(crate) fn test(&mut self, value: &Value<'_>) {
        self.tested.note(value);
        // A test of a list is also one of the loop that filled it.
        if let Some((_, walked)) = self.tables.get(&value.id).and_then(|it| it.filled) {
            self.tested.note_inputs(walked, value.id);
        }
        let shows_key = value.kinds.intersects(Kinds::FALSY) || value.meaning == Meaning::Size;
        let has_items = value.is_length()
            && value.inputs.has_reply()
            && self.note(value.id).length.is_some_and(|it| !it.count.has(Risks::EMPTY));
        if has_items || (shows_key && self.note(value.key).key.is(Certain::EXISTS)) {
            self.doubts.precaution = self.tested.count;
        }
    }

    /// Marks `value` as perhaps missing, until the script tests a flag or something with one of the inputs `guards`.
    pub(crate) fn doubt(
        &mut self,
        value: Value<'a>,
        absence: Absence,
        guards: Inputs,
    ) -> Value<'a> {
        self.doubts.guards.insert(absence.at, (self.tested.count, guards.union(Inputs::FLAG)));
        self.identified(Value { absence: Some(absence), ..value })
    }

    /// Notes that the expression `at`, which has `value`, is tested for nil or for truth.
    pub(crate) fn test_for_nil(&mut self, value: &Value<'_>, at: ExprId) {
        if may_be_null(value) {
            self.doubts.fields.entry(value.id).or_insert(Some(at));
        }
    }

    /// Notes that the value is compared with `cjson.null`, or asked for its `type`.
    pub(crate) fn test_for_null(&mut self, value: &Value<'_>) {
        if may_be_null(value) {
            self.doubts.fields.insert(value.id, None);
        }
    }

    /// A field that the script expects to be missing may be null just as well.
    pub(super) fn add_null(&self, value: &mut Value<'a>) {
        if may_be_null(value)
            && value.absence.is_none()
            && let Some(&Some(at)) = self.doubts.fields.get(&value.id)
        {
            *value = value.or_missing(Why::Null, Kinds::USERDATA, at);
        }
    }

    /// After `if EXISTS == 1`, or a test of one field, the other reads of that key are probably safe. So is the `x`
    /// of `if a then x = 1 end` after another test of `a`.
    pub(super) fn may_be_ruled_out(&self, value: &Value<'a>, absence: Absence) -> bool {
        let evidence = match absence.why {
            Why::NoKey | Why::NoItem => value.inputs.among(Inputs::REPLIES),
            Why::NoEntry(table) => Inputs::length(table),
            Why::PassedNone => value.inputs,
            Why::NoArgument => return false,
            Why::Placeholder => return true,
            Why::Null => return self.doubts.fields.get(&value.id) == Some(&None),
            Why::Unassigned | Why::NoResult | Why::LetThrough | Why::NotFilled => {
                let Some(&(since, guards)) = self.doubts.guards.get(&absence.at) else {
                    return true;
                };
                return self.tested.any_other(guards, value, since);
            }
        };
        self.tested.any_other(evidence, value, 0)
    }
}

fn may_be_null(value: &Value<'_>) -> bool {
    value.was(History::FIELD) && value.kinds.contains(Kinds::USERDATA) && value.id != Id::NONE
}
