//! Calls of the script's own functions.
//!
//! A function is entered with its arguments at each call that is in sight. One that escapes, recurses
//! or costs too much is also analysed once with unknown arguments.

use super::env::Env;
use super::expression::DEPTH_LIMIT;
use super::{Analyser, Kinds, Marks, Origin, Reach, Value, Values, loops};
use crate::parse::ast::{Assigned, Call, ExprId, ExprKind, FunctionId, MAIN, VarId};

/// One call that is being analysed.
pub(super) struct Frame<'a> {
    pub(super) function: FunctionId,
    pub(super) varargs: Values<'a>,
    pub(super) loops: Vec<loops::Active<'a>>,
    /// The expression at hand decides a branch directly.
    pub(super) in_condition: bool,
    /// It raises an error on some servers only.
    pub(super) raises_by_probe: bool,
    /// It has branched on its arguments in a way that the analysis could not decide.
    pub(super) is_contingent: bool,
    pub(super) role: Role,
    /// The expression whose value is about to be the script's reply.
    pub(super) returned: Option<ExprId>,
    entry: Reach,
    results: Option<Values<'a>>,
}

/// Where a call's result goes.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Script,
    /// Straight to the client, as in `return main()`.
    Returned,
    Helper,
}

impl<'a> Frame<'a> {
    pub(super) fn main() -> Self {
        Self::new(MAIN, Role::Script, Values::default(), Reach::Live)
    }

    fn new(function: FunctionId, role: Role, varargs: Values<'a>, entry: Reach) -> Self {
        Self {
            function,
            varargs,
            loops: Vec::new(),
            in_condition: false,
            raises_by_probe: false,
            is_contingent: false,
            role,
            returned: None,
            entry,
            results: None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Status {
    entered: bool,
    running: bool,
    /// The surest place from which it has escaped.
    escaped: Option<Reach>,
}

impl<'a> Analyser<'a> {
    pub(super) fn script(&mut self) {
        self.block(&self.chunk[MAIN].body);
        self.facts.end = self.reach;

        // From here on no caller is known, and only the script's own constants keep their values.
        let outside = |(index, first): (usize, &Value<'a>)| {
            let variable = &self.chunk[VarId(index)];
            let is_constant = variable.owner == MAIN && variable.assigned == Assigned::Never;
            if is_constant { *first } else { Value::UNKNOWN.marked(first.inherited()) }
        };
        self.env = Env::new(self.declared.iter().enumerate().map(outside).collect());
        while let Some((function, reach)) = self.next_escaped() {
            self.protection = usize::from(self.protects_unknown);
            self.enter_blind(function, reach);
        }
        // What never runs still counts as reading the entries that it names.
        for function in (1..self.functions.len()).map(FunctionId) {
            if !self.functions[function.0].entered {
                self.enter_blind(function, Reach::Dead);
            }
        }
    }

    /// A function in a table that nothing live asks for comes last, and proves nothing.
    fn next_escaped(&mut self) -> Option<(FunctionId, Reach)> {
        if let Some(function) = self.escaped.pop() {
            return Some((function, self.functions[function.0].escaped?));
        }
        let mut shelved = std::iter::from_fn(|| self.shelf.all.pop());
        let function = shelved.find(|function| self.functions[function.0].escaped.is_none())?;
        self.functions[function.0].escaped = Some(Reach::Guarded);
        Some((function, Reach::Guarded))
    }

    fn enter_blind(&mut self, function: FunctionId, reach: Reach) {
        self.reach = reach;
        self.enter(function, Values::any_number_of(Value::UNKNOWN, ExprId(0)), None);
    }

    /// `add(flag, '')` may never get to `if flag == '1' then delay * 1000 end`, so past such a
    /// branch, what came with the call proves nothing.
    pub(super) fn in_context(&self, value: Value<'a>) -> Value<'a> {
        let is_unsure = self.frame.is_contingent && value.marks.contains(Marks::PASSED);
        if is_unsure { value.marked(Marks::UNSURE) } else { value }
    }

    pub(super) fn escape_function(&mut self, function: FunctionId) {
        let here = self.here();
        if here != Reach::Dead && self.functions[function.0].escaped < Some(here) {
            self.functions[function.0].escaped = Some(here);
            self.escaped.push(function);
        }
    }

    pub(super) fn call(&mut self, id: ExprId, call: &'a Call) -> Values<'a> {
        let in_condition = std::mem::take(&mut self.frame.in_condition);
        let mut callee = self.eval(call.callee);
        let object = call.method.map(|method| {
            let object = callee;
            callee = self.index(
                id,
                object,
                Value::text(self.chunk.string(method).unwrap_or_default()),
                method,
            );
            self.facts.record(method, callee, self.here());
            (object, call.callee)
        });
        let mut args = self.list(&call.args);
        args.fixed.splice(..0, object);
        let is_named = call.method.is_some()
            || matches!(*self.chunk.kind(call.callee), ExprKind::Index(_, key) if self.chunk.string(key).is_some());
        if callee.origin == Origin::Unknown && !is_named && !callee.marks.contains(Marks::PROBE) {
            self.unshelve(None);
        }
        let results = self.apply(id, callee, args);
        self.frame.in_condition = in_condition;
        if self.is_dead() { Values::one(Value::NONE, id) } else { results }
    }

    pub(super) fn apply(&mut self, id: ExprId, callee: Value<'a>, args: Values<'a>) -> Values<'a> {
        match callee.origin {
            Origin::Builtin(builtin) => self.builtin(id, builtin, args),
            Origin::Function(function) if self.may_enter(function) => {
                let of_call = args.iter().fold(Marks::empty(), |marks, arg| marks | arg.marks)
                    & Marks::OF_CALL;
                let mut results = self.enter(function, args, Some(id));
                for (result, from) in results.fixed.iter_mut().chain(&mut results.rest) {
                    (result.marks, *from) = ((result.marks - Marks::OF_CALL) | of_call, id);
                }
                results
            }
            _ => {
                self.expose(callee, id);
                self.call_unknown(args, id).map(|result| result.marked(callee.inherited()))
            }
        }
    }

    pub(super) fn call_unknown(&mut self, args: Values<'a>, id: ExprId) -> Values<'a> {
        let mut result = Value::UNKNOWN;
        args.map(|arg| {
            result = result.marked(arg.inherited());
            self.escape(arg, id)
        });
        Values::any_number_of(result, id)
    }

    fn may_enter(&self, function: FunctionId) -> bool {
        let status = self.functions[function.0];
        !self.is_dead()
            && !status.running
            && self.depth < DEPTH_LIMIT / 2
            && (self.fuel > 0 || !status.entered)
    }

    fn enter(&mut self, id: FunctionId, args: Values<'a>, call: Option<ExprId>) -> Values<'a> {
        let (function, entry, mark) = (&self.chunk[id], self.reach, self.env.mark());
        for (index, &parameter) in function.parameters.iter().enumerate() {
            self.declare(parameter, args.get(index).marked(Marks::PASSED));
        }
        let mut varargs = Values::default();
        if let Some(arg) = function.arg {
            // `arg` is a table of them, or nil once the body uses `...`.
            self.declare(arg, Value::of(Kinds::TABLE | Kinds::NIL).marked(Marks::PASSED));
            varargs = args.skip(function.parameters.len()).map(|value| self.escape(value, None));
        }
        let is_returned = call.is_some() && call == self.frame.returned;
        let role = if is_returned { Role::Returned } else { Role::Helper };
        let outer = std::mem::replace(&mut self.frame, Frame::new(id, role, varargs, entry));
        self.functions[id.0].entered = true;
        self.functions[id.0].running = true;
        self.block(&function.body);
        self.leave_function(Values::default());
        self.functions[id.0].running = false;

        // A variable that a function assigns to from inside is always unknown, so nothing is lost.
        self.env.undo(mark);
        let callee = std::mem::replace(&mut self.frame, outer);
        self.frame.raises_by_probe |= callee.raises_by_probe;
        self.reach = match callee.results {
            None => Reach::Dead,
            Some(_) if callee.raises_by_probe => entry.min(Reach::Guarded),
            Some(_) => entry,
        };
        callee.results.unwrap_or_default()
    }

    pub(super) fn leave_function(&mut self, results: Values<'a>) {
        if !self.is_dead() {
            // Which `return` was reached says something about the server.
            let probe = if self.reach < self.frame.entry { Marks::PROBE } else { Marks::empty() };
            let results = match self.frame.function {
                MAIN => results.map(|value| {
                    self.expose(value, None);
                    value
                }),
                _ => results.map(|value| self.escape(value, None).marked(probe)),
            };
            self.frame.results = Some(match self.frame.results.take() {
                Some(earlier) => earlier.join(results),
                None => results,
            });
        }
        self.reach = Reach::Dead;
    }

    /// `pcall(f, …)`, or `xpcall` without its handler.
    pub(super) fn protected_call(&mut self, id: ExprId, args: Values<'a>) -> Values<'a> {
        let (callee, reach, earlier) = (args.get(0), self.reach, self.probes);
        let raises_by_probe = self.frame.raises_by_probe;
        self.protects_unknown |= match callee.origin {
            Origin::Builtin(_) | Origin::Missing(..) => false,
            Origin::Function(function) => !self.may_enter(function),
            _ => true,
        };
        self.protection += 1;
        let probed = self
            .apply(id, callee, args.skip(1))
            .iter()
            .any(|result| result.marks.contains(Marks::PROBE));
        self.protection -= 1;
        (self.reach, self.frame.raises_by_probe) = (reach, raises_by_probe);

        let probed = probed
            || self.probes > earlier
            || !matches!(callee.origin, Origin::Builtin(_) | Origin::Function(_));
        let marks = if probed { Marks::PROBE } else { callee.inherited() };
        Values {
            fixed: vec![(Value::boolean(None).marked(marks), id)],
            rest: Some((Value::UNKNOWN.marked(marks), id)),
        }
    }
}
