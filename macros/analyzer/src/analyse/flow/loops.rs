//! Loops: the body is run until the variables at its start stop growing.

use super::env::{Checkpoint, Exit};
use crate::analyse::{Analyser, Constant, Kinds, Origin, Reach, Value, Values};
use crate::parse::ast::{Loop, LoopKind, StmtId};

/// After this many passes, whatever the loop assigns is unknown.
const PRECISE_PASSES: usize = 2;

/// Each level multiplies the passes, so deeper loops get one.
const PRECISE_NESTING: usize = 3;

/// A loop that is being analysed.
pub(crate) struct Active<'a> {
    pub(crate) statement: StmtId,
    start: Checkpoint,
    exits: Vec<Exit<'a>>,
}

impl<'a> Analyser<'a> {
    pub(crate) fn repeat(&mut self, statement: StmtId, repeated: &'a Loop) {
        let header = match &repeated.kind {
            LoopKind::Numeric(_, values) | LoopKind::Generic(_, values) => self.list(values),
            LoopKind::While(_) | LoopKind::RepeatUntil(_) => Values::default(),
        };
        let entry = self.reach;
        for &variable in &repeated.assigns {
            let value = self.env.get(variable);
            let estimate = self.at_any_pass(&value.estimate);
            self.env.set(variable, Value { constant: Constant::Unknown, estimate, ..value });
        }
        for pass in 0.. {
            let is_last = pass == PRECISE_PASSES
                || self.frame.loops.len() >= PRECISE_NESTING
                || self.fuel == 0;
            if is_last {
                for &variable in &repeated.assigns {
                    let Value { depends, estimate, .. } = self.env.get(variable);
                    self.env.set(variable, Value { estimate, ..Value::UNKNOWN.depending(depends) });
                }
            }
            let (reads, commands) = (self.facts.reads.len(), self.facts.commands.len());
            let start = self.env.checkpoint();
            self.frame.loops.push(Active { statement, start, exits: Vec::new() });
            self.pass(repeated, &header);
            let exits = self.frame.loops.pop().map(|active| active.exits).unwrap_or_default();
            let walked = self.end_walk();
            // Other loops are left at their start, which must cover what the body did.
            let is_left_at_end = matches!(repeated.kind, LoopKind::RepeatUntil(_));
            let notes = (!self.is_dead() && !is_left_at_end)
                .then(|| self.env.notes.changes_since(start.notes));

            let comes_round = if self.is_dead() { &[][..] } else { &repeated.assigns };
            let at_end: Vec<_> =
                comes_round.iter().map(|&variable| (variable, self.env.get(variable))).collect();
            self.env.undo(start);
            self.reach = entry;
            let mut grew = false;
            for &(variable, value) in &at_end {
                let before = self.env.get(variable);
                let joined = Value { constant: Constant::Unknown, ..before.join(value) };
                grew |= !joined.proves_the_same(&before);
                let estimate = before.estimate.after_a_pass(&value.estimate);
                self.env.set(variable, Value { estimate, ..joined });
            }
            if is_last || !grew {
                let ends_early = exits.len() > 1;
                self.reach = if exits.is_empty() { Reach::Dead } else { entry };
                self.env.merge(exits, notes);
                self.after_walk(walked, ends_early);
                return;
            }
            // This pass saw only some of the values, and what it listed would mislead.
            self.facts.reads.truncate(reads);
            self.facts.commands.truncate(commands);
        }
    }

    /// Runs the body once. It ends where the loop comes round again.
    fn pass(&mut self, repeated: &'a Loop, header: &Values<'a>) {
        match &repeated.kind {
            LoopKind::While(condition) => {
                self.start_walk(repeated, header);
                let value = self.condition(*condition);
                self.suppose(*condition, value, false, Self::leave_loop);
                self.assume(*condition, value, true);
                self.block(&repeated.body);
            }
            LoopKind::RepeatUntil(condition) => {
                self.start_walk(repeated, header);
                self.block(&repeated.body);
                let value = self.condition(*condition);
                self.suppose(*condition, value, true, Self::leave_loop);
                self.assume(*condition, value, false);
            }
            LoopKind::Numeric(counter, bounds) => {
                self.may_leave_loop();
                let step = if bounds.len() == 3 { header.get(2).as_number() } else { Some(1.0) };
                if let (Some(from), Some(to), Some(step)) =
                    (header.get(0).as_number(), header.get(1).as_number(), step)
                    && (to - from) * step < 0.0
                {
                    self.reach = Reach::Dead;
                }
                let [estimate, _] = self.start_walk(repeated, header);
                self.declare(*counter, Value { estimate, ..Value::of(Kinds::NUMBER) });
                self.block(&repeated.body);
            }
            LoopKind::Generic(variables, values) => {
                self.may_leave_loop();
                let item = if header.get(0).origin == Origin::Iterator {
                    self.index(values[0], header.get(1), Value::of(Kinds::NUMBER), values[0])
                        .narrow(!Kinds::NIL)
                } else {
                    self.call_unknown(header.clone(), values[0]).get(0)
                };
                let estimates = self.start_walk(repeated, header);
                for (index, &variable) in variables.iter().enumerate() {
                    let value =
                        if index == 1 { item } else { Value::UNKNOWN.depending(item.depends) };
                    let estimate = estimates.get(index).copied().unwrap_or(value.estimate);
                    self.declare(variable, Value { estimate, ..value });
                }
                self.block(&repeated.body);
            }
        }
    }

    fn may_leave_loop(&mut self) {
        let exit = self
            .frame
            .loops
            .last()
            .and_then(|active| self.exit(active.statement, active.start, active.exits.len()));
        if let Some(active) = self.frame.loops.last_mut() {
            active.exits.extend(exit);
        }
    }

    pub(crate) fn leave_loop(&mut self) {
        self.may_leave_loop();
        self.reach = Reach::Dead;
    }
}
