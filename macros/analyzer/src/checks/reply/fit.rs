//! Whether some value that an expression can have decodes as the declared reply.

use crate::analyse::{Depends, Depth, Habits, Origin, Text, Value};
use crate::checks::Context;
use crate::contract::{Pattern, Shape};
use crate::diagnostic::count;
use crate::kinds::Kinds;
use crate::parse::ast::{ExprId, ExprKind, Field};
use crate::server::replies::ReplyContents;

#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Shape(&'a Shape),
    Pattern(&'a Pattern),
}

/// What the client receives. `None` is any value of that kind.
pub(super) enum Received<'a> {
    Nil,
    Int(Option<i64>),
    Text(Option<&'a [u8]>),
    /// The constructor's items, and whether more may follow.
    Array(Vec<Value<'a>>, bool),
    /// Possibly an error, which fits every declaration.
    Anything,
}

#[derive(Clone, Copy)]
pub(super) struct Fit<'c, 'a>(pub(super) &'c Context<'a>);

impl<'a> Fit<'_, 'a> {
    pub(super) fn value(self, value: Value<'a>, wanted: Wanted<'_>) -> bool {
        value.kinds.iter().any(|kind| self.sent(&self.convert(value, kind), wanted))
            || (self.0.facts.has(Habits::RESP3)
                && value.kinds.contains(Kinds::FALSE)
                && self.sent(&Received::Int(Some(0)), wanted))
    }

    /// Says what is wrong with an array, where one of a fixed length is wanted.
    pub(super) fn misfit_of_array(self, value: Value<'a>, wanted: Wanted<'_>) -> Option<String> {
        let Received::Array(items, false) = self.convert(value, value.kinds) else { return None };
        let wanted: Vec<_> = match wanted {
            Wanted::Shape(Shape::Tuple(fields)) => fields.iter().map(Wanted::Shape).collect(),
            Wanted::Pattern(Pattern::Array(patterns)) => {
                patterns.iter().map(Wanted::Pattern).collect()
            }
            _ => return None,
        };
        Some(match items.iter().zip(wanted).position(|(&item, wanted)| !self.item(item, wanted)) {
            Some(at) => format!("item {}, {}, does not fit", at + 1, items[at].kinds.describe()),
            None => format!("this has {}", count(items.len(), "item")),
        })
    }

    /// What Redis makes of the value when it has this one kind.
    fn convert(self, value: Value<'a>, kind: Kinds) -> Received<'a> {
        match (kind, value.text, value.proven_origin()) {
            (Kinds::TRUE, ..) => Received::Int(Some(1)),
            #[expect(clippy::cast_possible_truncation, reason = "so does Redis")]
            (Kinds::NUMBER, ..) => Received::Int(
                value.narrow(kind).as_number().filter(|it| it.abs() < 9e18).map(|it| it as i64),
            ),
            (Kinds::STRING, Text::Whole(text), _) => Received::Text(Some(text)),
            (Kinds::STRING, ..) => Received::Text(None),
            (Kinds::TABLE, _, Origin::Reply(_, shape))
                if shape.contents == ReplyContents::Status =>
            {
                Received::Text(None)
            }
            (Kinds::TABLE, _, Origin::Reply(..)) => Received::Array(Vec::new(), true),
            (Kinds::TABLE, _, Origin::Table(id, depth)) => self.constructor(id, depth),
            (Kinds::TABLE, ..) => Received::Anything,
            _ => Received::Nil,
        }
    }

    fn constructor(self, id: ExprId, depth: Depth) -> Received<'a> {
        let cx = self.0;
        let ExprKind::Table(fields) = &cx.chunk[id].kind else { return Received::Anything };
        if let [Field { key: Some(key), value }] = fields[..]
            && cx.chunk.string(key) == Some(b"ok")
            && cx.value(value).kinds == Kinds::STRING
        {
            return Received::Text(cx.value(value).as_text());
        }
        if fields
            .iter()
            .filter_map(|field| field.key)
            .any(|key| cx.chunk.string(key).is_none_or(is_special_field))
        {
            return Received::Anything;
        }
        let is_open =
            fields.last().is_some_and(|last| last.key.is_none() && cx.facts.spreads(last.value));
        let item = |field: &Field| match (depth, *cx.value(field.value)) {
            (Depth::TopLevel, value) => Value { origin: Origin::Unknown, ..value },
            (Depth::All, value) => value,
        };
        let items = fields[..fields.len() - usize::from(is_open)]
            .iter()
            .filter(|field| field.key.is_none());
        Received::Array(items.map(item).collect(), is_open)
    }

    pub(super) fn sent(self, sent: &Received<'a>, wanted: Wanted<'_>) -> bool {
        match (sent, wanted) {
            (Received::Anything, _) => true,
            (_, Wanted::Shape(shape)) => self.as_shape(sent, shape),
            (_, Wanted::Pattern(pattern)) => self.as_pattern(sent, pattern),
        }
    }

    fn as_shape(self, sent: &Received<'a>, shape: &Shape) -> bool {
        let spelled = |text: &[u8]| String::from_utf8_lossy(text).into_owned();
        match (sent, shape) {
            (_, Shape::Unknown | Shape::PairOrHalf(_))
            | (Received::Nil, Shape::Option(_) | Shape::Bool | Shape::Unit)
            | (Received::Int(_), Shape::Float)
            | (Received::Int(None | Some(0 | 1)), Shape::Bool)
            | (Received::Text(_), Shape::Text) => true,
            (_, Shape::Option(inner)) => self.as_shape(sent, inner),
            (Received::Int(int), &Shape::Integer(least, greatest)) => {
                int.is_none_or(|int| (least..=greatest).contains(&int.into()))
            }
            (Received::Text(text), Shape::Integer(..) | Shape::Float) => {
                text.is_none_or(|text| spelled(text).parse::<f64>().is_ok())
            }
            (Received::Text(text), Shape::Unit) => text.is_none_or(|text| text == b"OK"),
            (Received::Array(items, is_open), Shape::Tuple(fields)) => {
                self.exactly(items, *is_open, fields.iter().map(Wanted::Shape))
            }
            (Received::Array(items, _), Shape::List(item)) => {
                let before_any_nil =
                    items.iter().take_while(|value| !value.kinds.contains(Kinds::NIL));
                before_any_nil.into_iter().all(|&value| self.item(value, Wanted::Shape(item)))
            }
            _ => false,
        }
    }

    fn as_pattern(self, sent: &Received<'a>, pattern: &Pattern) -> bool {
        match (sent, pattern) {
            (_, Pattern::Any) | (Received::Nil, Pattern::Nil | Pattern::False) => true,
            (_, Pattern::Hole(hole)) => {
                hole.ty.as_ref().is_none_or(|ty| self.as_shape(sent, &ty.shape))
            }
            (Received::Int(None | Some(0)), Pattern::False) => self.0.facts.has(Habits::RESP3),
            (Received::Int(int), Pattern::Int(expected)) => int.is_none_or(|int| int == *expected),
            (Received::Text(text), Pattern::Text(expected)) => {
                text.is_none_or(|text| text == expected)
            }
            (Received::Array(items, is_open), Pattern::Array(patterns)) => {
                self.exactly(items, *is_open, patterns.iter().map(Wanted::Pattern))
            }
            _ => false,
        }
    }

    /// Whether the array can have exactly the `wanted` items. Redis ends an array at its first nil, so one with more
    /// items fits if the next may be nil.
    fn exactly<'w>(
        self,
        items: &[Value<'a>],
        is_open: bool,
        wanted: impl ExactSizeIterator<Item = Wanted<'w>>,
    ) -> bool {
        let can_end_there = match items.get(wanted.len()) {
            Some(next) => next.kinds.contains(Kinds::NIL) || next.kinds.is_empty(),
            None => is_open || items.len() == wanted.len(),
        };
        can_end_there && items.iter().zip(wanted).all(|(&value, wanted)| self.item(value, wanted))
    }

    pub(super) fn item(self, value: Value<'a>, wanted: Wanted<'_>) -> bool {
        value.kinds.is_empty()
            || value.depends.contains(Depends::UNSURE)
            || self.value(Value { kinds: value.kinds - Kinds::NIL, ..value }, wanted)
    }
}

/// A table with one of these fields is not sent as an array.
pub(super) fn is_special_field(name: &[u8]) -> bool {
    matches!(
        name,
        b"ok" | b"err" | b"map" | b"set" | b"double" | b"big_number" | b"verbatim_string"
    )
}
