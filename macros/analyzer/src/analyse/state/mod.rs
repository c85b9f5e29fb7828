//! What is known at one point of a run: the variables, what tests and commands have shown, and the tables.

mod absence;
mod contents;
mod slots;
mod tested;

pub(crate) use contents::{Contents, Handled};
pub(crate) use slots::{Mark, Slots};

use std::collections::BTreeMap;

use super::domain::{Certain, Domain, Grade, Id, Inputs, KeyState, Length, Number, Risks, Value};
use crate::parse::ast::ExprId;
use absence::Doubts;
use slots::Joined;
use tested::Tested;

/// What a path has found out about the values with one identity, or done to them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Note {
    pub(crate) number: Option<Number>,
    pub(crate) length: Option<Length>,
    /// A test has shown that the value is not missing.
    pub(crate) is_present: bool,
    /// The state of the key that the value names.
    pub(crate) key: KeyState,
}

impl Domain for Note {
    fn join(&self, other: &Self) -> Self {
        Self {
            number: self.number.zip(other.number).map(|(one, other)| one.join(&other)),
            length: self.length.zip(other.length).map(|(one, other)| one.join(&other)),
            is_present: self.is_present && other.is_present,
            key: self.key.join(&other.key),
        }
    }
}

pub(crate) struct State<'a> {
    pub(crate) variables: Slots<Value<'a>>,
    notes: Slots<Note>,
    note_slots: BTreeMap<Id, usize>,
    /// By identity. Unlike the variables and the notes, these cover all paths at once.
    pub(crate) tables: BTreeMap<Id, Contents<'a>>,
    pub(crate) tested: Tested,
    doubts: Doubts,
    /// How many branches and loops are around the code at hand.
    pub(crate) nesting: usize,
    /// For each running loop: the identity of its counter, and the nesting of its body.
    pub(crate) loops: Vec<(Id, usize)>,
    /// The tables that the running loops have added to, each with the item's expression.
    pub(crate) grown: Vec<(Id, ExprId)>,
    /// A command may have removed or replaced any key.
    pub(crate) lost_keys: bool,
    serial: u64,
}

/// A point to come back to.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint(Mark, Mark);

/// A place where paths end, such as the `end` of an `if`.
pub(crate) struct Meeting<'a> {
    variables: Joined<Value<'a>>,
    notes: Joined<Note>,
}

impl<'a> State<'a> {
    pub(crate) fn new() -> Self {
        Self {
            variables: Slots::new(Value::UNKNOWN),
            notes: Slots::new(Note::default()),
            note_slots: BTreeMap::new(),
            tables: BTreeMap::new(),
            tested: Tested::new(),
            doubts: Doubts::default(),
            nesting: 0,
            loops: Vec::new(),
            grown: Vec::new(),
            lost_keys: false,
            serial: 0,
        }
    }

    /// Takes the variables back to `mark`, and forgets all else.
    pub(crate) fn restart(&mut self, mark: Mark) {
        let Self { mut variables, serial, .. } = std::mem::replace(self, Self::new());
        variables.rewind(mark);
        (self.variables, self.serial) = (variables, serial);
    }

    pub(crate) fn forget_notes(&mut self) {
        self.notes.rewind(Mark::default());
    }

    /// Whether a branch inside the innermost loop decides if the code at hand runs.
    pub(crate) fn is_conditional_in_loop(&self) -> bool {
        self.loops.last().is_some_and(|&(_, nesting)| self.nesting > nesting)
    }

    pub(crate) fn new_id(&mut self) -> Id {
        self.serial += 1;
        Id::serial(self.serial)
    }

    /// Gives a variable's value an identity if it has none, so that tests of it count.
    pub(crate) fn identified(&mut self, value: Value<'a>) -> Value<'a> {
        if value.id == Id::NONE { Value { id: self.new_id(), ..value } } else { value }
    }

    pub(crate) fn contents(&mut self, table: &Value<'a>) -> &mut Contents<'a> {
        self.tables.entry(table.id).or_default()
    }

    pub(crate) fn note(&self, id: Id) -> &Note {
        self.notes.get(self.note_slots.get(&id).copied().unwrap_or(0))
    }

    pub(crate) fn change(&mut self, id: Id, change: impl FnOnce(&mut Note)) {
        let before = *self.note(id);
        let mut note = before;
        change(&mut note);
        if id != Id::NONE && note != before {
            let next = self.note_slots.len() + 1;
            self.notes.set(*self.note_slots.entry(id).or_insert(next), note);
        }
    }

    /// Adds what the script has found out since the value was made.
    pub(crate) fn refine(&self, value: &mut Value<'a>) {
        self.add_null(value);
        self.apply_notes(value, |slot| self.notes.get(slot));
        value.absence = value.absence.filter(|&absence| !self.may_be_ruled_out(value, absence));
        if value.has(Risks::DIFFERENCE) && self.tested.has_compared(value.inputs) {
            value.number.risks.remove(Risks::DIFFERENCE);
        }
        if value.length.count.has(Risks::EMPTY) && self.may_know_length(value) {
            value.length.count.risks.remove(Risks::EMPTY);
        }
        if value.is_length() && value.number.grade == Grade::Probable {
            value.number = value.length.count;
        }
    }

    /// Whether a test may have shown the table not to be empty, as `if t[1]` or `if count > 0` can.
    fn may_know_length(&self, table: &Value<'a>) -> bool {
        let contents = self.tables.get(&table.id);
        let (since, walked) = contents.and_then(|it| it.filled).unwrap_or((0, Inputs::NONE));
        let evidence = table.inputs.among(Inputs::REPLIES).union(walked);
        contents.is_some_and(|it| it.was(Handled::PEEKED))
            || self.tested.any_other(evidence, table, since)
    }

    fn apply_notes<'n>(&self, value: &mut Value<'a>, note: impl Fn(usize) -> &'n Note) {
        if value.id != Id::NONE
            && value.number.grade == Grade::Probable
            && let Some(own) = self.note_slots.get(&value.id).map(|&slot| note(slot))
        {
            value.number = own.number.map_or(value.number, |number| value.number.meet(&number));
            value.length = own.length.unwrap_or(value.length);
            value.absence = value.absence.filter(|_| !own.is_present);
        }
        // Where one field of a key is there, the others probably are.
        if value.absence.is_some()
            && self.note_slots.get(&value.key).is_some_and(|&it| note(it).key.is(Certain::FOUND))
        {
            value.absence = None;
        }
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint(self.variables.mark(), self.notes.mark())
    }

    pub(crate) fn undo(&mut self, Checkpoint(variables, notes): Checkpoint) {
        self.variables.undo(variables);
        self.notes.undo(notes);
    }

    pub(crate) fn split(&self) -> Meeting<'a> {
        Meeting { variables: self.variables.split(), notes: self.notes.split() }
    }

    /// Ends the current path at the meeting, with those variables that are `in_scope` there.
    pub(crate) fn arrive(&self, meeting: &mut Meeting<'a>, in_scope: impl Fn(usize) -> bool) {
        // Apply each path's tests before joining. After `if ttl <= 0 then ttl = 1 end`, the path that kept the old
        // `ttl` knows that it is above 0.
        let earlier = |&(mut value): &Value<'a>| {
            self.apply_notes(&mut value, |slot| self.notes.on_arrived_paths(&meeting.notes, slot));
            value
        };
        self.variables.arrive(&mut meeting.variables, earlier, |slot, value| {
            let mut value = in_scope(slot).then_some(*value)?;
            self.apply_notes(&mut value, |slot| self.notes.get(slot));
            Some(value)
        });
        self.arrive_with_notes(meeting);
    }

    /// The same for a path whose variables do not matter there.
    pub(crate) fn arrive_with_notes(&self, meeting: &mut Meeting<'a>) {
        self.notes.arrive(&mut meeting.notes, |note| *note, |_, note| Some(*note));
    }

    /// Goes on from the meeting. The state must be what it was at the split. Returns the variables that a path changed.
    pub(crate) fn resume(&mut self, meeting: Meeting<'a>) -> Vec<usize> {
        let mut changed = Vec::new();
        self.notes.resume(meeting.notes, |_, note| note);
        self.variables.resume(meeting.variables, |slot, mut value| {
            changed.push(slot);
            if value.id == Id::NONE {
                self.serial += 1;
                value.id = Id::serial(self.serial);
            }
            value
        });
        changed
    }
}
