//! The places where the script's own code may leave a value missing.

use super::Interpreter;
use crate::analyse::domain::{Absence, History, Id, Inputs, Origin, Risks, Value, Why};
use crate::kinds::Kinds;
use crate::parse::ast::{Binary, ExprId, ExprKind, StmtId, StmtKind, Unary};

impl<'a> Interpreter<'a> {
    /// The variables in `slots` still hold their nil or `false` on some path. The `cause` is the condition or the
    /// list that chooses that path, and the inputs of what may guard them. Without one, the path is unlikely.
    pub(super) fn leave_unassigned(&mut self, slots: &[usize], cause: Option<(ExprId, Inputs)>) {
        for &slot in slots {
            let value = *self.state.variables.get(slot);
            let kinds = value.absence.map_or(value.kinds & Kinds::FALSY, |it| it.kinds);
            let value = cause.map_or(Value { absence: None, ..value }, |(at, guards)| {
                self.state.doubt(value, Absence { at, why: Why::Unassigned, kinds }, guards)
            });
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

    /// Inside `if x == nil or x > 5 then`, the script itself expects that `x` may be missing. `condition` is a part of
    /// such an `or`.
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

    /// The `item` that `id` reads. `list[1]` and `list[#list]` are nil if a loop has left the list empty.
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
            // Items of unknown kind, such as the parts that `gmatch` finds, probably come in an agreed number.
            && self.state.contents(list).items.first().is_none_or(|it| !it.0.kinds.is_all())
        {
            let absence = Absence { at: id, why: Why::NotFilled, kinds: Kinds::NIL };
            return self.state.doubt(item, absence, Inputs::TALLY);
        }
        item
    }

    /// Notes the tests that may guard more than their inputs show: of a helper's result, as in `if find(id)`, and of
    /// a flag that the script has set itself, as in `if found` or `if state.found`.
    pub(super) fn note_flag(&mut self, id: ExprId, value: &Value<'a>) {
        if let ExprKind::Call(call) = self.chunk.kind(id)
            && let Origin::Function(function) =
                self.facts.latest(call.method.unwrap_or(call.callee)).origin
        {
            self.functions.progress(function).is_tested = true;
        }
        let is_own = value.inputs == Inputs::NONE || value.was(History::PLACEHOLDER);
        let is_flag = match *self.chunk.kind(id) {
            ExprKind::Index(table, _) => {
                is_own || matches!(self.facts.latest(table).origin, Origin::Table(..))
            }
            ExprKind::Local(_) | ExprKind::Call(_) => is_own,
            _ => false,
        };
        if is_flag && value.as_number().is_none() && value.as_text().is_none() {
            let subject = if value.was(History::DEFAULTED) { Id::NONE } else { value.id };
            self.state.tested.note_inputs(Inputs::FLAG, subject);
        }
    }
}
