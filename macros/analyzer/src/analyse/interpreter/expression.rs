//! Evaluates expressions.

use super::Interpreter;
use crate::analyse::domain::{
    Depends, History, Id, Inputs, Meaning, Origin, Risks, Sources, Value, Values,
};
use crate::analyse::facts::{Habits, Limit, Reach};
use crate::analyse::model::{library, names, operators, tables};
use crate::analyse::state::{Contents, Handled};
use crate::contract::TableName;
use crate::kinds::Kinds;
use crate::parse::ast::{Arithmetic, Binary, ExprId, ExprKind, Field, Unary};
use crate::server::sandbox;

/// Well above Lua's own limit on nesting. Only a very long `a + b + …` or `a.b.c…` gets there.
pub(super) const DEPTH_LIMIT: usize = 1000;

impl<'a> Interpreter<'a> {
    /// The expression's one value.
    pub(super) fn eval(&mut self, id: ExprId) -> Value<'a> {
        let here = self.here();
        if self.depth > DEPTH_LIMIT {
            self.give_up(self.chunk[id].span, Limit::Depth);
            self.lose_entries(id);
            self.facts.record(id, &Value::UNKNOWN, here.min(Reach::Guarded));
            return Value::UNKNOWN;
        }
        self.depth += 1;
        self.spent += 1;
        let mut value = match &self.chunk.exprs[id.0].kind {
            ExprKind::Local(variable) => self.read_variable(*variable),
            ExprKind::String(text) => {
                if text.len() == "setresp".len()
                    && !self.is_dead()
                    && self.outline.setresp.contains(&id)
                {
                    self.facts.habits |= Habits::RESP3;
                }
                Value::text(text)
            }
            ExprKind::Number(number) => Value::number(*number, id),
            ExprKind::Nil => Value::NIL,
            ExprKind::Bool(truth) => Value::boolean(Some(*truth)),
            ExprKind::Global(name) => self.global(name.as_bytes(), id),
            ExprKind::Function(function) => {
                self.functions.defined.push(*function);
                Value { origin: Origin::Function(*function), ..Value::of(Kinds::FUNCTION) }
            }
            ExprKind::Table(fields) => self.table(id, fields),
            ExprKind::Paren(inner) => self.parenthesised(id, *inner),
            ExprKind::Index(table, key) => {
                let (table, key_value) = (self.eval(*table), self.eval(*key));
                let mut item = self.index(id, &table, &key_value, *key);
                // `options.limit` is a count, like a local of that name.
                if let (Some(name), Meaning::Unknown) = (key_value.as_text(), item.meaning) {
                    item.meaning = names::of_name(&String::from_utf8_lossy(name)).counting;
                }
                self.first_or_last(id, &table, &key_value, item)
            }
            ExprKind::Unary(operator, operand) => self.unary(id, *operator, *operand),
            ExprKind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                self.short_circuit(id, *operator == Binary::Or, *left, *right)
            }
            ExprKind::Binary(operator, left, right) => self.binary(id, *operator, *left, *right),
            ExprKind::Call(call) => self.call(id, call).get(0),
            ExprKind::Vararg => self.in_context(self.frame.varargs.get(0).depending(Depends::CALL)),
        };
        self.depth -= 1;
        if !matches!(self.chunk.exprs[id.0].kind, ExprKind::String(_) | ExprKind::Number(_)) {
            self.state.refine(&mut value);
        }
        self.facts.record(id, &value, here);
        value
    }

    /// The parentheses may stand for a `KEYS.job(id)`.
    fn parenthesised(&mut self, id: ExprId, inner: ExprId) -> Value<'a> {
        let value = self.eval(inner);
        let Some(key) = self.chunk.built_keys.get(&id) else { return value };
        let sources = if key.is_routed { Sources::KEYS } else { value.sources };
        Value { sources, made_at: Some(id), ..value }
    }

    /// All the values of a call or `...`.
    pub(super) fn spread(&mut self, id: ExprId) -> Values<'a> {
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
        values.fixed.iter_mut().for_each(|(value, _)| self.state.refine(value));
        self.facts.record(id, &values.get(0), here);
        if here != Reach::Dead && (values.fixed.len() != 1 || values.rest.is_some()) {
            self.facts.record_spread(id);
        }
        values
    }

    pub(super) fn list(&mut self, ids: &[ExprId]) -> Values<'a> {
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

    fn table(&mut self, id: ExprId, fields: &'a [Field]) -> Value<'a> {
        let (mut contents, mut depends) = (Contents::default(), Depends::empty());
        for (index, field) in fields.iter().enumerate() {
            let values = if let Some(key) = field.key {
                let (name, value) = (self.eval(key), self.eval(field.value));
                self.put_in_table(key, value, id);
                depends |= value.depends;
                match self.chunk.string(key) {
                    Some(name) => _ = contents.fields.insert(name, (value, field.value)),
                    None => contents.handled |= Handled::INDEXED,
                }
                Values::one(name, key)
            } else {
                let is_last = index + 1 == fields.len();
                let values = if is_last {
                    self.list(&[field.value])
                } else {
                    Values::one(self.eval(field.value), id)
                };
                if is_last && self.facts.spreads(field.value) {
                    contents.handled |= Handled::INDEXED;
                } else {
                    contents.items.push((values.get(0), field.value));
                }
                values
            };
            for &value in values.iter() {
                depends |= self.escape(value, id).depends;
            }
        }
        let mut table = tables::construct(&mut self.state, contents, id).depending(depends);
        let error = self.chunk.field(fields, "err").map(|text| self.facts.value(text));
        table.history.set(History::RESERVED, error.and_then(library::reserved_code).is_some());
        table
    }

    /// Notes that `value` goes into a table under `key`.
    pub(super) fn put_in_table(&mut self, key: ExprId, value: Value<'a>, at: ExprId) {
        match (self.chunk.string(key), value.origin) {
            (Some(name), Origin::Function(function)) if !self.is_dead() => {
                self.functions.store(name, function);
            }
            _ => _ = self.escape(value, at),
        }
    }

    /// `table[key]`, which is spelled at `id`, with the key at `key_id`.
    pub(super) fn index(
        &mut self,
        id: ExprId,
        table: &Value<'a>,
        key: &Value<'a>,
        key_id: ExprId,
    ) -> Value<'a> {
        let library = match table.origin {
            Origin::Builtin(library) if library.kinds == Kinds::TABLE && library.path != "_G" => {
                Some(library)
            }
            _ if table.kinds == Kinds::STRING => sandbox::global(b"string"),
            _ => None,
        };
        if let (Some(library), Some(name)) = (library, key.as_text()) {
            return self.member(id, library, name, key_id);
        }
        let value = match (table.proven_origin(), self.module_slot(table, key)) {
            (Origin::Entries(name), _) => self.entry(name, table, key, id),
            (Origin::Reply(..), _) if table.kinds.contains(Kinds::TABLE) => {
                let item = tables::item(&self.state, table, key, id);
                if self.facts.has(Habits::EDITS_REPLIES) { self.shared(item) } else { item }
            }
            (_, Some(slot)) => *self.state.variables.get(slot),
            _ => self.field(table, key).probably(&tables::item(&self.state, table, key, id)),
        };
        if library.is_some() { value } else { value.depending(table.depends | key.depends) }
    }

    /// Where a field of a module table is kept, if it is followed.
    pub(super) fn module_slot(&self, table: &Value<'a>, key: &Value<'a>) -> Option<usize> {
        let Origin::Module(module) = table.origin else { return None };
        self.outline.modules[&module].get(key.as_text()?).copied()
    }

    /// Reads a named field of a table that is no module. Only a literal boolean, as in `{debug = false}`, is proven.
    fn field(&mut self, table: &Value<'a>, key: &Value<'a>) -> Value<'a> {
        let Some(name) = key.as_text() else { return Value::UNKNOWN };
        if self.here() == Reach::Live {
            self.functions.ask_for(Some(name));
        }
        if let Origin::Table(constructor, _) = table.proven_origin()
            && let ExprKind::Table(fields) = &self.chunk[constructor].kind
            && let Some(value) =
                str::from_utf8(name).ok().and_then(|name| self.chunk.field(fields, name))
            && let ExprKind::Bool(truth) = *self.chunk.kind(value)
            && fields
                .iter()
                .filter_map(|field| field.key)
                .all(|key| self.chunk.string(key).is_some())
        {
            return Value::boolean(Some(truth));
        }
        Value::UNKNOWN
    }

    fn unary(&mut self, id: ExprId, operator: Unary, operand_id: ExprId) -> Value<'a> {
        let operand = self.eval(operand_id);
        let value = match (operator, operand.origin) {
            (Unary::Not, _) => {
                self.look_at(operand_id, &operand);
                outcome(operators::truth(&operand).map(|truth| !truth), operand.inputs, id)
            }
            (Unary::Minus, _) => self.overloadable(operators::negate(&operand, id), [&operand; 2]),
            (Unary::Length, Origin::Entries(table)) => {
                self.read_any(table, id, self.here());
                let count = self.entry_count(table).and_then(|count| u32::try_from(count).ok());
                count
                    .map_or(Value::NUMBER, |it| Value::number(it.into(), id))
                    .probably(&operators::length(&operand))
            }
            (Unary::Length, _) => operators::length(&operand),
        };
        value.depending(operand.depends)
    }

    fn binary(
        &mut self,
        id: ExprId,
        operator: Binary,
        left_id: ExprId,
        right_id: ExprId,
    ) -> Value<'a> {
        let (left, right) = (self.eval(left_id), self.eval(right_id));
        let inputs = left.inputs.union(right.inputs);
        if matches!(operator, Binary::Equal | Binary::NotEqual | Binary::Order(_)) {
            self.look_at(left_id, &left);
            self.look_at(right_id, &right);
        }
        let value = match operator {
            Binary::Equal | Binary::NotEqual => {
                for (side, other) in [(&left, &right), (&right, &left)] {
                    if other.is_builtin("cjson.null") {
                        self.state.test_for_null(side);
                    }
                }
                // After `if ARGV[1] == 'add'`, the script may know which optional entries were passed.
                let is_mode = left.absence.or(right.absence).is_none()
                    && inputs != Inputs::NONE
                    && !inputs.has_reply();
                if is_mode
                    && (self.chunk.string(left_id).is_some()
                        || self.chunk.string(right_id).is_some())
                {
                    let [keys, argv] = TableName::BOTH.map(Inputs::length);
                    self.state.tested.note_inputs(keys.union(argv), Id::NONE);
                }
                outcome(
                    operators::equal(&left, &right).map(|it| it == (operator == Binary::Equal)),
                    inputs,
                    id,
                )
            }
            Binary::Order(order) => {
                self.state.tested.note_comparison(inputs);
                outcome(operators::ordered(order, &left, &right), inputs, id)
            }
            Binary::Arithmetic(operator) => {
                let mut result = operators::arithmetic(operator, &left, &right, id);
                if result.has(Risks::FRACTION) && self.comes_out_even(id, &left, &right) {
                    result.number.risks.remove(Risks::FRACTION);
                }
                self.overloadable(result, [&left, &right])
            }
            _ => {
                self.escape(left, id);
                self.escape(right, id);
                self.overloadable(operators::concatenate(&left, &right), [&left, &right])
            }
        };
        value.depending(left.depends.union(right.depends))
    }

    /// Whether `id` is written so as to give a whole number, and so has no risk of a fraction: `x - x % y`,
    /// `(x - x % y) / y`, `#pairs / 2` or `x * 1000 / 10`.
    fn comes_out_even(&self, id: ExprId, left: &Value<'a>, right: &Value<'a>) -> bool {
        let operands = |id, wanted| match *self.chunk.kind(id) {
            ExprKind::Binary(Binary::Arithmetic(it), left, right) if it == wanted => {
                Some([left, right])
            }
            _ => None,
        };
        let rounds = |id| {
            operands(id, Arithmetic::Subtract)
                .is_some_and(|it| operands(it[1], Arithmetic::Modulo).is_some())
        };
        let Some([dividend, _]) = operands(id, Arithmetic::Divide) else { return rounds(id) };
        let is_multiple = |factor: Option<f64>| {
            factor.zip(right.number.constant()).is_some_and(|(a, b)| a % b == 0.0)
        };
        let mut factors = operands(dividend, Arithmetic::Multiply).into_iter().flatten();
        !left.has(Risks::FRACTION)
            && (rounds(dividend)
                || matches!(left.origin, Origin::LengthOf(_) | Origin::CounterOf(_))
                || is_multiple(Some(1.0))
                || factors.any(|factor| is_multiple(self.facts.latest(factor).number.constant())))
    }

    /// A metamethod of an operand could return anything instead of `result`.
    fn overloadable(&self, result: Value<'a>, operands: [&Value<'a>; 2]) -> Value<'a> {
        let is_overloaded = self.facts.has(Habits::METATABLES)
            && operands.iter().any(|it| it.kinds.contains(Kinds::TABLE));
        if is_overloaded { Value::UNKNOWN.probably(&result) } else { result }
    }
}

/// The result of the test at `id`. It remembers the test, for `local ok = n > 0; if ok then … end`.
fn outcome<'a>(truth: Option<bool>, inputs: Inputs, id: ExprId) -> Value<'a> {
    Value { inputs, made_at: Some(id), ..Value::boolean(truth) }
}
