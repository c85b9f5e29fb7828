//! A value and its digest.

use std::fmt;
use std::marker::PhantomData;

use redis::Value;

use redis_script_macros::redis_script;

use super::native::Lesson;
use super::{Cas, Digest};
use crate::client::Link;
use crate::command::Command;
use crate::{Error, FromReply, Result, call};

#[redis_script("src/cas/get.lua", crate = crate, redis = "6.2", cluster, deny(warnings))]
fn cas_get();

/// Reads a value and its digest. [`Cas::read`](super::Cas::read) makes one.
#[must_use = "an operation does nothing until it is invoked"]
pub struct Read<T> {
    key: Result<Vec<u8>>,
    value: PhantomData<fn() -> T>,
}

impl<T: FromReply> Read<T> {
    pub(super) fn new(key: Result<Vec<u8>>) -> Self {
        Self { key, value: PhantomData }
    }

    async fn run(self, link: &mut impl Link) -> Result<Option<(T, Digest)>> {
        let get = Command::plain(redis::cmd("GET").arg(self.key?));
        let Some(bytes) = call::run::<Option<Vec<u8>>>(&get, link).await? else { return Ok(None) };
        let digest = Digest::of(&bytes);
        Ok(Some((decode(bytes)?, digest)))
    }
}

operation! {
    /// Returns `None` for a missing key. The digest is that of the very bytes that were read.
    ///
    /// # Errors
    /// When the key is not a string, the value is not a `T`, or the connection fails.
    "cas.read": impl[T: FromReply] Read<T> => Option<(T, Digest)>
}

impl<T> fmt::Debug for Read<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Read").finish_non_exhaustive()
    }
}

/// The value that a write would be compared with.
pub(super) async fn current(
    cas: &Cas,
    key: &[u8],
    link: &mut impl Link,
) -> Result<Option<Vec<u8>>> {
    // Without options this is `GET`, except that a cluster client never sends it to a replica.
    match cas.lessons.attempt(Lesson::NoGetEx, |cmd| cmd.arg("GETEX").arg(key), link).await? {
        Some(value) => Ok(value),
        None => cas.lessons.fall_back(&cas_get(key), link).await,
    }
}

pub(super) fn decode<T: FromReply>(bytes: Vec<u8>) -> Result<T> {
    T::from_owned_reply(Value::BulkString(bytes))
        .map_err(|(why, value)| Error::reply(why.explain(&value, &[])))
}
