//! Calls of the script's own functions.
//!
//! A function is entered with its arguments at each call that is in sight. One that escapes, recurses
//! or costs too much is also analysed once with unknown arguments.

use super::env::{Checkpoint, NOTED_PATHS};
use super::loops;
use crate::analyse::eval::expression::DEPTH_LIMIT;
use crate::analyse::likely::{Absence, NoteChanges};
use crate::analyse::{Analyser, Depends, EntryPoint, Kinds, Origin, Reach, Value, Values};
use crate::parse::ast::{CallExpr, ExprId, ExprKind, FunctionId, MAIN};

/// One call that is being analysed.
pub(crate) struct Frame<'a> {
    pub(crate) function: FunctionId,
    pub(crate) varargs: Values<'a>,
    pub(crate) loops: Vec<loops::Active<'a>>,
    /// The expression at hand decides a branch directly.
    pub(crate) in_condition: bool,
    /// It raises an error on some servers only.
    pub(crate) raises_by_probe: bool,
    /// It has branched on its arguments in a way that the analysis could not decide.
    pub(crate) is_contingent: bool,
    arrival: Arrival,
    pub(crate) role: ResultUse,
    /// The expression whose value is about to be the script's reply.
    pub(crate) returned: Option<ExprId>,
    entry: Reach,
    results: Option<Values<'a>>,
    /// For a helper: where it started, and what each path through it changed.
    start: Option<Checkpoint>,
    exits: Vec<NoteChanges>,
}

#[derive(Clone, Copy, PartialEq)]
enum Arrival {
    Sure,
    /// The caller is unknown, or is contingent itself.
    Unsure,
}

/// Where a call's result goes.
#[derive(Clone, Copy)]
pub(crate) enum ResultUse {
    EntryPoint,
    /// Straight to the client, as in `return main()`.
    Returned,
    Helper,
}

impl<'a> Frame<'a> {
    pub(crate) fn top_level(entry: EntryPoint<'_>) -> Self {
        let role = if entry.is_script() { ResultUse::EntryPoint } else { ResultUse::Helper };
        Self::new(MAIN, role, Values::default(), Reach::Live)
    }

    /// Whether the entry point's calls may never get to this place in a helper.
    pub(crate) fn may_be_skipped(&self) -> bool {
        self.is_contingent || self.arrival == Arrival::Unsure
    }

    fn new(function: FunctionId, role: ResultUse, varargs: Values<'a>, entry: Reach) -> Self {
        Self {
            function,
            varargs,
            loops: Vec::new(),
            in_condition: false,
            raises_by_probe: false,
            is_contingent: false,
            arrival: Arrival::Sure,
            role,
            returned: None,
            entry,
            results: None,
            start: None,
            exits: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) entered: bool,
    running: bool,
    /// The surest place from which it has escaped.
    pub(crate) escaped: Option<Reach>,
}

impl<'a> Analyser<'a> {
    /// `add(flag, '')` may never get to `if flag == '1' then delay * 1000 end`, so past such a
    /// branch, what came with the call proves nothing.
    pub(crate) fn in_context(&self, value: Value<'a>) -> Value<'a> {
        let is_unsure = self.frame.is_contingent && value.depends.contains(Depends::CALL);
        if is_unsure { value.depending(Depends::UNSURE) } else { value }
    }

    pub(crate) fn escape_function(&mut self, function: FunctionId) {
        let here = self.here();
        if here != Reach::Dead && self.functions[function.0].escaped < Some(here) {
            self.functions[function.0].escaped = Some(here);
            self.escaped.push(function);
        }
    }

    pub(crate) fn call(&mut self, id: ExprId, call: &'a CallExpr) -> Values<'a> {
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
        if callee.origin == Origin::Unknown
            && !is_named
            && !callee.depends.contains(Depends::SERVER)
        {
            self.ask_for_stored(None);
        }
        self.note_call(id, callee);
        let results = self.apply(id, callee, args);
        self.frame.in_condition = in_condition;
        if self.is_dead() { Values::one(Value::NONE, id) } else { results }
    }

    pub(crate) fn apply(&mut self, id: ExprId, callee: Value<'a>, args: Values<'a>) -> Values<'a> {
        match callee.origin {
            Origin::Builtin(builtin) => self.builtin(id, builtin, args),
            Origin::Function(function) if self.may_enter(function) => {
                let of_call =
                    args.iter().map(|arg| arg.depends).collect::<Depends>() & Depends::OF_CALL;
                let mut results = self.enter(function, args, Some(id));
                for (result, from) in results.fixed.iter_mut().chain(&mut results.rest) {
                    (result.depends, *from) = ((result.depends - Depends::OF_CALL) | of_call, id);
                }
                results
            }
            _ => {
                self.calls_unknown |= !self.is_dead();
                self.expose(callee, id);
                args.iter().for_each(|arg| self.lose_sight_of(&arg));
                self.call_unknown(args, id).map(|result| result.depending(callee.depends))
            }
        }
    }

    pub(crate) fn call_unknown(&mut self, args: Values<'a>, id: ExprId) -> Values<'a> {
        let mut result = Value::UNKNOWN;
        args.map(|arg| {
            result = result.depending(arg.depends);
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

    pub(crate) fn enter(
        &mut self,
        id: FunctionId,
        args: Values<'a>,
        call: Option<ExprId>,
    ) -> Values<'a> {
        let (function, entry, start) = (&self.chunk[id], self.reach, self.env.checkpoint());
        // All calls of an entry point are alike.
        let is_entry_point = id == self.entry.function && call.is_none();
        let of_call = if is_entry_point { Depends::empty() } else { Depends::CALL };
        for (index, &parameter) in function.parameters.iter().enumerate() {
            let mut value = args.get(index).depending(of_call);
            if let Some(call) = call.filter(|_| index >= args.fixed.len() && args.rest.is_none()) {
                value.estimate = value.estimate.or_missing(Absence::Parameter, Kinds::NIL, call);
            }
            self.declare(parameter, value);
        }
        let mut varargs = Values::default();
        if let Some(arg) = function.arg {
            // `arg` is a table of them, or nil once the body uses `...`.
            self.declare(arg, Value::of(Kinds::TABLE | Kinds::NIL).depending(Depends::CALL));
            varargs = args.skip(function.parameters.len()).map(|value| self.escape(value, None));
        }
        let is_returned = call.is_some() && call == self.frame.returned;
        let role = if is_entry_point {
            ResultUse::EntryPoint
        } else if is_returned {
            ResultUse::Returned
        } else {
            ResultUse::Helper
        };
        let outer = std::mem::replace(&mut self.frame, Frame::new(id, role, varargs, entry));
        if !is_entry_point && (call.is_none() || outer.may_be_skipped()) {
            self.frame.arrival = Arrival::Unsure;
        }
        self.frame.start = call.map(|_| start);
        self.functions[id.0].entered = true;
        self.functions[id.0].running = true;
        self.block(&function.body);
        if is_entry_point {
            self.facts.end = self.reach;
        }
        self.leave_function(Values::default());
        self.functions[id.0].running = false;

        // A variable that a function assigns to from inside is always unknown, so nothing is lost.
        self.env.undo(start);
        let callee = std::mem::replace(&mut self.frame, outer);
        self.env.notes.merge(&callee.exits);
        self.frame.raises_by_probe |= callee.raises_by_probe;
        self.reach = match callee.results {
            None => Reach::Dead,
            Some(_) if callee.raises_by_probe => entry.min(Reach::Guarded),
            Some(_) => entry,
        };
        callee.results.unwrap_or_default()
    }

    pub(crate) fn leave_function(&mut self, results: Values<'a>) {
        if !self.is_dead() {
            if let Some(start) = self.frame.start.filter(|_| self.frame.exits.len() < NOTED_PATHS) {
                self.frame.exits.push(self.env.notes.changes_since(start.notes));
            }
            // Which `return` was reached says something about the server.
            let probe = Depends::server_if(self.reach < self.frame.entry);
            let results = match self.frame.role {
                ResultUse::EntryPoint => results.map(|value| {
                    self.expose(value, None);
                    value
                }),
                _ => results.map(|value| self.escape(value, None).depending(probe)),
            };
            self.frame.results = Some(match self.frame.results.take() {
                Some(earlier) => earlier.join(results),
                None => results,
            });
        }
        self.reach = Reach::Dead;
    }

    /// `pcall(f, …)`, or `xpcall` without its handler.
    pub(crate) fn protected_call(&mut self, id: ExprId, args: Values<'a>) -> Values<'a> {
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
            .any(|result| result.depends.contains(Depends::SERVER));
        self.protection -= 1;
        (self.reach, self.frame.raises_by_probe) = (reach, raises_by_probe);

        let probed = probed
            || self.probes > earlier
            || !matches!(callee.origin, Origin::Builtin(_) | Origin::Function(_));
        let depends = if probed { Depends::SERVER } else { callee.depends };
        Values {
            fixed: vec![(Value::boolean(None).depending(depends), id)],
            ..Values::any_number_of(Value::UNKNOWN.depending(depends), id)
        }
    }
}
