//! The sandbox's globals, and calls of its functions.

use std::rc::Rc;

use super::Interpreter;
use super::call::ResultUse;
use crate::analyse::call::{Caller, CommandCall, Lookup};
use crate::analyse::domain::{
    Depends, Grade, Length, Number, Origin, Risks, Unpacked, Value, Values,
};
use crate::analyse::facts::{Habits, Limit, Reach};
use crate::analyse::model::{keys, library, replies, tables};
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::{ExprId, ExprKind};
use crate::server::sandbox::{self, Builtin};

/// Their replies describe the server.
const INTROSPECTION: [&str; 3] = ["INFO", "COMMAND", "LOLWUT"];

/// The analysis follows this many of an `unpack`'s first values one by one.
const UNPACKED: u32 = 12;

impl<'a> Interpreter<'a> {
    pub(super) fn global(&mut self, name: &[u8], id: ExprId) -> Value<'a> {
        if !matches!(name, b"redis" | b"server") {
            self.note_missing_at_load(id);
        }
        match name {
            b"KEYS" | b"ARGV" if self.entry.is_library => return Value::UNKNOWN,
            b"KEYS" => return self.entries.keys.whole,
            b"ARGV" => return self.entries.argv.whole,
            b"_G" if self.is_raw_lookup(id) => {}
            // In a helper that nothing calls, these do no harm.
            b"_G" | b"getfenv" | b"setfenv" | b"load" | b"loadstring"
                if !(self.is_dead() && self.may_go_further()) =>
            {
                self.give_up(self.chunk[id].span, Limit::Globals);
                self.facts.habits |= Habits::EDITS_GLOBALS;
                // In a library, keys and arguments are a callback's parameters, so `_G` cannot reach them.
                if !(self.entry.is_library && self.may_go_further()) {
                    self.lose_entries(id);
                }
            }
            _ => {}
        }
        let builtin = sandbox::global(name);
        self.probes += usize::from(builtin.is_none_or(|builtin| !builtin.since.is_everywhere()));
        builtin.map_or(Value::UNKNOWN, |it| {
            value_of(it).depending(Depends::server_if(matches!(name, b"_VERSION" | b"_G")))
        })
    }

    /// Whether `id` is the `_G` of `rawget(_G, 'name')`. The tree stores the name right after `_G`, and then the call.
    fn is_raw_lookup(&self, id: ExprId) -> bool {
        matches!(self.chunk.exprs.get(id.0 + 2).map(|expr| &expr.kind), Some(ExprKind::Call(call))
            if matches!(self.chunk[call.callee].kind, ExprKind::Global("rawget"))
            && call.args == [id, ExprId(id.0 + 1)]
            && self.chunk.string(call.args[1]).is_some())
    }

    /// `library.name`, which is spelled at `id`, with the name at `key`.
    pub(super) fn member(
        &mut self,
        id: ExprId,
        library: &'static Builtin,
        name: &[u8],
        key: ExprId,
    ) -> Value<'a> {
        if self.is_registrar(id, library, name) {
            return value_of(&sandbox::REGISTER_FUNCTION);
        }
        let value = match sandbox::member(library.path, name) {
            Some(member) if member.path == "math.huge" => {
                return value_of(member).probably(&Value::number(f64::INFINITY, id));
            }
            Some(member)
                if member.since.is_everywhere()
                    && !(self.entry.is_library && sandbox::is_only_for_scripts(member)) =>
            {
                return value_of(member);
            }
            Some(member) => value_of(member).or_nil(),
            None => Value { origin: Origin::Missing(library, key), ..Value::NIL },
        };
        self.probes += 1;
        value.depending(Depends::SERVER)
    }

    pub(super) fn builtin(
        &mut self,
        id: ExprId,
        builtin: &'static Builtin,
        mut args: Values<'a>,
    ) -> Values<'a> {
        let first = args.get(0);
        let result = match builtin.path {
            "redis.call" => self.command(id, Caller::Call, args),
            "redis.pcall" => self.command(id, Caller::Pcall, args),
            "redis.register_function" => {
                self.register(id, &args);
                return Values::default();
            }
            "pcall" => return self.protected_call(id, args),
            "xpcall" => {
                self.escape(args.get(1), id);
                return self.protected_call(id, Values::one(first, id));
            }
            "ipairs" | "pairs" => {
                let iterator = Value { origin: Origin::Iterator, ..Value::of(Kinds::FUNCTION) };
                return Values {
                    fixed: vec![(iterator, id), (first, id)],
                    ..Values::any_number_of(Value::UNKNOWN, id)
                };
            }
            "unpack" => return self.unpack(id, &args),
            "rawget" if first.is_builtin("_G") && args.get(1).as_text().is_some() => self
                .global(args.get(1).as_text().unwrap_or_default(), id)
                .or_nil()
                .depending(Depends::SERVER),
            "error" => {
                self.note_raise(id, &first);
                self.frame.raises_by_probe |= self.reach == Reach::Guarded;
                self.reach = Reach::Dead;
                return Values::default();
            }
            "assert" if !args.fixed.is_empty() => {
                self.note_raise(id, &args.get(1));
                let condition = args.fixed[0].1;
                self.look_at(condition, &first);
                self.frame.raises_by_probe |= first.depends.contains(Depends::SERVER);
                // A value that came through `...` or `pcall` was spelled elsewhere, where its variables may differ.
                let is_spelled_here = self.chunk.arguments(id).first() == Some(&condition);
                self.assume(if is_spelled_here { condition } else { id }, &first, true);
                args.fixed[0].0 = first.narrow(Kinds::TRUTHY);
                return args;
            }
            "tonumber" => {
                let is_number = matches!(first.origin, Origin::Entry(table, index) if self.entries[table].is_number(index));
                library::tonumber(&args, is_number && first.kinds == Kinds::STRING, id)
            }
            "tostring" if first.kinds == Kinds::STRING => first,
            _ => return self.library_call(id, builtin, &args),
        };
        Values::one(result, id)
    }

    fn note_raise(&mut self, call: ExprId, message: &Value<'a>) {
        if !self.is_dead() && tables::is_foreign(&self.state, message) {
            self.facts.foreign_raises.push(call);
        }
    }

    fn library_call(
        &mut self,
        id: ExprId,
        builtin: &'static Builtin,
        args: &Values<'a>,
    ) -> Values<'a> {
        let (path, name) = (builtin.path, builtin.path.rsplit('.').next().map(str::as_bytes));
        let Some(result) = library::result(path, args, id) else {
            // `coroutine.resume` catches errors, as `pcall` does.
            if path == "coroutine.create" {
                self.facts.habits |= Habits::PROTECTS_UNKNOWN;
            }
            library::effect(&mut self.state, path, args);
            let probe = Depends::server_if(
                !builtin.since.is_everywhere() || path == "redis.replicate_commands",
            );
            return self.call_unknown(name, args, id).map(|result| result.depending(probe));
        };
        args.iter().for_each(|arg| self.expose(arg, id));
        let mut result = self.computed_from(result, name, args);
        match (path, args.fixed.first()) {
            ("type", Some((value, from))) => {
                self.state.test_for_null(value);
                self.look_at(*from, value);
            }
            // Mark the result for the checks, unless a helper decodes a reply. Such a helper suggests that the
            // project wrote the document itself, and knows what is in it.
            ("cjson.decode", _)
                if !(result.inputs.has_reply() && self.frame.result_use == ResultUse::Helper) =>
            {
                (result.origin, result.grade, result.id) =
                    (Origin::Decoded, Grade::Probable, self.state.new_id());
            }
            _ => {}
        }
        Values::one(result, id)
    }

    /// `unpack(list, from, to)`
    fn unpack(&mut self, id: ExprId, args: &Values<'a>) -> Values<'a> {
        let [list, from, to] = [0, 1, 2].map(|index| args.get(index));
        let from = if from.kinds == Kinds::NIL { Value::number(1.0, id) } else { from };
        let any = self.index(id, &list, &Value::NUMBER, id);
        let entries = match list.origin {
            Origin::Entries(name) if !self.facts.has(Habits::changes(name)) => Some(name),
            _ => None,
        };
        let item = |position: f64| {
            let key = Value::number(position, id);
            let mut item = match entries {
                Some(name) => self.entries[name].read(&list, &key, id),
                None => tables::item(&self.state, &list, &key, id),
            };
            self.state.refine(&mut item);
            item
        };
        let positions = |first: f64| (0..).map(move |offset: u32| first + f64::from(offset));
        let end = |name: TableName| {
            if to.kinds == Kinds::NIL { self.entry_count(name) } else { to.as_count() }
        };
        if let Some(name) = entries
            && let (Some(first @ 1..), Some(end)) = (from.as_count(), end(name))
            && end <= self.entries[name].declared()
        {
            let values = positions(from.number.low).take((end + 1).saturating_sub(first));
            return Values::exactly(values.map(|position| (item(position), id)).collect());
        }
        let any =
            if matches!(list.origin, Origin::Entries(_)) { any.narrow(!Kinds::NIL) } else { any };
        // Only an `unpack` that runs to the end of the list is followed, and not `unpack(t, 1, 5)`.
        let first = from.number.constant().filter(|_| to.kinds == Kinds::NIL || to.id == list.id);
        let unpacked = first.map(|first| {
            let Length { mut count, hole } = list.length;
            count.risks.set(Risks::EMPTY, first <= 1.0 && count.has(Risks::EMPTY));
            if entries.is_some() && tables::may_end_before(&self.state, &list, first) {
                count = count.within(0.0, count.high).risking(Risks::EMPTY, None);
            }
            let known = positions(first).take(UNPACKED as usize).take_while(|&it| it <= count.high);
            Rc::new(Unpacked { length: Length { count, hole }, items: known.map(item).collect() })
        });
        let any =
            Value { absence: None, number: Number::ANY, meaning: Value::UNKNOWN.meaning, ..any };
        Values { unpacked, ..Values::any_number_of(any, id) }
    }

    /// `redis.call(…)` or `redis.pcall(…)`
    fn command(&mut self, id: ExprId, caller: Caller, args: Values<'a>) -> Value<'a> {
        let lookup = if self.is_dead() { Lookup::Unknown } else { Lookup::of(&args) };
        if !matches!(lookup, Lookup::Known(_)) {
            args.iter().for_each(|arg| self.expose(arg, id));
        }
        if matches!(lookup, Lookup::Unknown) {
            self.give_up(self.chunk[id].span, Limit::Command);
        }
        let is_unsure = |word: &Value<'_>| word.depends.contains(Depends::UNSURE);
        let is_guarded = caller == Caller::Pcall || is_unsure(&args.get(0));
        let spreads = self.chunk.arguments(id).last().is_some_and(|&last| self.facts.spreads(last));
        let mut call = CommandCall {
            expr: id,
            caller,
            reach: if is_guarded { self.here().min(Reach::Guarded) } else { self.here() },
            lookup,
            is_unsure: (spreads && self.frame.is_contingent)
                || args.iter().any(|it| is_unsure(it) && it.as_text().is_some()),
            words: args.fixed,
            rest: args.rest,
            unpacked: args.unpacked,
            options: Vec::new(),
            operands: Vec::new(),
            keys: Vec::new(),
            in_loop: self.frame.loops.last().map(|active| active.statement),
            is_conditional: self.state.is_conditional_in_loop(),
            may_be_skipped: self.frame.may_be_skipped(),
        };
        call.options = call.find_options();
        call.operands = call.find_operands();
        if !self.is_dead() {
            call.keys = keys::touch(&mut self.state, &call);
        }
        let reply = replies::of(&mut self.state, &call, self.facts.has(Habits::RESP3));
        let is_probe = call.reach == Reach::Guarded && call.is_probe();
        self.probes += usize::from(is_probe);
        let introspects = call
            .command()
            .is_some_and(|it| INTROSPECTION.iter().any(|name| it.name.starts_with(name)));
        if !self.is_dead() {
            self.facts.commands.push(call);
        }
        reply.depending(Depends::server_if(introspects || (is_probe && caller == Caller::Pcall)))
    }
}

fn value_of<'a>(builtin: &'static Builtin) -> Value<'a> {
    Value { origin: Origin::Builtin(builtin), ..Value::of(builtin.kinds) }
}
