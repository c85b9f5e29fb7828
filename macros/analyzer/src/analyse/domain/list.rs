//! Several values in a row.

use std::rc::Rc;

use super::{Domain, Length, Value};
use crate::parse::ast::ExprId;

/// A list of values, as a call takes or returns.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values<'a> {
    /// Each with the expression that gave it.
    pub(crate) fixed: Vec<(Value<'a>, ExprId)>,
    /// Any number of these follow.
    pub(crate) rest: Option<(Value<'a>, ExprId)>,
    /// Where `rest` comes from, if that is an `unpack`.
    pub(crate) unpacked: Option<Rc<Unpacked<'a>>>,
}

/// The table that an `unpack` spreads.
#[derive(Debug)]
pub(crate) struct Unpacked<'a> {
    pub(crate) length: Length,
    /// What its first items probably are.
    pub(crate) items: Vec<Value<'a>>,
}

impl<'a> Values<'a> {
    pub(crate) fn one(value: Value<'a>, from: ExprId) -> Self {
        Self::exactly(vec![(value, from)])
    }

    pub(crate) fn exactly(fixed: Vec<(Value<'a>, ExprId)>) -> Self {
        Self { fixed, rest: None, unpacked: None }
    }

    pub(crate) fn any_number_of(value: Value<'a>, from: ExprId) -> Self {
        Self { fixed: Vec::new(), rest: Some((value, from)), unpacked: None }
    }

    /// What a variable at `index` would receive.
    pub(crate) fn get(&self, index: usize) -> Value<'a> {
        match (self.fixed.get(index), self.rest) {
            (Some(&(value, _)), _) => value,
            (None, Some((value, _))) => {
                let item =
                    self.unpacked.as_ref().and_then(|it| it.items.get(index - self.fixed.len()));
                item.map_or(value, |item| value.probably(item)).or_nil()
            }
            (None, None) => Value::NIL,
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Value<'a>> {
        self.fixed.iter().chain(&self.rest).map(|(value, _)| value)
    }

    pub(crate) fn skip(mut self, count: usize) -> Self {
        self.unpacked = self.unpacked.filter(|_| count <= self.fixed.len());
        self.fixed.drain(..count.min(self.fixed.len()));
        self
    }

    pub(crate) fn map(mut self, mut change: impl FnMut(Value<'a>) -> Value<'a>) -> Self {
        for (value, _) in self.fixed.iter_mut().chain(&mut self.rest) {
            *value = change(*value);
        }
        self
    }

    /// A list that is either of the two. Beyond the shorter one, even the length is unknown.
    pub(crate) fn join(self, other: Self) -> Self {
        let (mut short, long) =
            if self.fixed.len() <= other.fixed.len() { (self, other) } else { (other, self) };
        for (mine, theirs) in short.fixed.iter_mut().zip(&long.fixed) {
            mine.0 = mine.0.join(&theirs.0);
        }
        let surplus =
            long.fixed[short.fixed.len()..].iter().chain(&long.rest).chain(&short.rest).copied();
        short.rest = surplus.reduce(|(first, from), (next, _)| (first.join(&next), from));
        short.unpacked = None;
        short
    }
}
