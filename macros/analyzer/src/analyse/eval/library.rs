//! The sandbox's globals, and what its functions return.

use std::rc::Rc;

use crate::analyse::likely::Estimate;
use crate::analyse::{
    Analyser, Caller, Constant, Depends, Kinds, Numeric, Origin, Reach, Sources, Value, Values,
    to_number,
};
use crate::contract::TableName;
use crate::parse::ast::{ExprId, ExprKind};
use crate::server::sandbox::{self, Builtin};

/// Clients resend a command, or redirect it, when its error starts with one of these.
const RESERVED_CODES: [&str; 8] =
    ["NOSCRIPT", "MOVED", "ASK", "TRYAGAIN", "READONLY", "CLUSTERDOWN", "MASTERDOWN", "LOADING"];

/// The reserved code that an error's text starts with.
pub(crate) fn reserved_code(text: &Value<'_>) -> Option<&'static str> {
    let (start, is_whole) = match text.constant {
        Constant::Text(text) => (text, true),
        Constant::Prefix(start) => (start, false),
        _ => return None,
    };
    let start = start.strip_prefix(b"-").unwrap_or(start);
    RESERVED_CODES.into_iter().find(|code| {
        start
            .strip_prefix(code.as_bytes())
            .is_some_and(|rest| rest.starts_with(b" ") || (is_whole && rest.is_empty()))
    })
}

impl<'a> Analyser<'a> {
    pub(crate) fn global(&mut self, name: &[u8], id: ExprId) -> Value<'a> {
        if !matches!(name, b"redis" | b"server") {
            self.note_missing_at_load(id);
        }
        match name {
            b"KEYS" if self.entry.is_script() => return self.entries(TableName::Keys),
            b"ARGV" if self.entry.is_script() => return self.entries(TableName::Argv),
            b"KEYS" | b"ARGV" => return Value::UNKNOWN,
            b"_G" if self.is_raw_lookup(id) => {}
            b"_G" | b"getfenv" | b"setfenv" | b"load" | b"loadstring" => {
                self.facts.edits_globals = true;
                self.lose_both_tables(id);
            }
            _ => {}
        }
        let builtin = sandbox::global(name);
        self.probes += usize::from(builtin.is_none_or(|builtin| !builtin.since.is_everywhere()));
        builtin.map_or(Value::UNKNOWN, |builtin| {
            let depends = Depends::server_if(name == b"_VERSION" || name == b"_G");
            Value { origin: Origin::Builtin(builtin), depends, ..Value::of(builtin.kinds) }
        })
    }

    /// Whether `id` is the `_G` of `rawget(_G, 'name')`, whose four nodes are stored in a row.
    fn is_raw_lookup(&self, id: ExprId) -> bool {
        matches!(self.chunk.exprs.get(id.0 + 2).map(|expr| &expr.kind), Some(ExprKind::Call(call))
            if matches!(self.chunk[call.callee].kind, ExprKind::Global("rawget"))
            && call.args == [id, ExprId(id.0 + 1)]
            && self.chunk.string(call.args[1]).is_some())
    }

    /// `library.name`, where `key` spells the name.
    pub(crate) fn member(
        &mut self,
        library: &'static Builtin,
        name: &[u8],
        key: ExprId,
    ) -> Value<'a> {
        let value = match sandbox::member(library.path, name) {
            Some(member)
                if member.since.is_everywhere()
                    && (self.entry.is_script() || !sandbox::is_only_for_scripts(member)) =>
            {
                return Value { origin: Origin::Builtin(member), ..Value::of(member.kinds) };
            }
            Some(member) => {
                Value { origin: Origin::Builtin(member), ..Value::of(member.kinds | Kinds::NIL) }
            }
            None => Value { origin: Origin::Missing(library, key), ..Value::NIL },
        };
        self.probes += 1;
        value.depending(Depends::SERVER)
    }

    pub(crate) fn builtin(
        &mut self,
        id: ExprId,
        builtin: &'static Builtin,
        args: Values<'a>,
    ) -> Values<'a> {
        let unpacked =
            (builtin.path == "unpack").then(|| self.estimate_unpack(id, &args)).flatten();
        let estimate = self.estimate_builtin(id, builtin.path, &args);
        let mut results = self.builtin_results(id, builtin, args);
        let estimates = estimate.iter().chain(unpacked.iter().flat_map(|it| &it.items));
        for ((result, _), estimate) in results.fixed.iter_mut().zip(estimates) {
            result.estimate = *estimate;
        }
        if let Some((rest, _)) = &mut results.rest {
            rest.estimate = estimate.unwrap_or(Estimate::UNKNOWN);
            results.unpacked = unpacked.map(Rc::new);
        }
        results
    }

    fn builtin_results(
        &mut self,
        id: ExprId,
        builtin: &'static Builtin,
        args: Values<'a>,
    ) -> Values<'a> {
        let first = args.get(0);
        let result = match (builtin.path, first.origin) {
            ("redis.call", _) => self.command(id, Caller::Call, args),
            ("redis.pcall", _) => self.command(id, Caller::Pcall, args),
            ("redis.register_function", _) => {
                self.register(id, &args);
                return Values::default();
            }
            ("pcall", _) => return self.protected_call(id, args),
            ("xpcall", _) => {
                self.escape(args.get(1), id);
                return self.protected_call(id, Values::one(first, id));
            }
            ("ipairs" | "pairs", _) => {
                let iterator = Value { origin: Origin::Iterator, ..Value::of(Kinds::FUNCTION) };
                return Values {
                    fixed: vec![(iterator, id), (first, id)],
                    ..Values::any_number_of(Value::UNKNOWN, id)
                };
            }
            ("unpack", Origin::Entries(table)) => return self.unpack_entries(table, &args, id),
            ("unpack", _) => {
                return Values::any_number_of(
                    self.index(id, first, Value::of(Kinds::NUMBER), id),
                    id,
                );
            }
            ("rawget", _) if first.is_builtin("_G") && args.get(1).as_text().is_some() => {
                let name = args.get(1).as_text().unwrap_or_default();
                self.global(name, id).join(Value::NIL).depending(Depends::SERVER)
            }
            ("error", _) => {
                self.frame.raises_by_probe |= self.reach == Reach::Guarded;
                self.reach = Reach::Dead;
                return Values::default();
            }
            // `coroutine.resume` catches errors, as `pcall` does.
            ("coroutine.create", _) => {
                self.protects_unknown = true;
                return self.call_unknown(args, id);
            }
            ("assert", _) => return self.assert(id, args),
            ("tonumber", _) => self.tonumber(first, &args),
            ("tostring", _) if first.kinds == Kinds::STRING => first,
            (path, _) => {
                let Some(result) = plain_result(path, &args) else {
                    let probe = Depends::server_if(
                        !builtin.since.is_everywhere() || path == "redis.replicate_commands",
                    );
                    return self.call_unknown(args, id).map(|result| result.depending(probe));
                };
                if let (Some(&(value, from)), "type") = (args.fixed.first(), path) {
                    self.note_test(from, value);
                }
                args.iter().fold(result, |result, arg| {
                    self.expose(arg, id);
                    result.depending(arg.depends)
                })
            }
        };
        Values::one(result, id)
    }

    fn assert(&mut self, id: ExprId, args: Values<'a>) -> Values<'a> {
        let Some(&(value, condition)) = args.fixed.first() else {
            return self.call_unknown(args, id);
        };
        self.note_test(condition, value);
        self.frame.raises_by_probe |= value.depends.contains(Depends::SERVER);
        // A value that came through `...` or `pcall` was spelled in another place.
        let is_spelled_here = self.chunk.arguments(id).first() == Some(&condition);
        self.assume(if is_spelled_here { condition } else { id }, value, true);
        let mut results = args;
        results.fixed[0].0 = value.narrow(Kinds::TRUTHY);
        results
    }

    fn tonumber(&self, value: Value<'a>, args: &Values<'a>) -> Value<'a> {
        let is_decimal = args.get(1).kinds == Kinds::NIL;
        let is_number = match (value.origin, value.as_text().map(to_number)) {
            _ if !is_decimal => false,
            (_, Some(Some(Some(number)))) => {
                return Value::number(number).depending(value.depends);
            }
            _ if value.kinds == Kinds::NUMBER => return value,
            (Origin::Entry(table, index), _) => {
                let shape = self.contract.tables[table].shape_at(index);
                value.kinds == Kinds::STRING
                    && shape.is_some_and(|shape| shape.is_number() && shape == shape.present())
            }
            _ => false,
        };
        let is_reply = matches!(value.origin, Origin::Reply(..));
        Value {
            kinds: if is_number { Kinds::NUMBER } else { Kinds::NUMBER | Kinds::NIL },
            sources: Sources::empty(),
            numeric: value.numeric | Numeric::CONVERTED,
            constant: Constant::Unknown,
            origin: if is_reply { value.origin } else { Origin::Unknown },
            ..value
        }
    }
}

/// The one result of a function that leaves its arguments as they are.
fn plain_result<'a>(path: &str, args: &Values<'a>) -> Option<Value<'a>> {
    let (number, text) = (Value::of(Kinds::NUMBER), Value::of(Kinds::STRING));
    let type_name = args.get(0).kinds.type_name();
    Some(match path {
        "math.min" | "math.max" | "math.abs" => {
            args.iter().fold(number, |result, arg| result.made(arg.numeric & Numeric::FRACTION))
        }
        "math.modf" | "math.frexp" | "math.randomseed" => return None,
        "string.format" | "table.concat" => text.coming_from(Sources::CONCAT),
        "type" if type_name.is_some() => {
            Value { sources: Sources::ELSEWHERE, ..Value::text(type_name?.as_bytes()) }
        }
        "tostring" | "type" | "string.sub" | "string.lower" | "string.upper" | "string.rep"
        | "string.reverse" | "string.char" | "bit.tohex" | "cjson.encode" | "cmsgpack.pack"
        | "struct.pack" | "redis.sha1hex" => text.coming_from(Sources::ELSEWHERE),
        "string.len" | "table.getn" | "table.maxn" => number,
        "select" if args.get(0).as_text() == Some(b"#") => number,
        "cjson.decode" => Value::UNKNOWN,
        "redis.error_reply" if reserved_code(&args.get(0)).is_some() => {
            Value { may_be_reserved: true, ..Value::of(Kinds::TABLE) }
        }
        "redis.error_reply" | "redis.status_reply" => Value::of(Kinds::TABLE),
        _ if path.starts_with("math.") || path.starts_with("bit.") => number,
        _ => return None,
    })
}
