//! Evaluates expressions.

use super::library;
use crate::analyse::value::{AboutKey, Depth};
use crate::analyse::{Analyser, Depends, Kinds, Origin, Reach, Sources, Value, Values};
use crate::parse::ast::{Binary, ExprId, ExprKind, Field};
use crate::server::replies::{ReplyContents, ReplyShape};
use crate::server::sandbox;

/// Well above Lua's own nesting; only a very long `a + b + …` or `a.b.c…` gets there.
pub(crate) const DEPTH_LIMIT: usize = 1000;

impl<'a> Analyser<'a> {
    /// The expression's one value.
    pub(crate) fn eval(&mut self, id: ExprId) -> Value<'a> {
        if self.depth > DEPTH_LIMIT {
            return self.give_up(id);
        }
        self.depth += 1;
        self.fuel = self.fuel.saturating_sub(1);
        let here = self.here();
        let mut value = match &self.chunk.exprs[id.0].kind {
            ExprKind::Local(variable) => self.read_variable(*variable),
            ExprKind::String(text) => Value::text(text),
            ExprKind::Number(number) => Value::number(*number),
            ExprKind::Nil => Value::NIL,
            ExprKind::Bool(truth) => Value::boolean(Some(*truth)),
            ExprKind::Global(name) => self.global(name.as_bytes(), id),
            ExprKind::Function(function) => {
                Value { origin: Origin::Function(*function), ..Value::of(Kinds::FUNCTION) }
            }
            ExprKind::Table(fields) => self.table(id, fields),
            ExprKind::Paren(inner) => self.eval(*inner),
            ExprKind::Index(table, key) => {
                let (table, key_value) = (self.eval(*table), self.eval(*key));
                self.index(id, table, key_value, *key)
            }
            ExprKind::Unary(operator, operand) => self.unary(id, *operator, *operand),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                self.short_circuit(id, *operator, *left, *right)
            }
            ExprKind::Binary(operator, left, right) => self.binary(id, *operator, *left, *right),
            ExprKind::Call(call) => self.call(id, call).get(0),
            ExprKind::Vararg => self.in_context(self.frame.varargs.get(0).depending(Depends::CALL)),
        };
        self.depth -= 1;
        self.estimate(id, &mut value);
        self.mark_foreign(id, &mut value);
        self.facts.record(id, value, here);
        value
    }

    /// All the values of a call or `...`.
    pub(crate) fn spread(&mut self, id: ExprId) -> Values<'a> {
        let here = self.here();
        self.depth += 1;
        let mut values = match &self.chunk[id].kind {
            ExprKind::Call(call) => self.call(id, call),
            _ => self
                .frame
                .varargs
                .clone()
                .map(|value| self.in_context(value.depending(Depends::CALL))),
        };
        self.depth -= 1;
        let mut first = values.get(0);
        self.estimate(id, &mut first);
        self.mark_foreign(id, &mut first);
        if let Some((value, _)) = values.fixed.first_mut() {
            (value.estimate, value.depends) = (first.estimate, first.depends);
        }
        self.facts.record(id, first, here);
        self.facts.spreads[id.0] |= values.fixed.len() != 1 || values.rest.is_some();
        values
    }

    pub(crate) fn list(&mut self, ids: &[ExprId]) -> Values<'a> {
        let mut values = Values::exactly(Vec::with_capacity(ids.len()));
        for (index, &id) in ids.iter().enumerate() {
            if index + 1 == ids.len() && self.chunk.is_multiple(id) {
                let last = self.spread(id);
                values.fixed.extend(last.fixed);
                (values.rest, values.unpacked) = (last.rest, last.unpacked);
            } else {
                values.fixed.push((self.eval(id), id));
            }
        }
        values
    }

    /// What is not evaluated may do anything with `KEYS` and `ARGV`.
    fn give_up(&mut self, id: ExprId) -> Value<'a> {
        self.lose_both_tables(id);
        self.facts.record(id, Value::UNKNOWN, self.here().min(Reach::Guarded));
        Value::UNKNOWN
    }

    fn table(&mut self, id: ExprId, fields: &'a [Field]) -> Value<'a> {
        let mut depends = Depends::empty();
        for (index, field) in fields.iter().enumerate() {
            let values = match field.key {
                None if index + 1 == fields.len() => self.list(&[field.value]),
                None => Values::one(self.eval(field.value), field.value),
                Some(key) => {
                    let (name, value) = (self.eval(key), self.eval(field.value));
                    self.store(key, value, id);
                    depends |= value.depends;
                    Values::one(name, key)
                }
            };
            for value in values.iter() {
                depends |= self.escape(value, id).depends;
            }
        }
        let may_be_reserved = self
            .chunk
            .field(fields, "err")
            .is_some_and(|text| library::reserved_code(&self.facts.value(text)).is_some());
        Value {
            origin: Origin::Table(id, Depth::All),
            depends,
            may_be_reserved,
            ..Value::of(Kinds::TABLE)
        }
    }

    /// `table[key]`, which `id` spells with `key_id`.
    pub(crate) fn index(
        &mut self,
        id: ExprId,
        table: Value<'a>,
        key: Value<'a>,
        key_id: ExprId,
    ) -> Value<'a> {
        let library = match table.origin {
            Origin::Builtin(library) if library.kinds == Kinds::TABLE && library.path != "_G" => {
                Some(library)
            }
            _ if table.kinds == Kinds::STRING => sandbox::global(b"string"),
            _ => None,
        };
        let value = match (table.origin, library, key.as_text()) {
            (_, Some(library), Some(name)) => self
                .member_at_load(id, library, name)
                .unwrap_or_else(|| self.member(library, name, key_id)),
            (Origin::Entries(name), ..) => self.entry(name, key, id),
            (Origin::Reply(subject, shape), ..) if table.kinds.contains(Kinds::TABLE) => {
                self.reply_item(subject, shape, key)
            }
            _ => self.field(table, key),
        };
        if library.is_some() { value } else { value.depending(table.depends | key.depends) }
    }

    fn reply_item(
        &self,
        subject: AboutKey,
        shape: &'static ReplyShape,
        key: Value<'a>,
    ) -> Value<'a> {
        let item = |shape| self.presence.trusted(Value::reply(subject, shape), None);
        match (&shape.contents, key.as_count()) {
            (ReplyContents::Status, _) if key.as_text() == Some(b"ok") => {
                Value::of(Kinds::STRING).coming_from(Sources::REPLY)
            }
            (ReplyContents::Items(items), Some(index @ 1..)) if index <= items.len() => {
                let item = item(&items[index - 1]);
                let may_differ = self.edits_replies && item.kinds.contains(Kinds::TABLE);
                if may_differ { Value { origin: Origin::Unknown, ..item } } else { item }
            }
            (ReplyContents::Each(each), _) if key.kinds.contains(Kinds::NUMBER) => {
                item(each).join(Value::NIL)
            }
            _ => Value::UNKNOWN,
        }
    }
}
