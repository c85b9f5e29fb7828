//! The unit of analysis: the code that one call from a client runs.

use super::flow::env::Env;
use super::likely::Estimate;
use super::{Analyser, Reach, Value, Values};
use crate::contract::TableName;
use crate::parse::ast::{Assigned, ExprId, FunctionId, MAIN, VarId};

/// A whole script, a library's top level, or one of its callbacks.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoint<'a> {
    /// A callback runs after the top level, and its two parameters stand for `KEYS` and `ARGV`.
    pub(crate) function: FunctionId,
    /// Every callback of the library. The others have contracts of their own, and are left alone.
    pub(crate) callbacks: &'a [FunctionId],
    pub(crate) is_library: bool,
}

impl EntryPoint<'_> {
    pub(crate) const SCRIPT: Self = Self { function: MAIN, callbacks: &[], is_library: false };
    /// It also covers the functions that the top level lets out of sight.
    pub(crate) const LOADING: Self = Self { is_library: true, ..Self::SCRIPT };

    pub(crate) fn is_script(self) -> bool {
        !self.is_library
    }

    /// Whether the function's variables have one life in a call, unlike a helper's.
    pub(super) fn runs_once(self, function: FunctionId) -> bool {
        function == MAIN || function == self.function
    }
}

impl<'a> Analyser<'a> {
    pub(super) fn run_entry_point(&mut self) {
        self.entry.callbacks.iter().for_each(|&callback| self.leave_to_its_own_run(callback));
        self.loading = self.entry.is_library.then(Default::default);
        self.block(&self.chunk[MAIN].body);
        (self.loading, self.facts.end) = (None, self.reach);
        let is_callback = self.entry.function != MAIN;
        if is_callback {
            // What the top level let out of sight may belong to any callback.
            for function in std::mem::take(&mut self.escaped) {
                self.functions[function.0].escaped = None;
            }
            self.stored.all.clear();
            self.forget_caller();
            self.reach = Reach::Live;
            let tables = TableName::BOTH.map(|table| (self.entries(table), ExprId(0)));
            self.enter(self.entry.function, Values::exactly(tables.to_vec()), None);
        }

        self.forget_caller();
        while let Some((function, reach)) = self.next_escaped() {
            self.protection = usize::from(self.protects_unknown);
            self.enter_without_caller(function, reach);
        }
        // What never runs still counts as reading the entries that it names.
        let callback = is_callback.then(|| self.chunk.span_of(self.entry.function));
        for function in (1..self.functions.len()).map(FunctionId) {
            let start = self.chunk[function].body.first().map(|&first| self.chunk[first].span);
            let sees_entries =
                callback.zip(start).is_none_or(|(outer, start)| outer.contains(start));
            if !self.functions[function.0].entered && sees_entries {
                self.enter_without_caller(function, Reach::Dead);
            }
        }
    }

    /// Marks a callback as done with, so that registering it does not count as an escape.
    pub(super) fn leave_to_its_own_run(&mut self, callback: FunctionId) {
        self.functions[callback.0].entered = true;
        self.functions[callback.0].escaped = Some(Reach::Live);
        self.escaped.retain(|&function| function != callback);
    }

    /// From here on only the entry point's own constants keep their values.
    fn forget_caller(&mut self) {
        let outside = |(index, first): (usize, &Value<'a>)| {
            let variable = &self.chunk[VarId(index)];
            let is_constant =
                self.entry.runs_once(variable.owner) && variable.assigned == Assigned::Never;
            // The guards that it has passed are not known here.
            let estimate = Estimate { time: first.estimate.time, ..Estimate::UNKNOWN };
            if is_constant {
                Value { estimate, ..*first }
            } else {
                Value::UNKNOWN.depending(first.depends)
            }
        };
        self.env = Env::new(
            self.declared.iter().enumerate().map(outside).collect(),
            self.chunk.exprs.len(),
        );
    }

    /// A function in a table that nothing live asks for comes last, and proves nothing.
    fn next_escaped(&mut self) -> Option<(FunctionId, Reach)> {
        if let Some(function) = self.escaped.pop() {
            return Some((function, self.functions[function.0].escaped?));
        }
        let mut stored = std::iter::from_fn(|| self.stored.all.pop());
        let function = stored.find(|function| self.functions[function.0].escaped.is_none())?;
        self.functions[function.0].escaped = Some(Reach::Guarded);
        Some((function, Reach::Guarded))
    }

    fn enter_without_caller(&mut self, function: FunctionId, reach: Reach) {
        self.reach = reach;
        self.enter(function, Values::any_number_of(Value::UNKNOWN, ExprId(0)), None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analyse::{Origin, run};
    use crate::contract::{self, Signature};
    use crate::{lex, parse};

    #[test]
    fn each_callback_is_analysed_alone_with_its_parameters_as_the_entries() {
        let text = "local function send(name, key) return redis.call(name, key) end
            redis.register_function('a', function(keys) return send('GET', keys[1]) end)
            redis.register_function('b', function(k, args) send('DEL', args[2]) end)";
        let Ok(chunk) = parse::chunk(text, &lex::lex(text)) else { panic!() };
        let contract = contract::build(&[], &Signature::default(), &mut Vec::new());
        let callbacks = [FunctionId(2), FunctionId(3)];
        let expected = [
            ("GET", Origin::Entry(TableName::Keys, 1), Reach::Dead),
            ("DEL", Origin::Entry(TableName::Argv, 2), Reach::Live),
        ];
        for (function, (name, key, end)) in callbacks.into_iter().zip(expected) {
            let facts = run(
                &chunk,
                EntryPoint { function, callbacks: &callbacks, is_library: true },
                &contract,
                text,
                crate::CheckSet::Third,
            );
            let [call] = &facts.commands[..] else { panic!() };
            assert!(call.is(name));
            assert_eq!((call.words[1].0.origin, facts.end), (key, end));
        }
    }
}
