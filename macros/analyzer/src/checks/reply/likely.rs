//! Whether a returned value that can fit the declared reply will probably fail to in some run.

use super::fit::{Fit, Received, Wanted};
use crate::analyse::{Handled, History, Number, Origin, Risks, Value, Why};
use crate::checks::Context;
use crate::checks::context::STORED_LIMIT;
use crate::contract::{Content, DeclaredReply, Hole, Pattern, RustType, Sent, Shape};
use crate::diagnostic::count;
use crate::kinds::Kinds;
use crate::parse::ast::ExprId;
use crate::server::replies::ReplyShape;

const CHANGE: &str = "change the value or the declaration";

/// The value that does not fit, a label for it, and a help line.
pub(super) type Misfit = (ExprId, String, &'static str);

/// What the declaration allows at one place in the reply. With several `RETURN` cases, a place has several choices.
#[derive(Clone, Copy)]
struct Choice<'a> {
    wanted: Wanted<'a>,
    /// What the type's spelling says beyond its shape, such as that it is `Millis`.
    details: &'a [Sent],
}

pub(super) fn misfit<'a>(cx: &Context<'a>, reply: &'a DeclaredReply, id: ExprId) -> Option<Misfit> {
    let choices = match reply {
        DeclaredReply::Raw => return None,
        DeclaredReply::Type(ty, _) => vec![Choice::of_type(ty)],
        DeclaredReply::Struct(case) => vec![Choice::of_pattern(&case.pattern)],
        DeclaredReply::Enum(cases) => {
            cases.iter().map(|it| Choice::of_pattern(&it.pattern)).collect()
        }
    };
    of_value(cx, cx.value(id), id, &choices, Kinds::FALSY)
}

impl<'a> Choice<'a> {
    fn of_type(ty: &'a RustType) -> Self {
        Self { wanted: Wanted::Shape(&ty.shape), details: &ty.sent }
    }

    fn of_pattern(pattern: &'a Pattern) -> Self {
        match pattern {
            Pattern::Hole(Hole { ty: Some(ty), .. }) => Self::of_type(ty),
            _ => Self { wanted: Wanted::Pattern(pattern), details: &[] },
        }
    }

    fn takes(self, cx: &Context<'a>, received: &Received<'a>) -> bool {
        let is_plain =
            matches!(self.wanted, Wanted::Shape(shape) if *shape.present() == Shape::Unknown);
        match (self.details, received) {
            ([Sent { content: Content::Time(_), is_optional }], Received::Nil) if is_plain => {
                *is_optional
            }
            ([Sent { content: Content::Time(_), .. }], Received::Int(Some(..0))) => false,
            _ => Fit(cx).sent(received, self.wanted),
        }
    }

    /// If it takes only arrays of one length: that length.
    fn length(self) -> Option<usize> {
        match self.wanted {
            Wanted::Pattern(Pattern::Array(patterns)) => Some(patterns.len()),
            Wanted::Shape(shape) => match shape.present() {
                Shape::Tuple(fields) => Some(fields.len()),
                _ => None,
            },
            Wanted::Pattern(_) => None,
        }
    }

    /// What it takes as an array's item at `index`, from 0. Without an index, what it takes as every item.
    fn item(self, index: Option<usize>) -> Self {
        let any = Self::of_pattern(&Pattern::Any);
        let shaped = |shape, details| Self { wanted: Wanted::Shape(shape), details };
        match (self.wanted, index) {
            (Wanted::Pattern(Pattern::Array(patterns)), Some(at)) => {
                patterns.get(at).map_or(any, Self::of_pattern)
            }
            (Wanted::Shape(shape), _) => match (shape.present(), index) {
                (Shape::List(item), _) => shaped(item, &[]),
                (Shape::Tuple(fields), Some(at)) if at < fields.len() => {
                    let details =
                        self.details.get(at..=at).filter(|_| self.details.len() == fields.len());
                    shaped(&fields[at], details.unwrap_or_default())
                }
                _ => any,
            },
            _ => any,
        }
    }

    /// In a list of pairs, a table is a whole pair unless a half could be an array too.
    fn for_a_table(self) -> Self {
        let is_single =
            |it: &Shape| it.is_number() || matches!(it.present(), Shape::Text | Shape::Bool);
        match self.wanted {
            Wanted::Shape(Shape::PairOrHalf(pair)) if matches!(&**pair, Shape::Tuple(halves) if halves.iter().all(is_single)) => {
                Self { wanted: Wanted::Shape(pair), ..self }
            }
            _ => self,
        }
    }

    /// Whether it takes any value.
    fn is_open(self) -> bool {
        matches!(
            self.wanted,
            Wanted::Pattern(Pattern::Any | Pattern::Hole(_))
                | Wanted::Shape(Shape::Unknown | Shape::PairOrHalf(_))
        )
    }
}

/// `missing` has the kinds that arrive as nil. Inside an array that is only `false`: a nil is for `lossy_reply`.
fn of_value<'a>(
    cx: &Context<'a>,
    value: &Value<'a>,
    at: ExprId,
    choices: &[Choice<'a>],
    missing: Kinds,
) -> Option<Misfit> {
    let is_refused = |received| !choices.iter().any(|it| it.takes(cx, &received));
    if let Some(absence) = value.absence.filter(|it| it.kinds.intersects(missing))
        && is_refused(Received::Nil)
    {
        let label = match absence.why {
            Why::NoKey => "for a missing key or field, this arrives as nil",
            _ => "this may be missing, and then arrives as nil",
        };
        return Some((at, label.to_owned(), "declare an `Option`, or return a default"));
    }
    // A script that sets the key's expiry anywhere probably makes sure that there always is one.
    let mut keys = cx.facts.commands.iter().flat_map(|call| &call.keys);
    if value.has(Risks::NO_EXPIRY)
        && is_refused(Received::Int(Some(-1)))
        && !keys.any(|key| key.sets_expiry && key.id == value.key)
    {
        let label = "this is -1 for a key without an expiry, and -2 for a missing key".to_owned();
        return Some((
            at,
            label,
            "declare an `i64` or cases for those, or return `math.max(0, …)`",
        ));
    }
    if !value.is_table() || value.was(History::BUILT_REPLY) || choices.iter().any(|it| it.is_open())
    {
        return None;
    }
    let length = value.length.count.constant().and_then(Number::count);
    let mut arrays = choices.to_vec();
    arrays.retain(|it| it.takes(cx, &Received::Array(Vec::new(), true)));
    match value.origin {
        Origin::Reply(_, shape) if !cx.was_handled(value, Handled::EDITED) => {
            of_length(length, at, &mut arrays).or_else(|| of_reply(cx, value, shape, at, &arrays))
        }
        Origin::Table(..) => of_table(cx, value, length, at, arrays),
        _ => None,
    }
}

/// Keeps the `arrays` that take this length. It is a misfit if none is left.
fn of_length(length: Option<usize>, at: ExprId, arrays: &mut Vec<Choice<'_>>) -> Option<Misfit> {
    let length = length.filter(|_| !arrays.is_empty())?;
    arrays.retain(|it| it.length().is_none_or(|wanted| wanted == length));
    arrays.is_empty().then(|| (at, format!("this has {}", count(length, "item")), CHANGE))
}

fn of_reply<'a>(
    cx: &Context<'a>,
    reply: &Value<'a>,
    shape: &ReplyShape,
    at: ExprId,
    arrays: &[Choice<'a>],
) -> Option<Misfit> {
    let [item] = shape.turns() else { return None };
    let mut item = Value::of(item.kinds);
    if cx.was_handled(reply, Handled::SPARSE) && !cx.was_handled(reply, Handled::PEEKED) {
        item = item.or_missing(Why::NoKey, Kinds::FALSE, at);
    }
    let longest = arrays.iter().map(|it| it.length().unwrap_or(1)).min()?;
    (0..longest).find_map(|index| of_item(cx, &item, at, arrays, Some(index)))
}

fn of_table<'a>(
    cx: &Context<'a>,
    table: &Value<'a>,
    length: Option<usize>,
    at: ExprId,
    mut arrays: Vec<Choice<'a>>,
) -> Option<Misfit> {
    let contents = cx.contents(table).filter(|it| it.fields.is_empty() && !arrays.is_empty())?;
    let items = &contents.items[..contents.items.len().min(STORED_LIMIT)];
    // `items` has what any path stores. Their positions are known only if every path stores them all.
    let is_whole = length == Some(contents.items.len()) && !contents.was(Handled::MOVED);
    let may_end_early = items.last().is_some_and(|it| it.0.kinds.contains(Kinds::NIL))
        && arrays.iter().any(|it| it.length() < length);
    of_length(length.filter(|_| is_whole && !may_end_early), at, &mut arrays).or_else(|| {
        items.iter().enumerate().find_map(|(index, (item, from))| {
            let position = (is_whole || index < contents.in_place).then_some(index);
            let misfit = of_item(cx, item, *from, &arrays, position);
            // A first item such as `'ok'` tells the cases apart.
            arrays.retain(|it| {
                Fit(cx).item(*item, it.item(position).wanted) || item.kinds == Kinds::NIL
            });
            misfit
        })
    })
}

fn of_item<'a>(
    cx: &Context<'a>,
    item: &Value<'a>,
    at: ExprId,
    arrays: &[Choice<'a>],
    index: Option<usize>,
) -> Option<Misfit> {
    let choices = arrays.iter().map(|it| it.item(index));
    let choices: Vec<_> =
        choices.map(|it| if item.is_table() { it.for_a_table() } else { it }).collect();
    if choices.is_empty() || item.kinds == Kinds::NIL {
        return None;
    }
    // A table in the array may have changed since it was stored, so here only its kind counts.
    let stored = match item.origin {
        Origin::CounterOf(_) => item.narrow(Kinds::NUMBER),
        _ if item.is_table() => Value::of(item.kinds),
        _ => *item,
    };
    if !choices.iter().any(|it| Fit(cx).item(stored, it.wanted)) {
        return Some((
            at,
            format!("this gives an item that is {}", stored.kinds.describe()),
            CHANGE,
        ));
    }
    of_value(cx, item, at, &choices, Kinds::FALSE)
}
