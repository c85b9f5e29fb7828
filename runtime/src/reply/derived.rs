//! What `#[derive(FromReply)]` calls. No error of a derived type shows a value.

use redis::Value;

use super::view::Items;
use super::{FromReply, ReplyError, Step, View, quoted};

fn mismatch<T>() -> ReplyError {
    ReplyError::of::<T>().concealed()
}

/// Decodes the only field of a struct.
///
/// # Errors
/// When it is not an `F`.
#[inline]
pub fn wrapped<F: FromReply>(reply: &Value) -> Result<F, ReplyError> {
    F::from_reply(reply).map_err(ReplyError::concealed)
}

/// Which of the enum `T`'s `names` a reply is.
///
/// # Errors
/// When it is none of them.
pub fn variant<T>(reply: &Value, names: &[&str]) -> Result<usize, ReplyError> {
    position(reply, names)
        .ok_or_else(|| mismatch::<T>().noting(format_args!("it is one of {}", quoted(names))))
}

fn position(reply: &Value, names: &[&str]) -> Option<usize> {
    let View::Text(text) = View::of(reply) else { return None };
    names.iter().position(|name| name.as_bytes() == &*text)
}

/// The reply of a tuple struct.
pub struct TupleReply<'v>(Items<'v>);

impl<'v> TupleReply<'v> {
    /// Checks the reply for the struct `T`, which has `length` fields.
    ///
    /// # Errors
    /// When it is not an array of that length.
    pub fn of<T>(reply: &'v Value, length: usize) -> Result<Self, ReplyError> {
        match View::of(reply) {
            View::Array(items) if items.len() == length => Ok(Self(items)),
            _ => Err(mismatch::<T>().noting(format_args!("it takes an array of {length} items"))),
        }
    }

    /// Decodes a field.
    ///
    /// # Errors
    /// When it is not an `F`.
    pub fn get<F: FromReply>(&self, index: usize) -> Result<F, ReplyError> {
        let field = self.0.at(index);
        wrapped(field).map_err(|error| error.found(field).at(Step::Index(index)))
    }
}

/// The reply of a struct with `N` named fields.
pub struct Record<'v, const N: usize> {
    names: &'static [&'static str; N],
    values: [Option<&'v Value>; N],
}

impl<'v, const N: usize> Record<'v, N> {
    /// Finds the `names` of `T`'s fields in a reply. Of two equal names the later counts.
    ///
    /// # Errors
    /// When the reply is not a map, an array of pairs, or a flat array of even length.
    pub fn of<T>(reply: &'v Value, names: &'static [&'static str; N]) -> Result<Self, ReplyError> {
        let refuse =
            || mismatch::<T>().noting("it takes names and values in turn, as from HGETALL");
        let View::Array(items) = View::of(reply) else { return Err(refuse()) };
        let mut values = [None; N];
        let mut rest = items.iter();
        while let Some(item) = rest.next() {
            let (name, value) = match View::of(item) {
                View::Array(pair) if pair.len() == 2 => (pair.at(0), pair.at(1)),
                View::Text(_) | View::Int(_) => (item, rest.next().ok_or_else(refuse)?),
                _ => return Err(refuse()),
            };
            if let Some(index) = position(name, names) {
                values[index] = Some(value);
            }
        }
        Ok(Self { names, values })
    }

    /// Decodes a field.
    ///
    /// # Errors
    /// When it is not an `F`, or is absent and no `Option`.
    pub fn get<F: FromReply>(&self, index: usize) -> Result<F, ReplyError> {
        let field = self.values[index];
        F::from_field(field).map_err(|error| {
            let error = field.into_iter().fold(error, ReplyError::found);
            error.at(Step::Field(self.names[index])).concealed()
        })
    }
}
