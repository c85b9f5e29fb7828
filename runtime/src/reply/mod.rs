//! Strict decoding of replies.

mod collections;
pub mod derived;
mod mismatch;
pub(crate) mod pattern;
mod preview;
mod scalars;
mod view;

use redis::{FromRedisValue, ServerError, Value};

pub use mismatch::ReplyError;
#[cfg(any(feature = "json", feature = "msgpack"))]
pub(crate) use mismatch::shorten;
pub(crate) use mismatch::{Step, quoted};
pub(crate) use view::View;

use crate::error::OwnError;

/// A type that a script's reply decodes to.
///
/// Unlike [`FromRedisValue`] it never guesses: a reply of another shape is an error. RESP2 and
/// RESP3 give the same result, except as a raw [`Value`].
///
/// | Type | Takes |
/// |---|---|
/// | integers | an integer in range, or decimal text |
/// | `f64`, `f32` | an integer, a double, or decimal text |
/// | `String`, `Vec<u8>` | a bulk or status reply, not an integer; `String` only UTF-8 |
/// | `str` or `[u8]` in a `Box`, `Rc` or `Arc` | the same |
/// | `[u8; N]` | the same, of exactly that length |
/// | `bool` | nil, 0, 1 or a boolean |
/// | `()` | nil or `OK` |
/// | `Option<T>` | nil or a `T` |
/// | tuples of up to twelve | an array of exactly that length |
/// | `Vec<T>`, sets | any array, never nil |
/// | maps, `Vec<(A, B)>` | an array of pairs, or a flat array of even length |
/// | [`Text<T>`](crate::Text) | text that parses as a `T` |
/// | [`Seconds`](crate::Seconds), [`Millis`](crate::Millis) | a count that is not negative |
/// | [`Value`] | anything |
///
/// For a type of your own, [derive it](derive@crate::FromReply), or implement it in terms of those:
///
/// ```
/// use redis::Value;
/// use redis_script::{FromReply, ReplyError};
///
/// struct Percent(u8);
///
/// impl FromReply for Percent {
///     fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
///         match u8::from_reply(reply)? {
///             percent @ 0..=100 => Ok(Percent(percent)),
///             _ => Err(ReplyError::expected("a percentage")),
///         }
///     }
/// }
///
/// assert_eq!(Percent::from_reply(&Value::Int(40)).unwrap().0, 40);
/// assert!(Percent::from_reply(&Value::Int(140)).is_err());
/// ```
#[diagnostic::on_unimplemented(
    message = "a script's reply cannot be decoded as `{Self}`",
    note = "for a type of your own, add `#[derive(redis_script::FromReply)]`",
    note = "for another crate's, declare `Text<{Self}>` to use its `FromStr`, or `Lenient<{Self}>` to use its `FromRedisValue`",
    note = "a `Duration` or a `SystemTime` needs a unit: declare `Seconds` or `Millis`",
    note = "declare the reply alone: `invoke` adds the `Result`"
)]
pub trait FromReply: Sized {
    /// Decodes a reply.
    ///
    /// # Errors
    /// When the reply does not have this type's shape.
    fn from_reply(reply: &Value) -> Result<Self, ReplyError>;

    /// Decodes an owned reply, so that [`Value`] need not clone it. A failure returns the reply, for the message.
    #[doc(hidden)]
    #[inline]
    #[expect(clippy::result_large_err, reason = "it is inlined, and a failure is rare")]
    fn from_owned_reply(reply: Value) -> Result<Self, (ReplyError, Value)> {
        match Self::from_reply(&reply) {
            Ok(decoded) => Ok(decoded),
            Err(error) => Err((error, reply)),
        }
    }

    /// The variant for an error that the script made, if a `RETURN Name = {err = …}` line declares one.
    #[doc(hidden)]
    #[must_use]
    fn from_own_error(_: Option<&OwnError<'_>>) -> Option<Self> {
        None
    }

    /// Decodes a named field of a derived struct, which the reply may lack.
    #[doc(hidden)]
    fn from_field(field: Option<&Value>) -> Result<Self, ReplyError> {
        Self::from_reply(field.ok_or_else(ReplyError::absent::<Self>)?)
    }

    /// Decodes a `Vec<Self>`. `u8` overrides it to take a string, and `(A, B)` to take a flat array too.
    #[doc(hidden)]
    fn vec_from_reply(reply: &Value) -> Result<Vec<Self>, ReplyError> {
        collections::each(reply)
    }
}

/// Decodes a reply by the `redis` crate's forgiving rules, so any [`FromRedisValue`] type can be one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Lenient<T>(pub T);

impl<T: FromRedisValue> FromReply for Lenient<T> {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        T::from_redis_value_ref(reply).map(Self).map_err(|why| {
            // The `redis` crate appends the whole value.
            let why = why.to_string();
            ReplyError::of::<T>().because(why.split(" (value was ").next().unwrap_or_default())
        })
    }
}

/// The first error in a reply, at any depth.
#[inline]
pub(crate) fn nested_error(reply: &Value) -> Option<&ServerError> {
    match reply {
        Value::ServerError(error) => Some(error),
        Value::Array(items) | Value::Set(items) => items.iter().find_map(nested_error),
        Value::Map(pairs) => {
            pairs.iter().flat_map(|(key, value)| [key, value]).find_map(nested_error)
        }
        Value::Attribute { data, .. } => nested_error(data),
        _ => None,
    }
}
