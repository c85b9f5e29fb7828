//! When the script's own nil, or JSON's null, becomes a reason for a warning, and what may take a reason away.

use std::collections::BTreeMap;

use super::State;
use crate::analyse::domain::{Absence, Certain, History, Id, Inputs, Meaning, Risks, Value, Why};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;

/// These cover all paths at once.
#[derive(Default)]
pub(super) struct Doubts {
    /// For each place that is blamed for a nil: the clock at its end, and the inputs of the tests that decide it.
    deciders: BTreeMap<ExprId, (u32, Inputs)>,
    /// The fields of documents that are tested: where for nil, or `None` once one is tested for `cjson.null`.
    fields: BTreeMap<Id, Option<ExprId>>,
    /// When the script last tested whether a key is there, although that was known.
    precaution: u32,
}

impl<'a> State<'a> {
    /// Gives `value` the `absence`, which the tests after the time `start` decide, unless one was only a precaution.
    pub(crate) fn blame(&mut self, value: Value<'a>, absence: Absence, start: u32) -> Value<'a> {
        if self.doubts.precaution > start {
            return Value { absence: None, ..value };
        }
        self.doubt(value, absence, self.tested.since(start))
    }

    /// Notes that the script tests `value`.
    pub(crate) fn test(&mut self, value: &Value<'_>) {
        self.tested.note(value);
        let shows_key = value.kinds.intersects(Kinds::FALSY) || value.meaning == Meaning::Size;
        let has_items = value.is_length()
            && value.inputs.has_reply()
            && self.note(value.id).length.is_some_and(|it| !it.count.has(Risks::EMPTY));
        if has_items || (shows_key && self.note(value.key).key.is(Certain::EXISTS)) {
            self.doubts.precaution = self.tested.count;
        }
    }

    /// Gives `value` the `absence`, until something with one of the inputs `deciders` is tested.
    pub(crate) fn doubt(
        &mut self,
        value: Value<'a>,
        absence: Absence,
        deciders: Inputs,
    ) -> Value<'a> {
        let deciders = deciders.union(Inputs::FLAG).union(Inputs::TALLY);
        self.doubts.deciders.insert(absence.at, (self.tested.count, deciders));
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
        let (since, evidence) = match absence.why {
            Why::NoKey | Why::NoItem => (0, value.inputs.among(Inputs::REPLIES)),
            Why::NoEntry(table) => (0, Inputs::length(table)),
            Why::PassedNone => (0, value.inputs),
            Why::NoArgument => return false,
            Why::Placeholder => return true,
            Why::Null => return self.doubts.fields.get(&value.id) == Some(&None),
            Why::Unassigned | Why::NoResult | Why::LetThrough | Why::NotFilled => {
                let Some(&deciders) = self.doubts.deciders.get(&absence.at) else { return true };
                deciders
            }
        };
        self.tested.any_other(evidence, value, since)
    }
}

fn may_be_null(value: &Value<'_>) -> bool {
    value.was(History::FIELD) && value.kinds.contains(Kinds::USERDATA) && value.id != Id::NONE
}
