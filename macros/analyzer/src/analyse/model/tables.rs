//! Making tables, reading their items and storing in them.

use super::replies;
use crate::analyse::domain::{
    Depth, Domain, History, Id, Inputs, Length, Number, Origin, Risks, Value,
};
use crate::analyse::state::{Contents, Handled, State};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;

/// The operator in the identity of `t[k]`.
pub(super) const INDEX: u8 = b'[';

/// The table that the constructor `at` makes. With a key that may be a number, as in `{[i] = 1}`, its length is unknown.
pub(crate) fn construct<'a>(
    state: &mut State<'a>,
    mut contents: Contents<'a>,
    at: ExprId,
) -> Value<'a> {
    contents.in_place = contents.items.len();
    let listed = contents.items.iter().fold(0.0, |count, _| count + 1.0);
    let count =
        if contents.was(Handled::INDEXED) { Number::NATURAL } else { Number::exactly(listed, at) };
    let mut table = Value {
        origin: Origin::Table(at, Depth::All),
        length: Length::of(count),
        id: state.new_id(),
        inputs: Inputs::TALLY,
        made_at: Some(at),
        ..Value::of(Kinds::TABLE)
    };
    let mut values = contents.items.iter().chain(contents.fields.values());
    contents.handled.set(Handled::FOREIGN, values.any(|(value, _)| is_foreign(state, value)));
    let is_error = contents.fields.len() == 1 && contents.fields.contains_key(&b"err"[..]);
    table.history.set(History::BUILT_REPLY, is_error);
    state.change(table.id, |note| note.length = Some(table.length));
    state.tables.insert(table.id, contents);
    table
}

/// Whether the value is, or holds, text from the caller or from stored data.
pub(crate) fn is_foreign(state: &State<'_>, value: &Value<'_>) -> bool {
    (value.was(History::FOREIGN) && value.kinds.intersects(Kinds::STRING | Kinds::TABLE))
        || (value.is_table()
            && state.tables.get(&value.id).is_some_and(|it| it.was(Handled::FOREIGN)))
}

/// `table[key]`. For a reply, this is as sure as the table's origin. For any other table it is a guess.
pub(crate) fn item<'a>(
    state: &State<'a>,
    table: &Value<'a>,
    key: &Value<'a>,
    at: ExprId,
) -> Value<'a> {
    let contents = state.tables.get(&table.id);
    let stored = contents.and_then(|contents| match key.as_text() {
        Some(name) => contents.fields.get(name),
        None => {
            contents.items[..contents.in_place].get(Number::count(key.number.constant()? - 1.0)?)
        }
    });
    let is_edited = contents.is_some_and(|it| it.was(Handled::EDITED));
    let item = match (table.origin, stored) {
        (Origin::Reply(about, shape), _) if !is_edited || table.proven_origin() == table.origin => {
            replies::item(state, (about, shape), table, key, at)
        }
        // A store under a computed key may have converted it.
        (_, Some(&(value, _)))
            if contents.is_some_and(|it| it.was(Handled::KEYED | Handled::INDEXED)) =>
        {
            return Value { history: value.history - History::TEXT, ..value };
        }
        (_, Some(&(value, _))) => return value,
        // The server's own error and status texts are one line.
        _ if is_foreign(state, table) && !matches!(key.as_text(), Some(b"err" | b"ok")) => {
            Value::UNKNOWN.made(History::FOREIGN)
        }
        _ => Value::UNKNOWN,
    };
    let id = if is_edited { Id::NONE } else { table.id.combined(INDEX, key.id) };
    let part = if table.was(History::DOCUMENT) {
        History::DOCUMENT | History::FIELD
    } else {
        History::empty()
    };
    Value { id, inputs: table.inputs, ..item.made(part) }
}

/// `list[key] = value`, which is spelled at `target`.
pub(crate) fn store<'a>(
    state: &mut State<'a>,
    list: &Value<'a>,
    key: &Value<'a>,
    (value, from): (Value<'a>, ExprId),
    target: ExprId,
) {
    // A decoded table that gets a field is no longer empty.
    if matches!(list.origin, Origin::Decoded | Origin::Unknown) && list.id != Id::NONE {
        state.contents(list).handled |= Handled::PEEKED;
    }
    if !list.is_table() {
        return;
    }
    let is_counter = state.loops.last().is_some_and(|&(counter, _)| counter == key.id);
    let is_next = match key.origin {
        // `t[#t + 1] = value`
        Origin::LengthOf(table) => table == list.id && !key.is_length(),
        // `copy[i] = value`, in a table that was empty.
        Origin::CounterOf(_) => is_counter && list.length.count.high == 0.0 && key.number.low > 0.0,
        // `n = n + 1; t[n] = value`
        _ => key.kinds == Kinds::NUMBER && key.inputs.meets(Inputs::TALLY),
    };
    if let Some(name) = key.as_text() {
        edit(state, list, &value, Handled::empty()).fields.insert(name, (value, from));
    } else if !key.kinds.contains(Kinds::NUMBER) {
        edit(state, list, &value, Handled::KEYED);
    } else if is_next {
        append(state, list, (value, from));
    } else {
        edit(state, list, &value, Handled::INDEXED).items.clear();
        disturb(state, list, Risks::all());
    }
    let is_removal = value.kinds == Kinds::NIL && state.is_conditional_in_loop();
    if is_counter && (is_removal || value.absence.is_some_and(|it| it.kinds == Kinds::NIL)) {
        state.change(list.id, |note| {
            note.length = note.length.map(|it| Length { hole: Some(target), ..it });
        });
    }
}

fn edit<'s, 'a>(
    state: &'s mut State<'a>,
    table: &Value<'a>,
    stored: &Value<'a>,
    how: Handled,
) -> &'s mut Contents<'a> {
    let foreign = if is_foreign(state, stored) { Handled::FOREIGN } else { Handled::empty() };
    let contents = state.contents(table);
    contents.handled |= Handled::EDITED | how | foreign;
    contents
}

pub(super) fn append<'a>(
    state: &mut State<'a>,
    list: &Value<'a>,
    (item, from): (Value<'a>, ExprId),
) {
    // Appending nil adds no item, so no item is nil.
    let absence = item.absence.filter(|absence| absence.kinds != Kinds::NIL);
    edit(state, list, &item, Handled::INDEXED).items.push((Value { absence, ..item }, from));
    let Length { count, hole } = list.length;
    let count = Number {
        is_odd: count.is_odd.map(|it| !it),
        ..count.within(count.low + 1.0, count.high + 1.0)
    };
    state.change(list.id, |note| note.length = Some(Length { count, hole }));
    state.grown.push((list.id, from));
}

/// The table has been sorted, cut or handed to code that is out of sight. Its length keeps only `risks`.
pub(crate) fn disturb<'a>(state: &mut State<'a>, list: &Value<'a>, risks: Risks) {
    if list.is_table() {
        edit(state, list, &Value::NONE, Handled::INDEXED | Handled::MOVED).in_place = 0;
        let count =
            Number { is_odd: None, ..list.length.count.keeping(risks).within(0.0, f64::INFINITY) };
        let hole = list.length.hole.filter(|_| risks.is_all());
        state.change(list.id, |note| note.length = Some(Length { count, hole }));
    }
}

/// Whether the caller decides if `list` has an item at the position `first`, and the script has not looked. That is
/// so for the entries after the named ones, and for what the script decodes or splits.
pub(crate) fn may_end_before<'a>(state: &State<'a>, list: &Value<'a>, first: f64) -> bool {
    let is_open = match list.origin {
        Origin::Entries(_) => first > list.length.count.low.max(1.0),
        _ if list.was(History::DOCUMENT) => true,
        Origin::Unknown => list.inputs != Inputs::NONE && !state.tested.since(0).meets(list.inputs),
        _ => false,
    };
    is_open
        && !state.tables.get(&list.id).is_some_and(|it| it.was(Handled::PEEKED | Handled::MEASURED))
}

/// What a loop has done to one table.
pub(crate) struct Growth {
    pub(crate) table: Id,
    pub(crate) item: ExprId,
    pub(crate) before: Length,
    pub(crate) in_every_pass: bool,
}

/// Sets the length of a table after a loop that added to it. `passes` says how often the loop ran.
pub(crate) fn after_loop(state: &mut State<'_>, growth: &Growth, passes: &Value<'_>) {
    let Growth { table, item, before, in_every_pass } = *growth;
    let mut length = before.widen(&state.note(table).length.unwrap_or(before));
    if in_every_pass && !passes.has(Risks::EMPTY) {
        length.count = length.count.at_least(before.count.low + 1.0);
    } else if before.count.high == 0.0 {
        length.count = length.count.risking(Risks::EMPTY, item);
    }
    let contents = state.tables.entry(table).or_default();
    // A loop that tests the length probably keeps it in bounds.
    if passes.has(Risks::UNBOUNDED) && !contents.was(Handled::MEASURED) {
        length.count =
            length.count.risking(Risks::UNBOUNDED, passes.number.source_of(Risks::UNBOUNDED));
    }
    let walked = contents.filled.map_or(passes.inputs, |(_, earlier)| earlier.union(passes.inputs));
    contents.filled = Some((state.tested.count, walked));
    contents.handled.remove(Handled::PEEKED);
    state.change(table, |note| note.length = Some(length));
}
