//! Replies that are one value.

use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;

use redis::Value;

use super::{FromReply, ReplyError, View};

fn parse<T: FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.parse().ok()
}

#[inline]
fn integer<T: TryFrom<i64> + FromStr>(reply: &Value) -> Result<T, ReplyError> {
    let decoded = match View::of(reply) {
        View::Int(int) => T::try_from(int).ok(),
        View::Text(text) => parse(&text),
        _ => None,
    };
    decoded.ok_or_else(ReplyError::of::<T>)
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl FromReply for $type {
            #[inline]
            fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
                integer(reply)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u16 u32 u64 u128 usize);

impl FromReply for u8 {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        integer(reply)
    }

    fn vec_from_reply(reply: &Value) -> Result<Vec<Self>, ReplyError> {
        match View::of(reply) {
            View::Text(bytes) => Ok(bytes.into_owned()),
            _ => Err(ReplyError::of::<Vec<u8>>()),
        }
    }
}

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl FromReply for $type {
            fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
                let decoded = match View::of(reply) {
                    #[expect(clippy::cast_precision_loss, reason = "the nearest float is what was asked for")]
                    View::Int(int) => Some(int as Self),
                    View::Text(text) => parse(&text),
                    _ => None,
                };
                decoded.ok_or_else(ReplyError::of::<Self>)
            }
        }
    )*};
}

floats!(f32 f64);

impl FromReply for String {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        let bytes = Vec::from_reply(reply).map_err(|_| ReplyError::of::<Self>())?;
        Self::from_utf8(bytes).map_err(|why| ReplyError::of::<Self>().noting(why))
    }
}

macro_rules! from_owned {
    ($owned:ty => $($type:ty),*) => {$(
        impl FromReply for $type {
            fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
                <$owned>::from_reply(reply).map(Self::from)
            }
        }
    )*};
}

from_owned!(String => Box<str>, Rc<str>, Arc<str>);
from_owned!(Vec<u8> => Box<[u8]>, Rc<[u8]>, Arc<[u8]>);

impl<const N: usize> FromReply for [u8; N] {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        let bytes = match View::of(reply) {
            View::Text(bytes) => Self::try_from(&*bytes).ok(),
            _ => None,
        };
        bytes.ok_or_else(ReplyError::of::<Self>)
    }
}

impl FromReply for bool {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        match View::of(reply) {
            View::Nil | View::Int(0) => Ok(false),
            View::Int(1) => Ok(true),
            _ => Err(ReplyError::expected("`bool` (nil, 0 or 1)")),
        }
    }

    // A hash holds only text, and a `bool` argument is stored there as `0` or `1`.
    fn from_field(field: Option<&Value>) -> Result<Self, ReplyError> {
        let field = field.ok_or_else(ReplyError::absent::<Self>)?;
        match View::of(field) {
            View::Text(text) if matches!(*text, [b'0' | b'1']) => Ok(*text == *b"1"),
            _ => Self::from_reply(field),
        }
    }
}

impl FromReply for () {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        match View::of(reply) {
            View::Nil => Ok(()),
            View::Text(text) if *text == *b"OK" => Ok(()),
            _ => Err(ReplyError::expected("`()` (nil or OK)")),
        }
    }
}

impl<T: FromReply> FromReply for Option<T> {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        match View::of(reply) {
            View::Nil => Ok(None),
            _ => T::from_reply(reply).map(Some),
        }
    }

    fn from_field(field: Option<&Value>) -> Result<Self, ReplyError> {
        match field.map(View::of) {
            None | Some(View::Nil) => Ok(None),
            Some(_) => T::from_field(field).map(Some),
        }
    }
}

impl FromReply for Value {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        Ok(reply.clone())
    }

    fn from_owned_reply(reply: Value) -> Result<Self, (ReplyError, Value)> {
        Ok(reply)
    }
}
