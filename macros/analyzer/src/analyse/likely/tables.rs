//! Making tables, reading their items and storing in them.

use super::{
    Absence, Contents, Estimate, Inputs, Number, Risks, Role, TableId, TableLayout, Unpacked, names,
};
use crate::analyse::{Analyser, Value};
use crate::kinds::Kinds;
use crate::parse::ast::{ExprId, Field};
use crate::server::meanings::ItemOrder;
use crate::server::time::{TimeKind, TimeMeasure, Unit};

/// How many values of an `unpack` are told apart.
const UNPACKED: u32 = 12;

impl<'a> Analyser<'a> {
    pub(super) fn new_table(
        &mut self,
        value: Estimate,
        layout: TableLayout,
        length: Number,
        at: ExprId,
    ) -> Estimate {
        self.facts.tables.push(Contents::new(layout, at));
        self.env.notes.change(value.id, |note| note.number = Some(length));
        Estimate { table: Some(TableId(self.facts.tables.len() - 1)), number: length, ..value }
    }

    /// The reply of `XRANGE`.
    pub(super) fn events(&mut self, at: ExprId) -> TableLayout {
        let mut add = |layout| {
            self.facts.tables.push(Contents::new(layout, at));
            TableId(self.facts.tables.len() - 1)
        };
        let fields = add(TableLayout::List(ItemOrder::Fields));
        TableLayout::Events(add(TableLayout::Event(fields)))
    }

    pub(super) fn construct(&mut self, id: ExprId, fields: &'a [Field]) -> Estimate {
        let mut contents = Contents::new(TableLayout::Own, id);
        let (mut table, mut length) =
            (self.likely.unknown(Inputs::TALLY), Number::exactly(0.0, id));
        for field in fields {
            let item = (self.latest(field.value), field.value);
            match field.key.map(|key| self.chunk.string(key)) {
                None => {
                    contents.items.push(item);
                    length = Number::exactly(length.low + 1.0, id);
                }
                Some(Some(name)) => _ = contents.fields.insert(name, item),
                Some(None) => contents.is_indexed = true,
            }
        }
        contents.in_place = contents.items.len();
        if contents.is_indexed || fields.last().is_some_and(|last| self.facts.spreads(last.value)) {
            contents.in_place = contents.in_place.saturating_sub(1);
            contents.items.truncate(contents.in_place);
            (contents.is_indexed, length) = (true, Number::NATURAL);
        }
        if contents.fields.len() == 1 && contents.fields.contains_key(&b"err"[..]) {
            table.role = Role::Error(id);
        }
        let table = self.new_table(table, TableLayout::Own, length, id);
        *self.facts.tables.last_mut().expect("it has just been added") = contents;
        table
    }

    /// `table[key]`, which is spelled at `id`.
    pub(super) fn read_item(&mut self, id: ExprId, table: ExprId, key: ExprId) -> Estimate {
        let (table, name) = (self.latest(table), self.chunk.string(key));
        let key = self.latest(key);
        self.note_stray_index(id, &table, &key);
        let field =
            name.zip(table.table).and_then(|(name, table)| self.facts[table].fields.get(name));
        match field {
            Some(&(value, _)) => value,
            None if self.is_past_the_end(&table, &key) => {
                let item = self.item(&table, &key, id);
                Estimate { inputs: item.inputs.and(key.inputs), ..item }.or_missing(
                    Absence::PastTheEnd,
                    Kinds::NIL,
                    id,
                )
            }
            None => self.item(&table, &key, id),
        }
    }

    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it saturates")]
    pub(super) fn item(&mut self, table: &Estimate, key: &Estimate, at: ExprId) -> Estimate {
        let mut item =
            Estimate { id: table.id.and(0, key.id), inputs: table.inputs, ..Estimate::UNKNOWN };
        let Some(contents) = table.table.map(|table| &self.facts[table]) else { return item };
        let index = key.number.constant().map(|index| index as usize);
        match (contents.layout, index) {
            (TableLayout::Entries(name), _) => return self.estimate_entry(name, table, key, at),
            (TableLayout::Own, Some(index @ 1..)) if index <= contents.in_place => {
                return contents.items[index - 1].0;
            }
            _ if contents.is_edited => return self.likely.unknown(table.inputs),
            (TableLayout::Slots { key, may_be_missing }, _) => {
                (item.key, item.role) = (key, Role::FalseIfMissing);
                if may_be_missing {
                    item = item.or_missing(Absence::Reply, Kinds::FALSE, at);
                }
            }
            (TableLayout::Clock, Some(1)) => {
                item.time = TimeMeasure::new(Unit::Seconds, TimeKind::Instant);
                item.number = names::recent(Number::between(0.0, 4e9), item.time);
            }
            (TableLayout::Clock, Some(2)) => {
                (item.time.unit, item.role) = (Some(Unit::Micros), Role::Microseconds);
                item.number = Number::between(0.0, 999_999.0);
            }
            (TableLayout::Page(_), Some(1)) => item.role = Role::Cursor,
            (TableLayout::Page(list), Some(2)) => {
                item.table = Some(list);
                item.number = Number::NATURAL.risking(Risks::EMPTY, contents.made_at);
            }
            (TableLayout::Event(fields), Some(2)) => {
                (item.table, item.number) = (Some(fields), Number::NATURAL);
            }
            (layout @ (TableLayout::List(_) | TableLayout::Nested | TableLayout::Events(_)), _) => {
                if let TableLayout::Events(event) = layout {
                    (item.table, item.number) = (Some(event), Number::between(2.0, 2.0));
                }
                if let TableLayout::List(items @ (ItemOrder::Fields | ItemOrder::Scores)) = layout
                    && key.role == Role::Counter(table.table)
                    && key.number.is_odd.is_none()
                {
                    item.role = Role::EitherOfPair(items);
                }
                if let (TableLayout::List(ItemOrder::Scores), Some(is_odd)) =
                    (layout, key.number.is_odd)
                {
                    item.role = if is_odd { Role::Member } else { Role::Score };
                }
                let is_at_an_end = index > Some(0) || key.role == Role::Length(table.table);
                if is_at_an_end && table.has(Risks::EMPTY) {
                    item = item.or_missing(Absence::Item, Kinds::NIL, at);
                }
            }
            _ => {}
        }
        item
    }

    /// The first values of `unpack(list, from)`.
    pub(super) fn unpack(&mut self, list: &Estimate, from: f64, at: ExprId) -> Unpacked {
        let positions = (0..UNPACKED).map(|offset| from + f64::from(offset));
        let positions = positions.take_while(|&position| position <= list.number.high);
        let items = positions.map(|position| {
            let mut item = self.item(list, &Estimate::number(position, at), at);
            self.refine(&mut item);
            item
        });
        Unpacked { list: *list, items: items.collect() }
    }

    /// `table[key] = value`, which is spelled at `target`.
    pub(crate) fn write_item(
        &mut self,
        target: ExprId,
        table: ExprId,
        key: ExprId,
        (value, from): (&Value<'a>, ExprId),
    ) {
        let list = self.latest(table);
        let Some(table) = list.table.filter(|_| !self.is_dead()) else { return };
        let (position, kinds) = (self.latest(key), self.facts.value(key).kinds);
        let contents = &mut self.facts[table];
        contents.is_edited = true;
        if let Some(name) = self.chunk.string(key) {
            contents.fields.insert(name, (value.estimate, from));
        } else if kinds.contains(Kinds::NUMBER) {
            let is_next = position.role == Role::Length(Some(table)) && position.id != list.id;
            let is_tally = kinds == Kinds::NUMBER
                && position.inputs.meets(Inputs::TALLY)
                && !matches!(position.role, Role::Length(_) | Role::Counter(_));
            if is_next || is_tally {
                return self.append(&list, value.estimate, from);
            }
            (contents.is_indexed, contents.in_place) = (true, 0);
            contents.items.clear();
            let length = list.number.within(list.number.low, f64::INFINITY);
            self.env.notes.change(list.id, |note| note.number = Some(length));
            self.fill(&list, &position, value, target);
        } else {
            contents.is_keyed = true;
        }
    }

    pub(super) fn append(&mut self, list: &Estimate, item: Estimate, at: ExprId) {
        let Some(table) = list.table else { return };
        let contents = &mut self.facts[table];
        (contents.is_edited, contents.is_indexed) = (true, true);
        // A nil is not stored, so it leaves no gap.
        let gap = item.gap.filter(|gap| gap.kinds != Kinds::NIL);
        contents.items.push((Estimate { gap, ..item }, at));
        let length = list.number.within(list.number.low + 1.0, list.number.high + 1.0);
        self.env.notes.change(list.id, |note| note.number = Some(length));
        self.note_growth(list, None);
    }

    /// The table has been sorted, cut or handed to code that is out of sight.
    pub(super) fn disturb(&mut self, list: &Estimate, kept: Risks) {
        if let Some(table) = list.table {
            let contents = &mut self.facts[table];
            (contents.is_edited, contents.is_indexed, contents.in_place) = (true, true, 0);
            let length = list.number.keeping(kept).within(0.0, f64::INFINITY);
            self.env.notes.change(list.id, |note| note.number = Some(length));
        }
    }

    pub(crate) fn lose_sight_of(&mut self, value: &Value<'a>) {
        self.disturb(&value.estimate, Risks::empty());
    }
}
