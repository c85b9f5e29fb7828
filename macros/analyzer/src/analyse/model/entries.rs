//! `KEYS` and `ARGV`, from their types, names and descriptions.

use super::names::{self, Hint};
use super::tables::INDEX;
use crate::analyse::domain::{
    EXACT, History, Id, Inputs, Length, Meaning, Number, Origin, Risks, Sources, Value, Why,
};
use crate::contract::{
    Content, Contract, Described, Entry, Form, Piece, RustType, Sent, Shape, Table, TableName,
};
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;

/// What is declared of `KEYS`, or of `ARGV`.
pub(crate) struct Entries<'a> {
    name: TableName,
    table: &'a Table,
    /// What each entry before any list probably is, and why it may be missing.
    fixed: Vec<(Value<'a>, Option<Why>)>,
    /// The same for each field of the list's items.
    group: Vec<(Value<'a>, Option<Why>)>,
    /// The list's description says that it may be empty.
    allows_none: bool,
    /// How many entries every call passes, if that is known.
    pub(crate) count: Option<usize>,
    /// The table itself.
    pub(crate) whole: Value<'a>,
}

impl<'a> Entries<'a> {
    pub(crate) fn new(contract: &'a Contract, name: TableName, text: &str) -> Self {
        let table = &contract.tables[name];
        let (mut fixed, mut group, mut allows_none) = (Vec::new(), Vec::new(), false);
        let (mut required, mut history) = (0.0, History::empty());
        for (index, entry) in (1..).zip(&table.entries) {
            let description =
                description(contract, text, name, index).unwrap_or(&entry.description);
            let hint = names::of_entry(&entry.name, description);
            let sent = entry.ty.as_ref().map_or(&[Sent::UNKNOWN][..], |ty| &ty.sent);
            let may_be_none = |sent: &Sent| sent.is_optional.then_some(Why::PassedNone);
            let foreign = if is_free_text(entry) { History::FOREIGN } else { History::empty() };
            history |= foreign;
            if entry.form == Form::List {
                allows_none = names::allows_none(description);
                // In a list's description, "0 for none" is about its length, so the items get no risks from it.
                // If each item is a tuple, the list's name says nothing about any one field.
                let hint = if sent.len() == 1 {
                    Hint { risks: Risks::empty(), ..hint }
                } else {
                    Hint::NONE
                };
                group = sent
                    .iter()
                    .map(|it| (of_type(*it, hint).made(foreign), may_be_none(it)))
                    .collect();
                // `&[&str]` is how people declare the arguments of a script that they have not typed yet.
                if let [(item @ Value { meaning: Meaning::Text, .. }, _)] = &mut group[..] {
                    item.meaning = Meaning::Unknown;
                }
                continue;
            }
            let sent = if let [only] = sent { *only } else { Sent::UNKNOWN };
            let mut value =
                if name == TableName::Keys { Value::UNKNOWN } else { of_type(sent, hint) };
            if value.has(Risks::WIDE) && !hint.is_identifier && names::is_modest(&entry.name) {
                value.number.risks.remove(Risks::WIDE);
            }
            let is_omittable = entry.form == Form::Omittable;
            required += f64::from(!is_omittable);
            fixed.push((
                value.made(foreign),
                is_omittable.then_some(Why::NoEntry(name)).or(may_be_none(&sent)),
            ));
        }
        let mut length = Length::of(Number::NATURAL.at_least(required));
        length.count.risks.set(Risks::EMPTY, allows_none && fixed.is_empty());
        let whole = Value {
            origin: Origin::Entries(name),
            id: Id::serial(u64::MAX - name as u64),
            inputs: Inputs::length(name),
            length,
            history,
            ..Value::of(Kinds::TABLE)
        };
        let is_open =
            table.entries.last().is_some_and(|it| matches!(it.form, Form::List | Form::Omittable));
        let count = (!is_open && !table.broken && !contract.declares_nothing())
            .then_some(table.entries.len());
        Self { name, table, fixed, group, allows_none, count, whole }
    }

    /// How many entries are declared. A list counts as one.
    pub(crate) fn declared(&self) -> usize {
        self.table.entries.len()
    }

    /// `table[key]`, where `table` is what this path knows of the whole.
    pub(crate) fn read(&self, table: &Value<'a>, key: &Value<'a>, at: ExprId) -> Value<'a> {
        let index = key.as_count();
        let kinds = match index.and_then(|index| self.table.at(index)).map(|entry| &entry.form) {
            Some(Form::One | Form::Template(_)) => Kinds::STRING,
            // An undeclared entry is reported once, where it is read. Calling it nil would report each use too.
            Some(Form::Omittable | Form::List) | None => Kinds::STRING | Kinds::NIL,
        };
        let origin = index.map_or(Origin::Unknown, |index| Origin::Entry(self.name, index));
        let sources = if self.name == TableName::Keys { Sources::KEYS } else { Sources::ARGV };
        Value { origin, sources, ..Value::of(kinds).made(History::TEXT) }
            .probably(&self.guess(table, key, at))
    }

    fn guess(&self, table: &Value<'a>, key: &Value<'a>, at: ExprId) -> Value<'a> {
        let Self { name, fixed, group, allows_none, .. } = self;
        let (first, is_constant) =
            (Number::count(key.number.low).unwrap_or(0), key.number.constant().is_some());
        let in_list = first.checked_sub(fixed.len() + 1).filter(|_| !group.is_empty());
        let declared = match (in_list, key.number.is_odd) {
            (Some(offset), _) if is_constant || group.len() == 1 => group.get(offset % group.len()),
            (Some(_), Some(is_odd)) if group.len() == 2 => {
                group.get((usize::from(!is_odd) + fixed.len()) % 2)
            }
            _ if is_constant => first.checked_sub(1).and_then(|index| fixed.get(index)),
            _ => None,
        };
        let (mut value, mut why) =
            declared.copied().unwrap_or((Value::UNKNOWN.made(table.history), None));
        value.id = table.id.combined(INDEX, key.id);
        value.inputs = Inputs::entry(*name, if is_constant { first } else { 0 });
        // A list's item may be missing, unless the list is all that is declared: `ARGV[1..] args` often just stands
        // for arguments that are always passed. Even then it may be, if the description says so.
        if is_constant && in_list.is_some() && (*allows_none || !fixed.is_empty()) {
            why = Some(Why::NoEntry(*name));
        }
        match why {
            Some(Why::PassedNone) => value.or_missing(Why::PassedNone, Kinds::STRING, at),
            Some(why) => {
                value.inputs = value.inputs.union(table.inputs);
                let passed = table.length.count.low;
                let reaches_list = Number::count(passed.ceil()) > Some(fixed.len());
                let is_there = passed >= key.number.low || (in_list.is_some() && reaches_list);
                if is_there { value } else { value.or_missing(why, Kinds::NIL, at) }
            }
            None => value,
        }
    }

    /// Whether the entry's type makes it a number in every call.
    pub(crate) fn is_number(&self, index: usize) -> bool {
        self.table
            .shape_at(index)
            .is_some_and(|shape| shape.is_number() && shape == shape.present())
    }
}

/// The entry's description in the header, for a script that has a Rust signature too.
fn description<'c>(
    contract: &'c Contract,
    text: &'c str,
    name: TableName,
    index: usize,
) -> Option<&'c str> {
    Some(match &contract.described.as_ref()?[name] {
        Described::Annotations(header) => header.at(index).map_or("", |it| &it.description),
        Described::Prose(lines) => {
            let line = lines.binary_search_by_key(&index, |&(index, _)| index).ok();
            line.and_then(|at| text[lines[at].1.range()].split_once(']')).unwrap_or_default().1
        }
    })
}

/// Whether the caller can put any bytes into the entry.
fn is_free_text(entry: &Entry) -> bool {
    let is_text = |ty: &RustType| {
        *ty.shape.present() != Shape::Bool
            && ty.sent.iter().any(|it| matches!(it.content, Content::Text | Content::Unknown))
    };
    match &entry.form {
        Form::Template(pieces) => pieces
            .iter()
            .any(|it| matches!(it, Piece::Hole(_, ty) if ty.as_ref().is_none_or(is_text))),
        _ => entry.ty.as_ref().is_none_or(is_text),
    }
}

#[expect(clippy::cast_precision_loss, reason = "a range need not be exact")]
fn of_type<'a>(sent: Sent, hint: Hint) -> Value<'a> {
    let mut value = Value::UNKNOWN;
    match sent.content {
        Content::Unknown => {}
        Content::Text => value.meaning = Meaning::Text,
        Content::Float => value.number.risks = Risks::FRACTION | Risks::SMALL,
        Content::Time(time) if time.is_instant() => {
            (value.time, value.number) = (time, names::recent(Number::NATURAL, time));
        }
        Content::Time(time) => (value.time, value.number) = (time, Number::NATURAL),
        Content::Integer { least, greatest, may_be_zero } => {
            let least = if least == 0 && !may_be_zero { 1 } else { least };
            value.number = Number::between(least as f64, greatest as f64);
            // A time is rarely 0, and never as large as 2^53.
            value.number.risks.set(Risks::ZERO_ALLOWED, may_be_zero && !hint.is_time());
            value.number.risks.set(Risks::WIDE, greatest as f64 > EXACT && !hint.is_time());
        }
    }
    hint.apply(&mut value);
    // The type has the last word: a `NonZeroU32` is not zero, whatever its description says.
    value.number = value.number.risking(Risks::empty(), None);
    value
}
