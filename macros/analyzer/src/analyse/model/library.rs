//! The sandbox's functions, other than those that send a command or call a function.

use super::{operators, tables};
use crate::analyse::domain::{
    Domain, Grade, History, Id, Inputs, Length, Meaning, Number, Origin, Risks, Sources, Text,
    Value, Values,
};
use crate::analyse::state::{Handled, State};
use crate::kinds::Kinds;
use crate::lex::literal;
use crate::parse::ast::{Arithmetic, ExprId};

/// Clients resend a command, or redirect it, when its error starts with one of these.
const RESERVED_CODES: [&str; 8] =
    ["NOSCRIPT", "MOVED", "ASK", "TRYAGAIN", "READONLY", "CLUSTERDOWN", "MASTERDOWN", "LOADING"];

/// The reserved code that an error's text starts with.
pub(crate) fn reserved_code(error: &Value<'_>) -> Option<&'static str> {
    let start = error.text.start()?;
    let start = start.strip_prefix(b"-").unwrap_or(start);
    let ends_word = |rest: &[u8]| {
        rest.starts_with(b" ") || (rest.is_empty() && matches!(error.text, Text::Whole(_)))
    };
    RESERVED_CODES
        .into_iter()
        .find(|code| start.strip_prefix(code.as_bytes()).is_some_and(ends_word))
}

/// What Lua's `tonumber` makes of a text: `None` if certainly nothing, `Some(None)` if unsure.
#[expect(clippy::option_option, reason = "no, perhaps, and this number")]
pub(crate) fn to_number(text: &[u8]) -> Option<Option<f64>> {
    let text = String::from_utf8_lossy(text).to_lowercase();
    let digits = text.trim().trim_start_matches(['+', '-']);
    // C's `strtod` also takes infinities, NaNs and hexadecimal fractions, and stops at a NUL.
    let plausible = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        || digits.starts_with("inf")
        || digits.starts_with("nan");
    let exact = literal::number(&text, 0)
        .ok()
        .filter(|&(end, value)| end == text.len() && value.is_finite());
    plausible.then_some(exact.map(|(_, value)| value))
}

/// The letter of each value in a format: `d` and `s` for `'%5d%% of %s'`.
pub(crate) fn format_letters(format: &[u8]) -> impl Iterator<Item = u8> {
    let mut bytes = format.iter().copied();
    let next = move || {
        bytes.find(|&byte| byte == b'%')?;
        bytes.find(|&byte| byte == b'%' || byte.is_ascii_alphabetic())
    };
    std::iter::from_fn(next).filter(|&letter| letter != b'%')
}

/// `tonumber(…)`. The argument `is_number` if its declared type says so.
pub(crate) fn tonumber<'a>(args: &Values<'a>, is_number: bool, at: ExprId) -> Value<'a> {
    let (value, is_decimal) = (args.get(0), args.get(1).kinds == Kinds::NIL);
    match value.as_text().map(to_number) {
        Some(Some(Some(number))) if is_decimal => {
            return Value::number(number, at).depending(value.depends);
        }
        _ if is_decimal && value.kinds == Kinds::NUMBER => return value,
        _ => {}
    }
    let mut number = Value {
        kinds: if is_decimal && is_number { Kinds::NUMBER } else { Kinds::NUMBER | Kinds::NIL },
        origin: if matches!(value.origin, Origin::Reply(..)) {
            value.origin
        } else {
            Origin::Unknown
        },
        sources: Sources::empty(),
        history: (value.history | History::CONVERTED) - History::FOREIGN - History::TEXT,
        text: Text::Unknown,
        number: Number { grade: Grade::Probable, ..value.number },
        meaning: if value.meaning == Meaning::Text { Meaning::Unknown } else { value.meaning },
        ..value
    };
    number.absence.iter_mut().for_each(|absence| absence.kinds = Kinds::NIL);
    number
}

/// The one result of a function that leaves its arguments as they are.
pub(crate) fn result<'a>(path: &str, args: &Values<'a>, at: ExprId) -> Option<Value<'a>> {
    let (first, text) = (args.get(0), Value::string(Sources::ELSEWHERE));
    let reply = Value { made_at: Some(at), ..Value::of(Kinds::TABLE).made(History::BUILT_REPLY) };
    Some(match path {
        "math.modf" | "math.frexp" | "math.randomseed" => return None,
        "string.format" => {
            Value::string(Sources::CONCAT).probably(&formatted(&first, &args.get(1)))
        }
        "table.concat" => Value::string(Sources::CONCAT),
        "type" => Value {
            text: first.kinds.type_name().map_or(Text::Unknown, |it| Text::Whole(it.as_bytes())),
            ..text
        },
        "tostring" => {
            let (origin, length) = (Origin::Unknown, Length::ANY);
            text.probably(&Value { absence: None, key: Id::NONE, origin, length, ..first })
        }
        "string.sub" | "string.lower" | "string.upper" | "string.rep" | "string.reverse"
        | "string.char" | "bit.tohex" | "cjson.encode" | "cmsgpack.pack" | "struct.pack"
        | "redis.sha1hex" => text,
        "table.getn" => operators::length(&first),
        "string.len" | "table.maxn" => Value::NUMBER,
        "select" if first.as_text() == Some(b"#") => Value::NUMBER,
        // A document with a default, as in `text or '{}'`, is the script's own, and has what the script puts there.
        "cjson.decode" if first.sources.contains(Sources::LITERAL | Sources::REPLY) => {
            Value { made_at: Some(at), ..Value::UNKNOWN }
        }
        "cjson.decode" => Value { made_at: Some(at), ..Value::UNKNOWN.made(History::DOCUMENT) },
        "redis.error_reply" if reserved_code(&first).is_some() => reply.made(History::RESERVED),
        "redis.error_reply" | "redis.status_reply" => reply,
        _ if path.starts_with("bit.") => Value::NUMBER,
        _ => Value::NUMBER.probably(&math(path.strip_prefix("math.")?, args, at)),
    })
}

/// What a function that may change a table does to it.
pub(crate) fn effect<'a>(state: &mut State<'a>, path: &str, args: &Values<'a>) {
    let Some(list) = Some(args.get(0))
        .filter(|it| it.is_table() || (path == "next" && it.was(History::DOCUMENT)))
    else {
        return;
    };
    match (path, &args.fixed[..]) {
        ("next", _) => state.contents(&list).handled |= Handled::PEEKED,
        ("table.insert", [_, position @ .., item]) => {
            tables::append(state, &list, *item);
            if !position.is_empty() {
                state.contents(&list).in_place = 0;
                state.contents(&list).handled |= Handled::MOVED;
            }
        }
        ("table.sort", _) => tables::disturb(state, &list, Risks::all()),
        ("table.remove", _) => tables::disturb(state, &list, Risks::UNBOUNDED),
        _ => {}
    }
}

/// Whether the result of the function or method `name` may hold a line break from foreign text.
pub(crate) fn passes_foreign_text(state: &State<'_>, name: &[u8], args: &Values<'_>) -> bool {
    let text = |index| args.fixed.get(index).and_then(|(arg, _): &(Value<'_>, _)| arg.as_text());
    let matches_line_breaks = |pattern: &[u8]| {
        // `'%s+$'` only trims the ends.
        let is_anchored = pattern.starts_with(b"^") || pattern.ends_with(b"$");
        let has_class = pattern.windows(2).any(|it| matches!(it, b"%c" | b"%s" | b"%W" | b"[^"));
        !is_anchored && (has_class || pattern.contains(&b'\r'))
    };
    let skipped = match name {
        b"type" | b"encode" | b"sha1hex" | b"tohex" => return false,
        b"format" if text(0).is_some_and(|it| format_letters(it).all(|letter| letter != b's')) => {
            return false;
        }
        b"gsub" if text(1).is_some_and(matches_line_breaks) => 2,
        _ => 0,
    };
    args.iter().skip(skipped).any(|arg| tables::is_foreign(state, arg))
}

fn math<'a>(name: &str, args: &Values<'a>, at: ExprId) -> Value<'a> {
    let (first, second) = (args.get(0), args.get(1));
    let (given @ Number { low, high, .. }, whole) =
        (first.number, first.number.without(Risks::FRACTION | Risks::SMALL));
    let unrelated = |number| Value { number, ..Value::NUMBER };
    let number = match name {
        "floor"
            if given.risks.contains(Risks::FRACTION | Risks::SMALL) && !first.time.is_instant() =>
        {
            whole.within(low.floor(), high.floor()).risking(Risks::ZERO_ROUNDED, at)
        }
        "floor" => whole.within(low.floor(), high.floor()),
        "ceil" => whole.within(low.ceil(), high.ceil()),
        "abs" => given.within(low.max(0.0), high.max(-low)).without(Risks::DIFFERENCE),
        "max" | "min" => {
            let pick = |one: Value<'a>, (other, _): &(Value<'a>, _)| {
                let number = extreme(name == "max", one.number, other.number, at);
                Value {
                    time: one.time.join(&other.time),
                    meaning: counting(&[&one, other]),
                    ..unrelated(number)
                }
            };
            return args.fixed.iter().skip(1).fold(
                Value { time: first.time, meaning: counting(&[&first]), ..unrelated(given) },
                pick,
            );
        }
        "pow" => return operators::arithmetic(Arithmetic::Power, &first, &second, at),
        "fmod" | "mod" => return operators::arithmetic(Arithmetic::Modulo, &first, &second, at),
        "random" => {
            let number = match args.fixed.len() {
                0 => Number::between(0.0, 1.0).risking(Risks::FRACTION | Risks::SMALL, at),
                1 => Number::between(1.0, high.max(1.0)),
                _ if given.constant() == Some(0.0) => {
                    Number::NATURAL.risking(Risks::ZERO_FIRST, at)
                }
                _ => Number::between(low, second.number.high.max(low)),
            };
            return Value { inputs: Inputs::OTHER, ..unrelated(number) };
        }
        "sqrt" | "exp" | "log" | "log10" => {
            return unrelated(Number::ANY.risking(Risks::FRACTION, at));
        }
        _ => return Value::NUMBER,
    };
    Value {
        id: first.id.combined(b'(', Id::of_text(name.as_bytes())),
        time: first.time,
        ..unrelated(number)
    }
}

/// The least or the greatest of some values is a position if one of them is, and otherwise a count if one is.
fn counting(values: &[&Value<'_>]) -> Meaning {
    let has = |meaning: &Meaning| values.iter().any(|it| it.meaning == *meaning);
    [Meaning::Rank, Meaning::Count].into_iter().find(has).unwrap_or(Meaning::Unknown)
}

/// `math.max` or `math.min` of two.
fn extreme(is_max: bool, a: Number, b: Number, at: ExprId) -> Number {
    let either = a.join(&b);
    if !is_max {
        let capped = either.without(Risks::INFINITE | Risks::WIDE | Risks::UNBOUNDED);
        return capped.within(a.low.min(b.low), a.high.min(b.high));
    }
    // In `math.max(x, least)`, a `least` that is not known is taken to be large enough.
    let least = a.constant().or(b.constant());
    let kept = if least.is_some() { !Risks::DIFFERENCE } else { Risks::FRACTION | Risks::INFINITE };
    let number = either.keeping(kept).within(a.low.max(b.low), a.high.max(b.high));
    if least == Some(0.0) { number.risking(Risks::ZERO_CLAMPED, at) } else { number }
}

/// A format that is one number alone keeps what is known of that number.
fn formatted<'a>(format: &Value<'a>, value: &Value<'a>) -> Value<'a> {
    let number = match format.as_text() {
        Some(b"%d" | b"%i" | b"%.0f" | b"%.f") => value.number.without(Risks::FRACTION),
        Some([b'%', b'f'] | [b'%', b'.', b'1'..=b'9', b'f']) => {
            value.number.risking(Risks::FRACTION, None)
        }
        _ => return Value::UNKNOWN,
    };
    Value { number, time: value.time, ..Value::UNKNOWN }
}
