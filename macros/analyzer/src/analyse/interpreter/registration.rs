//! What a library does while it is loaded: the functions that it registers, and the names that it reads.

use std::collections::HashMap;

use super::Interpreter;
use crate::CheckSet;
use crate::analyse::domain::{Origin, Value, Values};
use crate::analyse::facts::{Given, Reach, Registration};
use crate::kinds::Kinds;
use crate::parse::ast::{Assigned, Binary, ExprId, ExprKind, Field, MAIN, VarId};
use crate::server::sandbox::{self, Builtin};

const FIELDS: [&str; 4] = ["function_name", "callback", "flags", "description"];

/// The state while a library's top level runs.
#[derive(Default)]
pub(super) struct Loading {
    outer_call: Option<ExprId>,
    /// The constructor that each variable was last declared with.
    tables: HashMap<VarId, ExprId>,
}

impl Loading {
    pub(super) fn declare(&mut self, variable: VarId, value: &Value<'_>) {
        match value.proven_origin() {
            Origin::Table(table, _) => self.tables.insert(variable, table),
            _ => self.tables.remove(&variable),
        };
    }
}

impl<'a> Interpreter<'a> {
    pub(super) fn note_call_at_load(&mut self, call: ExprId, callee: &Value<'a>) {
        let Some(loading) = &mut self.loading else { return };
        if self.frame.function == MAIN {
            loading.outer_call = Some(call);
        }
        if callee.is_builtin("redis.log") && self.here() == Reach::Live {
            self.facts.logs_at_load.push(call);
        }
    }

    pub(super) fn note_missing_at_load(&mut self, id: ExprId) {
        if self.loading.is_some() && self.here() == Reach::Live {
            self.facts.missing_at_load.push(id);
        }
    }

    /// Whether `library.name`, at `id`, is `redis.register_function` at a time when that may exist.
    pub(super) fn is_registrar(&mut self, id: ExprId, library: &Builtin, name: &[u8]) -> bool {
        // Only the top level's run counts. It also covers escaped functions, which may be called while loading.
        if !self.entry.is_library
            || self.entry.function != MAIN
            || !["redis", "server"].contains(&library.path)
        {
            return false;
        }
        if !sandbox::is_member_at_load(name) {
            self.note_missing_at_load(id);
        }
        name == b"register_function"
    }

    pub(super) fn register(&mut self, call: ExprId, args: &Values<'a>) {
        let given = |kinds| Given { at: call, kinds, text: None };
        let mut registration = Registration {
            call,
            outer_call: self.loading.as_ref().and_then(|it| it.outer_call).unwrap_or(call),
            reach: if self.loading.is_some() {
                self.here()
            } else {
                self.here().min(Reach::Guarded)
            },
            name: given(Kinds::all()),
            callback: given(Kinds::all()),
            function: None,
            flag_list: given(Kinds::NIL),
            flags: Vec::new(),
            description: given(Kinds::NIL),
            surplus: args.fixed.iter().skip(2).map(|&(_, at)| (at, CheckSet::First)).collect(),
        };
        let callback = match (&args.fixed[..], args.get(0).proven_origin()) {
            ([_], Origin::Table(table, _)) if args.rest.is_none() => {
                self.read_table_form(table, &mut registration)
            }
            ([name, rest @ ..], _) if !rest.is_empty() || !name.0.kinds.contains(Kinds::TABLE) => {
                registration.name = self.given(name);
                Some((args.get(1), rest.first().map_or(call, |&(_, at)| at)))
            }
            _ => None,
        };
        if let Some(callback) = callback {
            registration.callback = self.given(&callback);
            if let Origin::Function(function) = callback.0.origin {
                registration.function = Some((function, self.outline.definitions[function.0]));
                self.functions.leave_to_its_own_run(function);
            }
        }
        if !self.is_dead() && self.facts.registrations.last() != Some(&registration) {
            self.facts.registrations.push(registration);
        }
    }

    /// Reads `{function_name = …, callback = …}` into the registration, and returns the callback.
    fn read_table_form(
        &self,
        table: ExprId,
        registration: &mut Registration,
    ) -> Option<(Value<'a>, ExprId)> {
        let mut known = [(Value::NIL, registration.call); FIELDS.len()];
        for field in self.fields_of(table) {
            let Some(key) = field.key else {
                registration.surplus.push((field.value, CheckSet::First));
                continue;
            };
            if self.peek(key).0.kinds.only(!Kinds::STRING) {
                registration.surplus.push((key, CheckSet::Third));
            }
            let key_text = self.spelled(key)?;
            match FIELDS.iter().position(|name| name.eq_ignore_ascii_case(&key_text)) {
                Some(index) => known[index] = self.peek(field.value),
                None => registration.surplus.push((key, CheckSet::First)),
            }
        }
        let [name, _, flags, description] = known.each_ref().map(|field| self.given(field));
        let list = self.flag_list(flags.at).into_iter().flat_map(|list| self.fields_of(list));
        let items = list.filter(|field| field.key.is_none());
        registration.flags = items.map(|item| self.given(&self.peek(item.value))).collect();
        (registration.name, registration.flag_list, registration.description) =
            (name, flags, description);
        Some(known[1])
    }

    /// The constructor behind `flags = …`, which several registrations may share through a variable.
    fn flag_list(&self, id: ExprId) -> Option<ExprId> {
        let Some(variable) = self.chunk.variable(id) else { return Some(id) };
        let is_unchanged = self.chunk[variable].assigned == Assigned::Never
            && self.outline.leaks[variable.0] <= self.outline.uses_as_flags[variable.0];
        self.loading.as_ref()?.tables.get(&variable).copied().filter(|_| is_unchanged)
    }

    fn fields_of(&self, id: ExprId) -> &'a [Field] {
        match self.chunk.kind(id) {
            ExprKind::Table(fields) => fields,
            _ => &[],
        }
    }

    fn given(&self, &(value, at): &(Value<'a>, ExprId)) -> Given {
        let text = value.as_text().map(|text| String::from_utf8_lossy(text).into_owned());
        Given { at, kinds: value.kinds, text: text.or_else(|| self.spelled(at)) }
    }

    /// The expression with its value. A helper's parameter has that of the current call, and not of all calls.
    fn peek(&self, id: ExprId) -> (Value<'a>, ExprId) {
        match self.chunk.variable(id) {
            Some(variable) if self.chunk[variable].assigned == Assigned::Never => {
                (self.variable(variable), id)
            }
            _ => (*self.facts.value(id), id),
        }
    }

    /// The text of a constant, or of `prefix .. 'name'`.
    fn spelled(&self, id: ExprId) -> Option<String> {
        match *self.chunk.kind(id) {
            ExprKind::Binary(Binary::Concat, left, right) => {
                Some(self.spelled(left)? + &self.spelled(right)?)
            }
            _ => Some(String::from_utf8_lossy(self.peek(id).0.as_text()?).into_owned()),
        }
    }
}
