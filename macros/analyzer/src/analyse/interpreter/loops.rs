//! Loops: the body is run until the variables at its start stop changing.

use std::collections::{BTreeMap, BTreeSet};

use super::Interpreter;
use crate::analyse::domain::{
    Domain, Grade, History, Id, Inputs, Length, Meaning, Number, Origin, Risks, Text, Value, Values,
};
use crate::analyse::facts::Reach;
use crate::analyse::model::operators;
use crate::analyse::model::tables::{self, Growth};
use crate::analyse::state::Meeting;
use crate::kinds::Kinds;
use crate::parse::ast::{ExprId, ExprKind, Loop, LoopKind, StmtId, Unary, VarId};
use crate::server::operands::Takes;

/// After this many passes, or inside this many other loops, the first two sets of checks take the variables that a
/// loop assigns as unknown. Later sets go on, but these must keep finding what they did: see `checks/sets.rs`.
const EARLY_PASSES: usize = 2;
const EARLY_NESTING: usize = 3;

/// A loop that is being analysed.
pub(super) struct Active<'a> {
    pub(super) statement: StmtId,
    end: Meeting<'a>,
    /// How many paths leave it.
    exits: usize,
    /// How long `State::grown` was at its first `break`. What is added after that may never be added.
    grown_at_break: Option<usize>,
}

impl<'a> Interpreter<'a> {
    pub(super) fn repeat(&mut self, statement: StmtId, repeated: &'a Loop) {
        let header = match &repeated.kind {
            LoopKind::Numeric(_, values) | LoopKind::Generic(_, values) => self.list(values),
            LoopKind::While(_) | LoopKind::RepeatUntil(_) => Values::default(),
        };
        let began = self.state.tested.count;
        let mut unset = repeated.assigns.clone();
        unset.retain(|&variable| self.variable(variable).is_placeholder());
        for &variable in &repeated.assigns {
            let mut value = self.variable(variable);
            self.state.refine(&mut value);
            let inputs = value.inputs.union(Inputs::TALLY).union(Inputs::of_loop(statement));
            let id = self.state.new_id();
            self.state.variables.set(variable.0, Value { id, inputs, ..at_any_pass(&value) });
        }
        let (reads, commands) = (self.facts.reads.len(), self.facts.commands.len());
        for pass in 0.. {
            let is_costly = pass >= EARLY_PASSES || self.frame.loops.len() >= EARLY_NESTING;
            let is_last = !repeated.assigns.is_empty()
                && (self.is_spent(self.chunk[statement].span)
                    || (is_costly && !self.may_go_further()));
            for &variable in repeated.assigns.iter().filter(|_| is_last) {
                let value = self.variable(variable);
                self.state
                    .variables
                    .set(variable.0, Value::UNKNOWN.depending(value.depends).probably(&value));
            }
            if let Some(mut missed) = self.try_pass(statement, repeated, &header, is_last) {
                missed.retain(|&slot| {
                    let value = self.state.variables.get(slot);
                    let is_partly_set = value.kinds.intersects(Kinds::FALSY) && !value.is_bare();
                    unset.contains(&VarId(slot)) && is_partly_set && value.absence.is_none()
                });
                let walked = header.iter().fold(Inputs::TALLY, |all, it| all.union(it.inputs));
                let guards = self.state.guards_since(began, walked);
                return self
                    .leave_unassigned(&missed, header.fixed.last().map(|it| it.1).zip(guards));
            }
            // This pass saw only some of the values, so what it listed would mislead.
            self.facts.reads.truncate(reads);
            self.facts.commands.truncate(commands);
        }
    }

    /// Runs the body once. If that changed no variable, or if `is_last`, it moves past the loop. It then
    /// returns the variables that it may never assign, because its list may be empty or its search may fail.
    fn try_pass(
        &mut self,
        statement: StmtId,
        repeated: &'a Loop,
        header: &Values<'a>,
        is_last: bool,
    ) -> Option<Vec<usize>> {
        let (entry, start) = (self.reach, self.state.checkpoint());
        let (commands, grown) = (self.facts.commands.len(), self.state.grown.len());
        self.frame.loops.push(Active {
            statement,
            end: self.state.split(),
            exits: 0,
            grown_at_break: None,
        });
        let mut passes = self.pass(repeated, header);
        let Some(Active { mut end, exits, grown_at_break, .. }) = self.frame.loops.pop() else {
            return Some(Vec::new());
        };
        // A `while` or a `for` may end after any pass, so what this pass found out counts after the loop too.
        // A `repeat` has already left at its `until`.
        if !self.is_dead() && !matches!(repeated.kind, LoopKind::RepeatUntil(_)) {
            self.state.arrive_with_notes(&mut end);
        }
        let comes_round = !self.is_dead();
        let at_end: Vec<_> =
            repeated.assigns.iter().map(|&variable| self.variable(variable)).collect();
        let before_break =
            &self.state.grown[grown..grown_at_break.unwrap_or(self.state.grown.len())];
        let before_break: BTreeSet<_> = before_break.iter().map(|it| it.0).collect();
        let is_missed = |value: &Value<'_>| {
            passes.has(Risks::EMPTY) || (exits > 1 && value.kinds.intersects(Kinds::FALSY))
        };
        let assigned = repeated.assigns.iter().zip(&at_end);
        let missed =
            assigned.filter(|it| is_missed(it.1)).map(|(variable, _)| variable.0).collect();
        let grown: BTreeMap<_, _> = self.state.grown[grown..].iter().copied().collect();
        let grown: Vec<_> =
            grown.into_iter().map(|(id, item)| (id, item, self.state.note(id).length)).collect();
        self.state.undo(start);
        self.reach = entry;

        let mut is_settled = true;
        for (&variable, mut value) in repeated.assigns.iter().zip(at_end).filter(|_| comes_round) {
            let before = self.variable(variable);
            value.absence = None;
            let widened = Value {
                id: before.id,
                inputs: before.inputs,
                ..before.widen(&at_any_pass(&value))
            };
            is_settled &= widened == before;
            self.state.variables.set(variable.0, widened);
        }
        if !is_settled && !is_last {
            return None;
        }
        let growth = grown.into_iter().filter_map(|(table, item, after)| {
            let before = self.state.note(table).length?;
            let in_every_pass = before_break.contains(&table)
                && (!comes_round || after.is_some_and(|it| it.count.low > before.count.low));
            Some(Growth { table, item, before, in_every_pass })
        });
        let growth: Vec<_> = growth.collect();
        self.state.resume(end);
        self.reach = if exits == 0 { Reach::Dead } else { entry };
        // A `while` around `SCAN` may collect no items, or any number. A second way out, such as a `break`, is taken
        // to limit that number.
        let mut operands = self.facts.commands[commands..].iter().flat_map(|call| &call.operands);
        if !growth.is_empty()
            && header.fixed.is_empty()
            && operands.any(|it| it.1.takes == Takes::Cursor)
        {
            passes.number.risks |= Risks::UNBOUNDED | Risks::EMPTY;
        }
        if exits > 1 {
            passes.number.risks.remove(Risks::UNBOUNDED);
        }
        passes.inputs = passes.inputs.union(Inputs::of_loop(statement));
        for growth in &growth {
            tables::after_loop(&mut self.state, growth, &passes);
        }
        Some(missed)
    }

    /// Runs the body up to where the loop comes round again. Returns the number of passes.
    fn pass(&mut self, repeated: &'a Loop, header: &Values<'a>) -> Value<'a> {
        let counter = Value { id: self.state.new_id(), inputs: Inputs::OTHER, ..Value::NUMBER };
        self.state.nesting += 1;
        self.state.loops.push((counter.id, self.state.nesting));
        let mut passes = Value::NUMBER;
        match &repeated.kind {
            LoopKind::While(condition) => {
                self.leave_if(*condition, false);
                // `while item do` makes no pass if the first `item` is missing.
                let may_be_missing = self.facts.latest(*condition).absence.is_some();
                passes.number.risks.set(Risks::EMPTY, may_be_missing);
            }
            LoopKind::RepeatUntil(_) => {}
            LoopKind::Numeric(variable, bounds) => {
                self.may_leave_loop();
                let step =
                    if bounds.len() == 3 { header.get(2) } else { Value::number(1.0, bounds[0]) };
                let (from, to) = (header.get(0), header.get(1));
                if let (Some(from), Some(to), Some(step)) =
                    (from.as_number(), to.as_number(), step.as_number())
                    && (to - from) * step < 0.0
                {
                    self.reach = Reach::Dead;
                }
                let (least, most) = if step.number.high < 0.0 { (to, from) } else { (from, to) };
                let mut number =
                    Number::between(least.number.low, most.number.high.max(least.number.low));
                number.is_odd = from.number.is_odd.filter(|_| step.number.is_odd == Some(false));
                if least.number.constant() == Some(0.0) && number.is_odd != Some(true) {
                    number = number
                        .risking(Risks::ZERO_FIRST, bounds[usize::from(step.number.high < 0.0)]);
                }
                let table =
                    if let Origin::LengthOf(table) = most.origin { table } else { Id::NONE };
                // A loop in steps of 1000 cuts a list into pieces, and so has few passes.
                if table != Id::NONE && step.number.high <= 3.0 {
                    passes = most;
                    if let Some(&bound) = bounds.get(1)
                        && let ExprKind::Unary(Unary::Length, list) = *self.chunk.kind(bound)
                    {
                        passes =
                            self.length_of_walked(self.facts.latest(list), least.number.low, list);
                    }
                }
                let (origin, grade) = (Origin::CounterOf(table), Grade::Probable);
                self.declare(*variable, Value { origin, grade, number, ..counter }, bounds[0]);
            }
            LoopKind::Generic(variables, values) => {
                self.may_leave_loop();
                let list = header.get(1);
                let counter = self.counter_over(&list, values[0], counter);
                let mut item = if header.get(0).origin == Origin::Iterator {
                    self.index(values[0], &list, &counter, values[0]).narrow(!Kinds::NIL)
                } else {
                    self.call_unknown(None, header, values[0]).get(0)
                };
                self.state.refine(&mut item);
                let other = Value::UNKNOWN.depending(item.depends);
                for (index, &variable) in variables.iter().enumerate() {
                    let value =
                        [other.probably(&counter), item].get(index).copied().unwrap_or(other);
                    self.declare(variable, value, values[0]);
                }
                passes = self.length_of_walked(&list, 1.0, values[0]);
            }
        }
        // Inside the loop, the table that it walks is not empty.
        if passes.has(Risks::EMPTY) {
            let count = passes.number.at_least(1.0);
            self.state
                .change(passes.id, |note| note.length = Some(Length { count, ..passes.length }));
        }
        self.block(&repeated.body);
        if let LoopKind::RepeatUntil(condition) = repeated.kind {
            self.leave_if(condition, true);
        }
        self.state.loops.pop();
        self.state.nesting -= 1;
        passes
    }

    /// `#list`, for a loop that starts at the position `first`.
    fn length_of_walked(&self, list: &Value<'a>, first: f64, at: ExprId) -> Value<'a> {
        let mut length = operators::length(list);
        // `gmatch('[^,]+')` may find nothing, but `gmatch('[^,]*')` always finds a part.
        let pattern = self.chunk.arguments(at).last().and_then(|&it| self.chunk.string(it));
        if pattern.is_none_or(|it| it.contains(&b'+'))
            && tables::may_end_before(&self.state, list, first)
        {
            length.number = length.number.within(0.0, length.number.high).risking(Risks::EMPTY, at);
        }
        length
    }

    /// The `i` of `for i, item in …`. With `ipairs` it is a position. With `pairs` it is one only for a known array.
    fn counter_over(&self, list: &Value<'a>, iterator: ExprId, counter: Value<'a>) -> Value<'a> {
        let is_ipairs = matches!(self.chunk.kind(iterator), ExprKind::Call(call) if self.facts.value(call.callee).is_builtin("ipairs"));
        let meaning = match list.origin {
            Origin::Reply(_, shape) if shape.turns().len() == 2 => Meaning::Position,
            Origin::Reply(..) | Origin::Entries(_) => Meaning::Unknown,
            _ if is_ipairs => Meaning::Unknown,
            _ => return counter.made(list.history & History::FOREIGN),
        };
        let (origin, number) = (Origin::CounterOf(list.id), Number::NATURAL.at_least(1.0));
        Value { origin, grade: Grade::Probable, number, meaning, ..counter }
    }

    fn leave_if(&mut self, condition: ExprId, truth: bool) {
        let value = self.condition(condition);
        self.suppose(condition, &value, truth, Self::leave_loop);
        self.assume(condition, &value, !truth);
    }

    fn may_leave_loop(&mut self) {
        if let Some(mut active) = self.frame.loops.pop() {
            self.arrive(&mut active.end, active.statement);
            active.exits += usize::from(!self.is_dead());
            self.frame.loops.push(active);
        }
    }

    pub(super) fn break_out(&mut self) {
        if let Some(active) = self.frame.loops.last_mut().filter(|_| self.reach != Reach::Dead) {
            active.grown_at_break.get_or_insert(self.state.grown.len());
        }
        self.leave_loop();
    }

    fn leave_loop(&mut self) {
        self.may_leave_loop();
        self.reach = Reach::Dead;
    }
}

/// A value of a variable that the loop assigns, without the details that would change in every pass.
fn at_any_pass<'a>(value: &Value<'a>) -> Value<'a> {
    let mut number = Number::ANY;
    if value.has(Risks::FRACTION) {
        number = number.risking(Risks::FRACTION, value.number.source_of(Risks::FRACTION));
    }
    let origin = if value.grade == Grade::Proven { value.origin } else { Origin::Unknown };
    let meaning = if value.meaning == Meaning::Cursor { value.meaning } else { Meaning::Constant };
    let (text, length, key) = (Text::Unknown, Length::ANY, Id::NONE);
    Value {
        origin,
        grade: Grade::Proven,
        text,
        number,
        length,
        meaning,
        key,
        made_at: None,
        ..*value
    }
}
