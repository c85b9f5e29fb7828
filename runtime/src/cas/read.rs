//! A value and its digest.

use std::fmt;
use std::marker::PhantomData;

use redis::Value;

use super::Digest;
use crate::call::Link;
use crate::{Call, Error, FromReply, Result};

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

    invocable! {
        /// Returns `None` for a missing key. The digest is that of the very bytes that were read.
        ///
        /// # Errors
        /// When the key is not a string, the value is not a `T`, or the connection fails.
        -> Option<(T, Digest)>
    }

    async fn run(self, link: &mut impl Link) -> Result<Option<(T, Digest)>> {
        let call = Call::<Option<Vec<u8>>>::plain(redis::cmd("GET").arg(self.key?));
        let Some(bytes) = link.run(&call).await? else { return Ok(None) };
        let digest = Digest::of(&bytes);
        Ok(Some((decode(bytes)?, digest)))
    }
}

impl<T> fmt::Debug for Read<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Read").finish_non_exhaustive()
    }
}

/// The value that a write would be compared with.
pub(super) async fn current(key: &[u8], link: &mut impl Link) -> Result<Option<Vec<u8>>> {
    // Without options this is `GET`, except that a cluster client never sends it to a replica.
    link.run(&Call::plain(redis::cmd("GETEX").arg(key))).await
}

pub(super) fn decode<T: FromReply>(bytes: Vec<u8>) -> Result<T> {
    T::from_owned_reply(Value::BulkString(bytes))
        .map_err(|(why, value)| Error::reply(why.explain(&value, &[])))
}
