//! `KEYS` and `ARGV`, and values that go where the analysis cannot follow.

use crate::analyse::{
    Analyser, Depends, EntryRead, Kinds, Numeric, Origin, Sources, Value, Values,
};
use crate::contract::{Form, Shape, TableName};
use crate::parse::ast::ExprId;

impl<'a> Analyser<'a> {
    /// `KEYS` or `ARGV`.
    pub(crate) fn entries(&self, table: TableName) -> Value<'a> {
        Value {
            origin: Origin::Entries(table),
            estimate: self.estimate_entries(table),
            ..Value::of(Kinds::TABLE)
        }
    }

    /// `KEYS[key]` or `ARGV[key]`.
    pub(crate) fn entry(&mut self, table: TableName, key: Value<'a>, id: ExprId) -> Value<'a> {
        if self.facts.unstable[table] || !key.kinds.contains(Kinds::NUMBER) {
            self.note_read(table, id);
            return Value::UNKNOWN;
        }
        let is_passed = key.depends.contains(Depends::CALL);
        let (index, reach) = (key.as_number(), self.here());
        self.facts.reads.push(EntryRead { table, index, expr: id, reach, is_passed });
        match key.as_count() {
            Some(index) => self.declared_entry(table, index),
            None => Value::of(Kinds::STRING | Kinds::NIL).coming_from(Sources::of_table(table)),
        }
    }

    fn declared_entry(&self, name: TableName, index: usize) -> Value<'a> {
        let table = &self.contract.tables[name];
        let kinds = match table.at(index).map(|entry| &entry.form) {
            Some(Form::One | Form::Template(_)) => Kinds::STRING,
            // An undeclared entry is another check's finding, and should not set off more.
            Some(Form::Omittable | Form::List) | None => Kinds::STRING | Kinds::NIL,
        };
        let is_float = table.shape_at(index).is_some_and(|shape| *shape.present() == Shape::Float);
        let numeric = if is_float { Numeric::FRACTION } else { Numeric::empty() };
        Value {
            origin: Origin::Entry(name, index),
            sources: Sources::of_table(name),
            numeric,
            ..Value::of(kinds)
        }
    }

    /// `#KEYS` or `#ARGV`.
    pub(crate) fn length(&mut self, table: TableName, id: ExprId) -> Value<'a> {
        self.note_read(table, id);
        let exact = self.exact_length(table).and_then(|length| u32::try_from(length).ok());
        exact.map_or(Value::of(Kinds::NUMBER), |length| Value::number(length.into()))
    }

    fn exact_length(&self, name: TableName) -> Option<usize> {
        let table = &self.contract.tables[name];
        let is_open = table
            .entries
            .last()
            .is_some_and(|last| matches!(last.form, Form::List | Form::Omittable));
        let is_known = !(is_open
            || table.broken
            || self.facts.unstable[name]
            || self.contract.declares_nothing());
        is_known.then_some(table.entries.len())
    }

    /// `unpack(table, from, to)`, where `args` are those three.
    pub(crate) fn unpack_entries(
        &mut self,
        table: TableName,
        args: &Values<'a>,
        id: ExprId,
    ) -> Values<'a> {
        let any = self.entry(table, Value::of(Kinds::NUMBER), id).narrow(!Kinds::NIL);
        let bound = |index, default| {
            if args.get(index).kinds == Kinds::NIL { default } else { args.get(index).as_count() }
        };
        let (length, declared) =
            (self.exact_length(table), self.contract.tables[table].entries.len());
        match (bound(1, Some(1)), bound(2, length)) {
            (Some(from @ 1..), Some(to)) if to <= declared && !self.facts.unstable[table] => {
                Values::exactly(
                    (from..=to).map(|index| (self.declared_entry(table, index), id)).collect(),
                )
            }
            _ => Values::any_number_of(any, id),
        }
    }

    /// Notes a read that may be of any entry.
    fn note_read(&mut self, table: TableName, expr: ExprId) {
        self.facts.reads.push(EntryRead {
            table,
            index: None,
            expr,
            reach: self.here(),
            is_passed: false,
        });
    }

    /// Notes that code out of sight looks at the value, without changing it.
    pub(crate) fn expose(&mut self, value: Value<'a>, at: impl Into<Option<ExprId>>) {
        match value.origin {
            // Every script that mentions the table has an expression to point at.
            Origin::Entries(table) => self.note_read(table, at.into().unwrap_or(ExprId(0))),
            Origin::Entry(TableName::Keys, index) => self.facts.lost_keys.push(index),
            Origin::Function(function) => self.escape_function(function),
            _ => {}
        }
    }

    /// Notes that code out of sight may do anything with the value. Returns what can be kept of it.
    pub(crate) fn escape(&mut self, value: Value<'a>, at: impl Into<Option<ExprId>>) -> Value<'a> {
        self.expose(value, at);
        match value.origin {
            Origin::Entries(table) => self.facts.unstable[table] |= !self.is_dead(),
            Origin::Function(_) => {}
            _ => return value,
        }
        Value { origin: Origin::Unknown, ..value }
    }

    pub(crate) fn lose_both_tables(&mut self, at: ExprId) {
        for table in TableName::BOTH {
            self.facts.unstable[table] = true;
            // Guarded, because it is no proof that the script needs any entry.
            self.protection += 1;
            self.note_read(table, at);
            self.protection -= 1;
        }
    }
}
