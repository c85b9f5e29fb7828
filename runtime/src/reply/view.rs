//! A reply as RESP2 would deliver it, so that both protocols decode alike.

use std::borrow::Cow;

use redis::{ToRedisArgs, Value};

pub(crate) enum View<'a> {
    Nil,
    Int(i64),
    Text(Cow<'a, [u8]>),
    Array(Items<'a>),
    Other,
}

impl<'a> View<'a> {
    #[inline]
    pub(crate) fn of(reply: &'a Value) -> Self {
        match reply {
            Value::Nil => Self::Nil,
            Value::Int(int) => Self::Int(*int),
            Value::Boolean(flag) => Self::Int(i64::from(*flag)),
            Value::BulkString(bytes) => Self::Text(bytes.into()),
            Value::SimpleString(text) | Value::VerbatimString { text, .. } => {
                Self::Text(text.as_bytes().into())
            }
            Value::Okay => Self::Text(b"OK".into()),
            Value::Double(double) => Self::Text(double.to_string().into_bytes().into()),
            // It holds a `BigInt` or bytes, depending on the `redis` crate's features. Either writes its digits.
            Value::BigNumber(number) => Self::Text(number.to_redis_args().concat().into()),
            Value::Array(items) | Value::Set(items) => Self::Array(Items::Flat(items)),
            Value::Map(pairs) => Self::Array(Items::Pairs(pairs)),
            Value::Attribute { data, .. } => Self::of(data),
            _ => Self::Other,
        }
    }
}

/// An array's items. A map counts as its keys and values in turn.
#[derive(Clone, Copy)]
pub(crate) enum Items<'a> {
    Flat(&'a [Value]),
    Pairs(&'a [(Value, Value)]),
}

impl<'a> Items<'a> {
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Flat(items) => items.len(),
            Self::Pairs(pairs) => pairs.len() * 2,
        }
    }

    pub(crate) fn at(self, index: usize) -> &'a Value {
        match self {
            Self::Flat(items) => &items[index],
            Self::Pairs(pairs) if index.is_multiple_of(2) => &pairs[index / 2].0,
            Self::Pairs(pairs) => &pairs[index / 2].1,
        }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = &'a Value> {
        (0..self.len()).map(move |index| self.at(index))
    }
}
