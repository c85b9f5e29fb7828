//! The `RETURN` patterns, as data that generated code matches replies against.

use redis::Value;

use super::{FromReply, ReplyError, View};

/// A Lua literal with holes, as the server delivers it.
pub enum Pattern {
    /// `_`
    Any,
    /// `<name: Type>`
    Hole,
    /// `nil` or `false`
    Nil,
    /// `false` in a script that calls `redis.setresp(3)`
    NilOrZero,
    /// An integer, or `true`
    Int(i64),
    /// A string
    Text(&'static [u8]),
    /// `{…}`
    Array(&'static [Pattern]),
    /// `{err = 'text'}`, which matches no value
    Error,
}

impl Pattern {
    fn matches<'v>(&self, reply: &'v Value, holes: &mut Vec<&'v Value>) -> bool {
        match (self, View::of(reply)) {
            (Self::Hole, _) => {
                holes.push(reply);
                true
            }
            (Self::Any, _)
            | (Self::Nil | Self::NilOrZero, View::Nil)
            | (Self::NilOrZero, View::Int(0)) => true,
            (Self::Int(expected), View::Int(int)) => *expected == int,
            (Self::Text(expected), View::Text(text)) => **expected == *text,
            (Self::Array(patterns), View::Array(items)) => {
                patterns.len() == items.len()
                    && patterns.iter().zip(items.iter()).all(|(one, item)| one.matches(item, holes))
            }
            _ => false,
        }
    }
}

/// The parts of a reply that stand where a pattern has holes.
pub struct Holes<'v>(&'v [&'v Value]);

impl Holes<'_> {
    /// Decodes the hole at `index`.
    ///
    /// # Errors
    /// When it is not a `T`.
    pub fn get<T: FromReply>(&self, index: usize, name: &'static str) -> Result<T, BadHole> {
        let part = self.0[index];
        T::from_reply(part).map_err(|error| BadHole { name, error: error.found(part) })
    }
}

/// A hole that does not decode.
pub struct BadHole {
    name: &'static str,
    error: ReplyError,
}

/// Decodes a reply by the first pattern that matches and whose holes all decode. `build` gets its index.
///
/// # Errors
/// When there is none. `declared` is the cases as the header spells them.
#[inline]
pub fn decode<T>(
    reply: &Value,
    declared: &str,
    patterns: &[Pattern],
    build: fn(usize, &Holes<'_>) -> Result<T, BadHole>,
) -> Result<T, ReplyError> {
    let mut decoded = None;
    let mismatch =
        try_each(reply, declared, patterns, &mut |case, holes| match build(case, holes) {
            Ok(value) => {
                decoded = Some(value);
                None
            }
            Err(hole) => Some(hole),
        });
    match (decoded, mismatch) {
        (Some(value), _) => Ok(value),
        (None, Some(mismatch)) => Err(mismatch),
        (None, None) => unreachable!("a case that has no bad hole has a value"),
    }
}

/// Calls `build` for each pattern that matches, until it reports no bad hole. Otherwise, returns the error.
///
/// It is apart from [`decode`] and not generic, so that it is compiled once and not for each `Reply`.
fn try_each(
    reply: &Value,
    declared: &str,
    patterns: &[Pattern],
    build: &mut dyn FnMut(usize, &Holes<'_>) -> Option<BadHole>,
) -> Option<ReplyError> {
    let mut holes = Vec::new();
    let mut near_miss = None;
    for (case, pattern) in patterns.iter().enumerate() {
        holes.clear();
        if pattern.matches(reply, &mut holes) {
            near_miss.get_or_insert(build(case, &Holes(&holes))?);
        }
    }
    let mismatch = ReplyError::expected(declared);
    Some(match near_miss {
        Some(hole) => mismatch.in_hole(hole.name, &hole.error),
        None => mismatch,
    })
}

/// A generated `Reply` as the result of a `redis::Pipeline`.
///
/// # Errors
/// When the reply is not a `T`.
pub fn from_redis_value<T: FromReply>(reply: &Value) -> Result<T, redis::ParsingError> {
    T::from_reply(reply).map_err(|error| error.to_string().into())
}
