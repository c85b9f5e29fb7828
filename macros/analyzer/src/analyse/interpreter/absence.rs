//! The places where the script's own code may leave a value missing.

use super::Interpreter;
use crate::analyse::domain::{Absence, History, Id, Inputs, Origin, Risks, Value, Why};

use crate::kinds::Kinds;
use crate::parse::ast::{Assigned, Binary, ExprId, ExprKind, StmtId, StmtKind, Unary};

impl<'a> Interpreter<'a> {
    /// The variables in `slots` keep their placeholders on some path past `at`. Without an `at`, that path is
    /// probably never taken.
    pub(super) fn leave_unassigned(&mut self, slots: &[usize], at: Option<ExprId>, start: u32) {
        for &slot in slots {
            let value = *self.state.variables.get(slot);
            let kinds = value.absence.map_or(value.kinds & Kinds::FALSY, |it| it.kinds);
            let value = match at {
                Some(at) => {
                    self.state.blame(value, Absence { at, why: Why::Unassigned, kinds }, start)
                }
                None => Value { absence: None, ..value },
            };
            self.state.variables.set(slot, value);
        }
    }

    /// Whether the statement is like `if mode == 'a' then … elseif mode == 'b' then … end`, which probably lists all
    /// the cases that can come.
    pub(super) fn lists_all_cases(&self, statement: StmtId) -> bool {
        let StmtKind::If(arms, otherwise) = &self.chunk[statement].kind else { return false };
        let subject = |&(condition, _): &(ExprId, _)| self.subject(condition).id;
        let is_comparison = |&(condition, _): &(ExprId, _)| {
            matches!(self.chunk.kind(condition), ExprKind::Binary(..) | ExprKind::Unary(..))
        };
        otherwise.is_empty()
            && arms.len() > 1
            && arms[1..].iter().all(|arm| is_comparison(arm) && subject(arm) == subject(&arms[0]))
    }

    /// Takes in that `condition`, a part of a true `or`, may be what made it true. Such a part as `x == nil` shows
    /// that the script expects to get here without an `x`.
    pub(super) fn let_through(&mut self, condition: ExprId, depth: usize) {
        let (tested, kinds) = match *self.chunk.kind(condition) {
            ExprKind::Binary(Binary::And | Binary::Or, left, right) if depth > 0 => {
                self.let_through(left, depth - 1);
                return self.let_through(right, depth - 1);
            }
            ExprKind::Unary(Unary::Not, tested) => (tested, Kinds::FALSY),
            ExprKind::Binary(Binary::Equal, tested, other) => {
                (tested, self.facts.value(other).kinds)
            }
            _ => return,
        };
        let Some(variable) = self.chunk.variable(tested) else { return };
        let (value, mut known) = (self.variable(variable), self.variable(variable));
        self.state.refine(&mut known);
        if kinds.only(Kinds::FALSY) && kinds.intersects(value.kinds) && known.absence.is_none() {
            let absence =
                Absence { at: condition, why: Why::LetThrough, kinds: kinds & value.kinds };
            let value = self.state.doubt(value, absence, Inputs::ALL);
            self.state.variables.set(variable.0, value);
        }
    }

    /// The `item` that `id` reads, which is missing if it is at an end of a list that a loop may have left empty.
    pub(super) fn first_or_last(
        &mut self,
        id: ExprId,
        list: &Value<'a>,
        key: &Value<'a>,
        item: Value<'a>,
    ) -> Value<'a> {
        let is_at_an_end = key.as_count() == Some(1) || (key.is_length() && key.id == list.id);
        if matches!(list.origin, Origin::Table(..))
            && list.length.count.has(Risks::EMPTY)
            && is_at_an_end
            && item.absence.is_none()
        {
            let absence = Absence { at: id, why: Why::NotFilled, kinds: Kinds::NIL };
            return self.state.doubt(item, absence, Inputs::NONE);
        }
        item
    }

    /// Notes what the inputs of the tested `id` do not show: that it is a call, or may be tied to any earlier test.
    pub(super) fn note_flag(&mut self, id: ExprId, value: &Value<'a>) {
        if let ExprKind::Call(call) = self.chunk.kind(id)
            && let Origin::Function(function) =
                self.facts.latest(call.method.unwrap_or(call.callee)).origin
        {
            self.functions.progress(function).is_tested = true;
        }
        let is_assigned = match *self.chunk.kind(id) {
            ExprKind::Local(variable) => self.chunk[variable].assigned != Assigned::Never,
            ExprKind::Index(..) | ExprKind::Call(_) | ExprKind::Unary(Unary::Length, _) => false,
            _ => return,
        };
        let is_constant = value.as_number().is_some() || value.as_text().is_some();
        if !is_constant
            && (is_assigned || value.inputs == Inputs::NONE || value.was(History::PLACEHOLDER))
        {
            let subject = if value.was(History::DEFAULTED) { Id::NONE } else { value.id };
            self.state.tested.note_inputs(Inputs::FLAG, subject);
        }
    }
}
