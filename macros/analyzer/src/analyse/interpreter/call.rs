//! Calls, and the script's own functions.

use super::expression::DEPTH_LIMIT;
use super::loops::Active;
use super::{EntryPoint, Interpreter};
use crate::analyse::domain::{
    Absence, Depends, History, Inputs, Origin, Risks, Value, Values, Why,
};
use crate::analyse::facts::{Habits, Reach};
use crate::analyse::model::{library, tables};
use crate::analyse::state::Meeting;
use crate::kinds::Kinds;
use crate::parse::ast::{CallExpr, ExprId, ExprKind, FunctionId, MAIN};

/// One call that is being analysed.
#[expect(clippy::struct_excessive_bools, reason = "each is independent of the others")]
pub(super) struct Frame<'a> {
    pub(super) function: FunctionId,
    pub(super) varargs: Values<'a>,
    pub(super) loops: Vec<Active<'a>>,
    /// The expression at hand decides a branch directly.
    pub(super) in_condition: bool,
    /// It raises an error on some servers only.
    pub(super) raises_by_probe: bool,
    /// It has branched on its arguments, and the analysis could not tell which way.
    pub(super) is_contingent: bool,
    /// Its caller is unknown, or may not get as far as this call.
    has_unsure_caller: bool,
    pub(super) result_use: ResultUse,
    /// The expression whose value is about to be the script's reply.
    pub(super) returned: Option<ExprId>,
    /// The reach of the call.
    entry: Reach,
    results: Option<Values<'a>>,
    /// What its paths return in place of each of the first results: nil, `false` or neither.
    no_result: [Kinds; 4],
    /// Where its paths return to, if its caller is known.
    end: Option<Meeting<'a>>,
}

/// Where a call's result goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ResultUse {
    EntryPoint,
    /// Straight to the client, as in `return main()`.
    Returned,
    Helper,
}

impl Frame<'_> {
    pub(super) fn top_level(entry: EntryPoint) -> Self {
        Self {
            function: MAIN,
            varargs: Values::default(),
            loops: Vec::new(),
            in_condition: false,
            raises_by_probe: false,
            is_contingent: false,
            has_unsure_caller: false,
            result_use: if entry.is_library { ResultUse::Helper } else { ResultUse::EntryPoint },
            returned: None,
            entry: Reach::Live,
            results: None,
            no_result: [Kinds::empty(); 4],
            end: None,
        }
    }

    /// Whether the entry point's calls may never get to this place in a helper.
    pub(super) fn may_be_skipped(&self) -> bool {
        self.is_contingent || self.has_unsure_caller
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn call(&mut self, id: ExprId, call: &'a CallExpr) -> Values<'a> {
        let in_condition = std::mem::take(&mut self.frame.in_condition);
        let (mut callee, mut object) = (self.eval(call.callee), None);
        let name = match (call.method, self.chunk.kind(call.callee)) {
            (Some(key), _) | (_, &ExprKind::Index(_, key)) => self.chunk.string(key),
            _ => None,
        };
        if let Some(method) = call.method {
            object = Some((callee, call.callee));
            callee = self.index(id, &callee, &Value::text(name.unwrap_or_default()), method);
            self.facts.record(method, &callee, self.here());
        }
        let mut args = self.list(&call.args);
        if let Some(object) = object {
            args.fixed.insert(0, object);
        }
        // `handlers[name]()` may call any function that is stored in a table.
        let is_unknown = name.is_none() && callee.proven_origin() == Origin::Unknown;
        if is_unknown && self.here() == Reach::Live && !callee.depends.contains(Depends::SERVER) {
            self.functions.ask_for(None);
        }
        self.note_call_at_load(id, &callee);
        let results = self.apply(id, &callee, name, args);
        self.frame.in_condition = in_condition;
        if self.is_dead() { Values::one(Value::NONE, id) } else { results }
    }

    /// Calls `callee`, which is a field or a method of that `name`.
    fn apply(
        &mut self,
        id: ExprId,
        callee: &Value<'a>,
        name: Option<&[u8]>,
        args: Values<'a>,
    ) -> Values<'a> {
        match callee.origin {
            Origin::Builtin(builtin) => self.builtin(id, builtin, args),
            Origin::Function(function) if self.may_enter(function, id) => {
                let of_call =
                    args.iter().map(|arg| arg.depends).collect::<Depends>() & Depends::OF_CALL;
                let mut results = self.enter(function, args, Some(id));
                for (result, from) in results.fixed.iter_mut().chain(&mut results.rest) {
                    (result.depends, *from) = ((result.depends - Depends::OF_CALL) | of_call, id);
                }
                results
            }
            _ => {
                if self.functions.has_unseen && !self.outline.setresp.is_empty() && !self.is_dead()
                {
                    self.facts.habits |= Habits::RESP3;
                }
                self.expose(callee, id);
                args.iter().for_each(|arg| tables::disturb(&mut self.state, arg, Risks::empty()));
                self.call_unknown(name, &args, id).map(|result| result.depending(callee.depends))
            }
        }
    }

    /// The results of a function that is not followed, and may do anything with its arguments.
    pub(super) fn call_unknown(
        &mut self,
        name: Option<&[u8]>,
        args: &Values<'a>,
        id: ExprId,
    ) -> Values<'a> {
        args.iter().for_each(|&arg| _ = self.escape(arg, id));
        Values::any_number_of(self.computed_from(Value::UNKNOWN, name, args), id)
    }

    /// Adds to the result of the function `name` what it takes over from its arguments.
    pub(super) fn computed_from(
        &self,
        mut result: Value<'a>,
        name: Option<&[u8]>,
        args: &Values<'a>,
    ) -> Value<'a> {
        for arg in args.iter() {
            (result.depends, result.inputs) =
                (result.depends | arg.depends, result.inputs.union(arg.inputs));
        }
        let is_foreign = result.kinds != Kinds::NUMBER
            && name.is_some_and(|it| library::passes_foreign_text(&self.state, it, args));
        result.history.set(History::FOREIGN, is_foreign);
        result
    }

    fn may_enter(&mut self, function: FunctionId, call: ExprId) -> bool {
        let progress = *self.functions.progress(function);
        if self.is_dead() || progress.running || self.depth >= DEPTH_LIMIT / 2 {
            return false;
        }
        !progress.entered || !self.is_spent(self.chunk[call].span)
    }

    /// Runs a function's body. `call` is `None` when nothing in sight calls it.
    pub(super) fn enter(
        &mut self,
        id: FunctionId,
        args: Values<'a>,
        call: Option<ExprId>,
    ) -> Values<'a> {
        let (function, entry, start) = (&self.chunk[id], self.reach, self.state.checkpoint());
        let is_entry_point = id == self.entry.function && call.is_none();
        let mut frame = Frame {
            function: id,
            result_use: match call {
                None if is_entry_point => ResultUse::EntryPoint,
                Some(_) if call == self.frame.returned => ResultUse::Returned,
                _ => ResultUse::Helper,
            },
            has_unsure_caller: !is_entry_point && (call.is_none() || self.frame.may_be_skipped()),
            entry,
            end: call.map(|_| self.state.split()),
            ..Frame::top_level(self.entry)
        };
        let at = call.unwrap_or(ExprId(0));
        for (index, &parameter) in function.parameters.iter().enumerate() {
            // A helper's parameters depend on which call this is. An entry point is analysed once, for all calls.
            let mut value = args.get(index).depending(if is_entry_point {
                Depends::empty()
            } else {
                Depends::CALL
            });
            if call.is_some() && index >= args.fixed.len() && args.rest.is_none() {
                value = value.or_missing(Why::NoArgument, Kinds::NIL, at);
            }
            self.declare(parameter, value, at);
        }
        if let Some(arg) = function.arg {
            // `arg` is a table of the other arguments, or nil if the body uses `...`.
            self.declare(arg, Value::of(Kinds::TABLE | Kinds::NIL).depending(Depends::CALL), at);
            frame.varargs =
                args.skip(function.parameters.len()).map(|value| self.escape(value, at));
        }
        let outer = std::mem::replace(&mut self.frame, frame);
        (self.functions.progress(id).entered, self.functions.progress(id).running) = (true, true);
        let began = self.state.tested.count;
        self.block(&function.body);
        if is_entry_point {
            self.facts.end = self.reach;
        }
        let (returned, last) = (self.frame.no_result, function.body.last());
        self.leave_function(Values::default());
        if last.is_some_and(|&last| self.lists_all_cases(last)) {
            self.frame.no_result = returned;
        }
        self.functions.progress(id).running = false;

        // This also undoes assignments to outer variables. That loses nothing: a variable that a closure assigns
        // is always read as unknown.
        self.state.undo(start);
        let callee = std::mem::replace(&mut self.frame, outer);
        callee.end.into_iter().for_each(|end| _ = self.state.resume(end));
        self.frame.raises_by_probe |= callee.raises_by_probe;
        self.reach = match callee.results {
            None => Reach::Dead,
            Some(_) if callee.raises_by_probe => entry.min(Reach::Guarded),
            Some(_) => entry,
        };
        let mut results = callee.results.unwrap_or_default();
        // A test of one result, as in `if ok then`, may guard those after it.
        let mut beside = Inputs::TALLY;
        let is_tested = self.functions.progress(id).is_tested;
        let all = results.fixed.iter_mut().chain(&mut results.rest);
        for ((value, _), kinds) in all.zip(callee.no_result) {
            if !(is_tested || kinds.is_empty() || value.is_bare() || value.absence.is_some())
                && let Some(guards) = self.state.guards_since(began, beside)
            {
                *value =
                    self.state.doubt(*value, Absence { at, why: Why::NoResult, kinds }, guards);
            }
            beside = beside.union(value.inputs);
        }
        results
    }

    pub(super) fn leave_function(&mut self, mut results: Values<'a>) {
        if self.is_dead() {
            return;
        }
        if let Some(end) = &mut self.frame.end {
            self.state.arrive_with_notes(end);
        }
        for (index, kinds) in self.frame.no_result.iter_mut().enumerate() {
            kinds.extend(Some(results.get(index)).filter(Value::is_placeholder).map(|it| it.kinds));
        }
        // If a probe decided which `return` was reached, the result depends on the server.
        let probe = Depends::server_if(self.reach < self.frame.entry);
        for (value, from) in results.fixed.iter_mut().chain(&mut results.rest) {
            if self.frame.result_use == ResultUse::EntryPoint {
                self.expose(value, *from);
            } else {
                *value = self.escape(*value, *from).depending(probe);
            }
        }
        self.frame.results = Some(match self.frame.results.take() {
            Some(earlier) => earlier.join(results),
            None => results,
        });
        self.reach = Reach::Dead;
    }

    /// `pcall(f, …)`, or `xpcall` without its handler.
    pub(super) fn protected_call(&mut self, id: ExprId, args: Values<'a>) -> Values<'a> {
        let (callee, reach, earlier) = (args.get(0), self.reach, self.probes);
        let (raises_by_probe, raises) =
            (self.frame.raises_by_probe, self.facts.foreign_raises.len());
        let is_followed = match callee.origin {
            Origin::Builtin(_) | Origin::Missing(..) => true,
            Origin::Function(function) => self.may_enter(function, id),
            _ => false,
        };
        if !is_followed {
            self.facts.habits |= Habits::PROTECTS_UNKNOWN;
        }
        self.protection += 1;
        let results = self.apply(id, &callee, None, args.skip(1));
        self.protection -= 1;
        (self.reach, self.frame.raises_by_probe) = (reach, raises_by_probe);

        let probed = results.iter().any(|result| result.depends.contains(Depends::SERVER))
            || self.probes > earlier
            || !matches!(callee.origin, Origin::Builtin(_) | Origin::Function(_));
        let depends = if probed { Depends::SERVER } else { callee.depends };
        // The second result may be the message that was raised.
        let mut others = Value::UNKNOWN.depending(depends);
        others.history.set(History::FOREIGN, self.facts.foreign_raises.len() > raises);
        Values {
            fixed: vec![(Value::boolean(None).depending(depends), id)],
            ..Values::any_number_of(others, id)
        }
    }
}
