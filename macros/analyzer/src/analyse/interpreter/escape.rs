//! Values that go where the analysis cannot follow them, and reads of `KEYS` and `ARGV`.

use super::Interpreter;
use crate::analyse::domain::{Depends, Grade, History, Origin, Value};
use crate::analyse::facts::{EntryRead, Habits, Limit, Reach};
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;

impl<'a> Interpreter<'a> {
    /// `KEYS[key]` or `ARGV[key]`, where `table` is what this path knows of the whole.
    pub(super) fn entry(
        &mut self,
        name: TableName,
        table: &Value<'a>,
        key: &Value<'a>,
        at: ExprId,
    ) -> Value<'a> {
        if self.facts.has(Habits::changes(name)) || !key.kinds.contains(Kinds::NUMBER) {
            self.read_any(name, at, self.here());
            return Value::UNKNOWN.made(table.history & History::FOREIGN);
        }
        let (index, reach, is_passed) =
            (key.as_number(), self.here(), key.depends.contains(Depends::CALL));
        self.facts.reads.push(EntryRead { table: name, index, expr: at, reach, is_passed });
        self.entries[name].read(table, key, at)
    }

    /// Notes a read that may be of any entry.
    pub(super) fn read_any(&mut self, table: TableName, expr: ExprId, reach: Reach) {
        self.facts.reads.push(EntryRead { table, index: None, expr, reach, is_passed: false });
    }

    /// How many entries the table has, if that is the same in every run.
    pub(super) fn entry_count(&self, name: TableName) -> Option<usize> {
        self.entries[name].count.filter(|_| !self.facts.has(Habits::changes(name)))
    }

    /// Notes that code out of sight looks at the value, without changing it.
    pub(super) fn expose(&mut self, value: &Value<'a>, at: ExprId) {
        match value.origin {
            Origin::Entries(table) => self.read_any(table, at, self.here()),
            Origin::Entry(TableName::Keys, index) => self.facts.lost_keys.push(index),
            Origin::Function(function) => self.functions.escape(function, self.here()),
            _ => {}
        }
    }

    /// Notes that code out of sight may do anything with the value. Returns what stays known of it.
    pub(super) fn escape(&mut self, value: Value<'a>, at: ExprId) -> Value<'a> {
        self.expose(&value, at);
        match value.origin {
            Origin::Entries(table) if !self.is_dead() => {
                self.facts.habits |= Habits::changes(table);
                self.give_up(self.chunk[at].span, Limit::Entries);
            }
            Origin::Entries(_) | Origin::Function(_) => {}
            _ => return value,
        }
        Value { origin: Origin::Unknown, ..value }
    }

    /// The value, once it is kept where other code could change it. What a table holds is then only probable.
    pub(super) fn shared(&mut self, value: Value<'a>) -> Value<'a> {
        match value.proven_origin() {
            Origin::Table(..) | Origin::Reply(..) if value.kinds.contains(Kinds::TABLE) => {
                if matches!(value.origin, Origin::Reply(..)) {
                    self.facts.habits |= Habits::EDITS_REPLIES;
                }
                Value { grade: Grade::Probable, ..value }
            }
            _ => value,
        }
    }

    /// Code that is not analysed may read and change any entry.
    pub(super) fn lose_entries(&mut self, at: ExprId) {
        for table in TableName::BOTH {
            self.facts.habits |= Habits::changes(table);
            // At most guarded, because such code does not prove that the script needs an entry.
            self.read_any(table, at, self.here().min(Reach::Guarded));
        }
    }
}
