//! What a library does while it is loaded: the functions that it registers, and the names that it reads.

use std::collections::HashMap;

use super::{Analyser, Origin, Reach, Value, Values};
use crate::kinds::Kinds;
use crate::parse::ast::{Assigned, Binary, ExprId, ExprKind, Field, FunctionId, MAIN, VarId};
use crate::server::sandbox::{self, Builtin};

/// One call of `redis.register_function`, in either form.
#[derive(Clone, PartialEq)]
pub(crate) struct Registration {
    pub(crate) call: ExprId,
    /// The call at the top level that led here. Without a helper, it is `call`.
    pub(crate) outer_call: ExprId,
    pub(crate) reach: Reach,
    pub(crate) name: Given,
    pub(crate) callback: Given,
    /// The callback, if it is known.
    pub(crate) function: Option<FunctionId>,
    pub(crate) flag_list: Given,
    pub(crate) flags: Vec<Given>,
    pub(crate) description: Given,
    /// The keys of its table that are no strings, such as `[1]`.
    pub(crate) unnamed: Vec<ExprId>,
    /// The arguments, or the table's keys, that the server refuses.
    pub(crate) surplus: Vec<ExprId>,
}

/// A part of a registration. One that is left out is nil.
#[derive(Clone, PartialEq)]
pub(crate) struct Given {
    pub(crate) at: ExprId,
    pub(crate) kinds: Kinds,
    pub(crate) text: Option<String>,
}

impl Registration {
    /// Where it has this flag, which may be in any letter case.
    pub(crate) fn flag(&self, name: &str) -> Option<ExprId> {
        let is_it = |text: &String| text.eq_ignore_ascii_case(name);
        self.flags.iter().find(|flag| flag.text.as_ref().is_some_and(is_it)).map(|flag| flag.at)
    }
}

/// The state while a library's top level runs.
#[derive(Default)]
pub(super) struct Loading {
    outer_call: Option<ExprId>,
    /// The constructor that each variable was last declared with.
    tables: HashMap<VarId, ExprId>,
}

const FIELDS: [&str; 4] = ["function_name", "callback", "flags", "description"];

impl<'a> Analyser<'a> {
    pub(super) fn note_call(&mut self, call: ExprId, callee: Value<'a>) {
        let Some(loading) = &mut self.loading else { return };
        if self.frame.function == MAIN {
            loading.outer_call = Some(call);
        }
        if callee.is_builtin("redis.log") && self.here() == Reach::Live {
            self.facts.logs_at_load.push(call);
        }
    }

    pub(super) fn note_declaration(&mut self, variable: VarId, value: Value<'a>) {
        match (&mut self.loading, value.origin) {
            (Some(loading), Origin::Table(table, _)) => _ = loading.tables.insert(variable, table),
            (Some(loading), _) => _ = loading.tables.remove(&variable),
            (None, _) => {}
        }
    }

    pub(super) fn note_missing_at_load(&mut self, id: ExprId) {
        if self.loading.is_some() && self.here() == Reach::Live {
            self.facts.missing_at_load.push(id);
        }
    }

    /// `library.name`, where loading makes it differ from a script's.
    pub(super) fn member_at_load(
        &mut self,
        id: ExprId,
        library: &Builtin,
        name: &[u8],
    ) -> Option<Value<'a>> {
        if self.entry.is_script() || !["redis", "server"].contains(&library.path) {
            return None;
        }
        if !sandbox::is_member_at_load(name) {
            self.note_missing_at_load(id);
        }
        // A function whose caller is unknown may be called while loading.
        let may_be_loading = self.loading.is_some() || self.entry.function == MAIN;
        let origin = Origin::Builtin(&sandbox::REGISTER_FUNCTION);
        (may_be_loading && name == b"register_function")
            .then(|| Value { origin, ..Value::of(Kinds::FUNCTION) })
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
            unnamed: Vec::new(),
            surplus: args.fixed.iter().skip(2).map(|&(_, at)| at).collect(),
        };
        let callback = match (&args.fixed[..], args.get(0).origin) {
            ([_], Origin::Table(table, _)) if args.rest.is_none() => {
                self.read_table_form(table, &mut registration)
            }
            (&[(name, at), ref rest @ ..], _)
                if !rest.is_empty() || !name.kinds.contains(Kinds::TABLE) =>
            {
                registration.name = self.given(name, at);
                Some((args.get(1), rest.first().map_or(call, |&(_, at)| at)))
            }
            _ => None,
        };
        if let Some((callback, at)) = callback {
            registration.callback = self.given(callback, at);
            if let Origin::Function(function) = callback.origin {
                registration.function = Some(function);
                self.leave_to_its_own_run(function);
            }
        }
        if !self.is_dead() && self.facts.registrations.last() != Some(&registration) {
            self.facts.registrations.push(registration);
        }
    }

    /// Returns the callback.
    fn read_table_form(
        &self,
        table: ExprId,
        registration: &mut Registration,
    ) -> Option<(Value<'a>, ExprId)> {
        let mut known = [None; FIELDS.len()];
        for field in self.fields_of(table) {
            let Some(key) = field.key else {
                registration.surplus.push(field.value);
                continue;
            };
            if self.peek(key).kinds.only(!Kinds::STRING) {
                registration.unnamed.push(key);
            }
            let key_text = self.spelled(key)?;
            match FIELDS.iter().position(|name| name.eq_ignore_ascii_case(&key_text)) {
                Some(index) => known[index] = Some((self.peek(field.value), field.value)),
                None => registration.surplus.push(key),
            }
        }
        let [name, callback, (flags, at), description] =
            known.map(|field| field.unwrap_or((Value::NIL, registration.call)));
        registration.name = self.given(name.0, name.1);
        registration.description = self.given(description.0, description.1);
        registration.flag_list = self.given(flags, at);
        let list = self.flag_list(at).into_iter().flat_map(|list| self.fields_of(list));
        let items = list.filter(|field| field.key.is_none());
        registration.flags =
            items.map(|item| self.given(self.peek(item.value), item.value)).collect();
        Some(callback)
    }

    /// The constructor behind `flags = …`, which several registrations may share through a variable.
    fn flag_list(&self, id: ExprId) -> Option<ExprId> {
        let Some(variable) = self.chunk.variable(id) else { return Some(id) };
        let uses_as_flags = (0..self.chunk.exprs.len())
            .filter_map(|table| self.chunk.field(self.fields_of(ExprId(table)), "flags"))
            .filter(|&value| self.chunk.variable(value) == Some(variable));
        let is_unchanged = self.chunk[variable].assigned == Assigned::Never
            && self.leaks.count(variable) <= uses_as_flags.count();
        self.loading.as_ref()?.tables.get(&variable).copied().filter(|_| is_unchanged)
    }

    fn fields_of(&self, id: ExprId) -> &'a [Field] {
        match self.chunk.kind(id) {
            ExprKind::Table(fields) => fields,
            _ => &[],
        }
    }

    fn given(&self, value: Value<'a>, at: ExprId) -> Given {
        let text = value.as_text().map(|text| String::from_utf8_lossy(text).into_owned());
        Given { at, kinds: value.kinds, text: text.or_else(|| self.spelled(at)) }
    }

    /// The value that an expression has just had. The facts would blur it with earlier visits'.
    fn peek(&self, id: ExprId) -> Value<'a> {
        match self.chunk.variable(id) {
            Some(variable) if self.chunk[variable].assigned == Assigned::Never => {
                self.env.get(variable)
            }
            _ => self.facts.value(id),
        }
    }

    /// Also follows `prefix .. 'name'`.
    fn spelled(&self, id: ExprId) -> Option<String> {
        match *self.chunk.kind(id) {
            ExprKind::Binary(Binary::Concat, left, right) => {
                Some(self.spelled(left)? + &self.spelled(right)?)
            }
            _ => Some(String::from_utf8_lossy(self.peek(id).as_text()?).into_owned()),
        }
    }
}
