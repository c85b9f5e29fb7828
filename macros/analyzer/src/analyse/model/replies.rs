//! What a command returns, and the items of that.

use super::names;
use crate::analyse::call::{Caller, CommandCall};
use crate::analyse::domain::{
    Certain, Grade, History, Id, Inputs, Length, Meaning, Number, Origin, Risks, Sources,
    UNPACKABLE, Value, Why,
};
use crate::analyse::state::{Handled, State};
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::server::commands;
use crate::server::operands::Takes;
use crate::server::replies::{Reply, ReplyContents, ReplyShape};
use crate::server::time::{TimeKind, TimeMeasure, Unit};

/// What a command returns when its reply is not proven.
const ANY: Value<'static> = Value {
    sources: Sources::REPLY,
    ..Value::of(Kinds::FUNCTION.union(Kinds::USERDATA).complement())
};

/// The reply to `call`, whose keys have been touched.
pub(crate) fn of<'a>(state: &mut State<'a>, call: &CommandCall<'a>, is_resp3: bool) -> Value<'a> {
    let words = call.words.iter().chain(&call.rest);
    let asked = words.fold(Inputs::NONE, |all, (word, _)| all.union(word.inputs));
    let asked = match call.key_words().next().map(|(_, key)| key.0) {
        // In `MEMORY USAGE 'job:' .. id`, a test of the list that gave `id` does not show that the key still exists.
        Some(key) if call.is("MEMORY|USAGE") && key.sources == Sources::CONCAT => Inputs::NONE,
        Some(key) if key.sources == Sources::CONCAT && !asked.has_reply() => key.inputs_as_key(),
        _ => asked,
    };
    // RESP3 leaves only integers as they are.
    let mut reply =
        match listed(call).filter(|(_, shape, _)| !is_resp3 || shape.kinds == Kinds::NUMBER) {
            Some((row, shape, grade)) => {
                let reply = in_context(state, call, row, shape, asked);
                if grade == Grade::Proven { reply } else { ANY.probably(&reply) }
            }
            None => Value { id: state.new_id(), ..ANY.made(History::FOREIGN) },
        };
    let asked = if asked == Inputs::NONE { Inputs::OTHER } else { asked };
    reply.inputs = if call.is("TIME") { Inputs::CLOCK } else { asked.replied() };
    reply.made_at = Some(call.expr);
    if call.caller == Caller::Pcall {
        let guess = Value { absence: None, ..reply.made(History::PROTECTED) };
        reply = Value { kinds: reply.kinds | Kinds::TABLE, ..ANY }.probably(&guess);
    }
    reply
}

/// The command's row in the table, the shape that its options give the reply, and how sure that is.
fn listed(call: &CommandCall<'_>) -> Option<(&'static Reply, &'static ReplyShape, Grade)> {
    let row = call.command()?.reply(call.rest.is_none().then(|| call.words.len() - 1))?;
    let like = |name: &str| Some(&commands::find(name.as_bytes())?.reply(None)?.shape);
    let grade = if row.is_proven { Grade::Proven } else { Grade::Probable };
    Some(match () {
        () if call.is("SET") && call.has_option("GET") => (row, like("GET")?, Grade::Probable),
        // A word that is not known could be `GET`.
        () if call.is("SET") && !call.has_only_known_options() => return None,
        // Only a request for new entries can come to nothing.
        () if call.is("XREADGROUP")
            && call.option("STREAMS").is_none_or(|at| call.text(at + 2) != Some(b">")) =>
        {
            return None;
        }
        () if call.has_option("WITHSCORES") && row.is_all => (row, like("ZPOPMIN")?, grade),
        () if call.has_option("NOVALUES") || call.has_option("NOSCORES") => {
            (row, like("SCAN")?, grade)
        }
        () => (row, &row.shape, grade),
    })
}

/// Adds to a reply what the command's words and its key's state say. The words have the inputs `asked`.
fn in_context<'a>(
    state: &mut State<'a>,
    call: &CommandCall<'a>,
    row: &Reply,
    shape: &'static ReplyShape,
    asked: Inputs,
) -> Value<'a> {
    let about = match call.words.get(1).map(|(word, _)| word.origin) {
        Some(Origin::Entry(TableName::Keys, index)) => Some(index),
        _ => None,
    };
    let (at, key) = (call.expr, call.keys.first());
    let (key, known) =
        (key.map_or(Id::NONE, |it| it.id), key.map(|it| it.before).unwrap_or_default());
    let mut reply = Value { id: state.new_id(), ..shaped(about, shape, at) };
    let exists = known.write.is_some() || known.is(Certain::EXISTS);
    // A key or a field whose name came from the server is probably there.
    let may_be_missing = !exists && !asked.has_reply();
    match &shape.contents {
        ReplyContents::Expiry(_) if known.expiry.is_some() => {
            (reply.key, reply.number) = (key, reply.number.without(Risks::NO_EXPIRY));
        }
        ReplyContents::Size | ReplyContents::Count | ReplyContents::Expiry(_) => reply.key = key,
        ReplyContents::Each(turns) if turns[0].may_be_absent() => {
            (reply.key, reply.length.count) = (key, asked_for(call));
            state.contents(&reply).handled.set(Handled::SPARSE, may_be_missing);
        }
        ReplyContents::Each(turns) if turns[0].kinds != Kinds::NUMBER => {
            let is_open = row.is_all && !known.is(Certain::SHORT) && !is_limited(call);
            let mut risks = if exists { Risks::empty() } else { Risks::EMPTY };
            risks.set(Risks::UNBOUNDED, is_open);
            reply.length.count = Number::NATURAL.risking(risks, at);
            reply.length.count.is_odd = (turns.len() == 2).then_some(false);
            // An empty `ZRANGE key 0 -1` shows that the key is missing. An empty `ZRANGE key 10 19` does not.
            reply.key = if is_open { key } else { Id::NONE };
        }
        _ if shape.may_be_absent() => {
            reply.key = key;
            if may_be_missing {
                reply = reply.or_missing(Why::NoKey, Kinds::FALSE, at);
            }
        }
        _ => {}
    }
    if shape.is_array() {
        state.change(reply.id, |note| note.length = Some(reply.length));
    }
    reply
}

/// How many items `HMGET` or its like asks for.
fn asked_for(call: &CommandCall<'_>) -> Number {
    let first = match call.command().map(|command| command.name) {
        Some("MGET") => 1,
        Some("HMGET" | "ZMSCORE") => 2,
        _ => usize::MAX,
    };
    match call.words.get(first..).filter(|_| call.rest.is_none()) {
        Some(names) => Number::exactly(names.iter().fold(0.0, |count, _| count + 1.0), call.expr),
        None => Number::NATURAL.at_least(1.0),
    }
}

/// What is true of every reply, or item of one, that has this shape.
fn shaped<'a>(about: Option<usize>, shape: &'static ReplyShape, at: ExprId) -> Value<'a> {
    let mut value = Value { kinds: shape.kinds, origin: Origin::Reply(about, shape), ..ANY };
    match &shape.contents {
        ReplyContents::Size => value.meaning = Meaning::Size,
        ReplyContents::Cursor => value.meaning = Meaning::Cursor,
        ReplyContents::Member => value.meaning = Meaning::Member,
        ReplyContents::Score => value.meaning = Meaning::Score,
        ReplyContents::Fraction => value.number = Number::ANY.risking(Risks::FRACTION, at),
        &ReplyContents::Expiry(time) => {
            let number = Number::between(-2.0, f64::INFINITY).risking(Risks::NO_EXPIRY, at);
            (value.number, value.time) = (number, time);
        }
        ReplyContents::Seconds => {
            value.time = TimeMeasure::new(Unit::Seconds, TimeKind::Instant);
            value.number = names::recent(Number::between(0.0, 4e9), value.time);
        }
        ReplyContents::Micros => {
            (value.time, value.meaning) =
                (TimeMeasure::new(Unit::Micros, None), Meaning::Microseconds);
            value.number = Number::between(0.0, 999_999.0);
        }
        ReplyContents::Items(_) => value.length = Length::of(Number::exactly(2.0, at)),
        _ => {}
    }
    if matches!(shape.contents, ReplyContents::Size | ReplyContents::Count) {
        value.number = Number::NATURAL.risking(Risks::ZERO_ALLOWED, at);
    }
    value.history.set(History::FOREIGN, has_stored_text(shape));
    value.history.set(History::TEXT, shape.kinds.contains(Kinds::STRING));
    value
}

fn has_stored_text(shape: &ReplyShape) -> bool {
    match &shape.contents {
        ReplyContents::Each(parts) | ReplyContents::Items(parts) => {
            parts.iter().any(has_stored_text)
        }
        ReplyContents::Any | ReplyContents::Member => !shape.kinds.contains(Kinds::NUMBER),
        _ => false,
    }
}

/// `list[key]`, for a list that is a reply of this shape.
pub(super) fn item<'a>(
    state: &State<'a>,
    (about, shape): (Option<usize>, &'static ReplyShape),
    list: &Value<'a>,
    key: &Value<'a>,
    at: ExprId,
) -> Value<'a> {
    let (index, call) = (key.number.constant().and_then(Number::count), list.made_at.unwrap_or(at));
    match (&shape.contents, index) {
        (ReplyContents::Status, _) if key.as_text() == Some(b"ok") => Value::string(Sources::REPLY),
        (ReplyContents::Items(items), Some(index @ 1..)) if index <= items.len() => {
            let mut item =
                Value { made_at: list.made_at, ..shaped(about, &items[index - 1], call) };
            if items[0].contents == ReplyContents::Cursor && index == 2 {
                item.length.count = Number::NATURAL.risking(Risks::EMPTY, call);
                item.length.count.is_odd = (items[1].turns().len() == 2).then_some(false);
            }
            if key.as_count().is_some() { item } else { Value::UNKNOWN.probably(&item) }
        }
        (ReplyContents::Each(turns), _) if key.kinds.contains(Kinds::NUMBER) => {
            let turn = usize::from(key.number.is_odd == Some(false)) % turns.len();
            let mut item =
                Value { made_at: list.made_at, ..shaped(about, &turns[turn], call).or_nil() };
            if turns.len() == 2 && key.number.is_odd.is_none() {
                item.meaning = match (key.origin == Origin::CounterOf(list.id), item.meaning) {
                    (true, Meaning::Member) => Meaning::MemberOrScore,
                    (true, _) => Meaning::FieldOrValue,
                    (false, _) => Meaning::Unknown,
                };
            }
            let is_at_an_end = index > Some(0) || key.origin == Origin::LengthOf(list.id);
            if turns[0].may_be_absent() {
                item.key = list.key;
                let is_sparse =
                    state.tables.get(&list.id).is_some_and(|it| it.was(Handled::SPARSE));
                if is_sparse { item.or_missing(Why::NoKey, Kinds::FALSE, at) } else { item }
            } else if is_at_an_end && list.length.count.has(Risks::EMPTY) {
                item.or_missing(Why::NoItem, Kinds::NIL, at)
            } else {
                item
            }
        }
        (ReplyContents::Any, _) if key.kinds.contains(Kinds::NUMBER) => {
            Value::UNKNOWN.made(list.history & History::FOREIGN)
        }
        _ => Value::UNKNOWN,
    }
}

/// Whether the call bounds how much it returns, or may do so.
fn is_limited(call: &CommandCall<'_>) -> bool {
    let number = |position: usize| call.words.get(position).map_or(Number::ANY, |it| it.0.number);
    let is_small = |count: Number| count.high >= 0.0 && count.low <= UNPACKABLE;
    let mut ranks = call.operands.iter().filter(|(_, operand)| operand.takes == Takes::Rank);
    if let (Some(&(start, _)), Some(&(stop, _))) = (ranks.next(), ranks.next()) {
        return is_small(number(stop)) || number(start).constant().is_none_or(|start| start < 0.0);
    }
    let count = call.option("LIMIT").map(|at| at + 2).or(call.option("COUNT").map(|at| at + 1));
    count.map_or(!call.has_only_known_options(), |at| is_small(number(at)))
}
