//! Read, change, write, and start again on a conflict.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use super::expiry::Expiry;
use super::write::{Change, Write};
use super::{Cas, Outcome, read};
use crate::args::to_bytes;
use crate::client::Link;
use crate::{Arg, Error, ErrorKind, FromReply, Result};

/// If sixteen writers have equal chances, one of them loses this many rounds once in ten million.
const DEFAULT_ATTEMPTS: u32 = 256;

/// A read-modify-write of one key. [`Cas::update`] makes one.
#[must_use = "an operation does nothing until it is invoked"]
pub struct Update<T, F> {
    cas: Cas,
    key: Result<Vec<u8>>,
    change: F,
    attempts: u32,
    expiry: Expiry,
    value: PhantomData<fn(T) -> T>,
}

impl<T: FromReply + Arg, F: FnMut(Option<T>) -> T> Update<T, F> {
    pub(super) fn new(cas: &Cas, key: &impl Arg, change: F) -> Self {
        Self {
            cas: cas.clone(),
            key: to_bytes("the key", key),
            change,
            attempts: DEFAULT_ATTEMPTS,
            expiry: Expiry::Keep,
            value: PhantomData,
        }
    }

    /// Gives up after this many conflicts instead of 256. It tries at least once, and never pauses.
    pub fn attempts(self, attempts: u32) -> Self {
        Self { attempts: attempts.max(1), ..self }
    }

    /// Makes the key expire after `time`. Without this, it keeps the expiry that it has.
    pub fn expire_in(self, time: Duration) -> Self {
        Self { expiry: Expiry::After(time), ..self }
    }

    async fn run(mut self, link: &mut impl Link) -> Result<T> {
        let (key, options) = (self.key?, self.expiry.options()?);
        for _ in 0..self.attempts {
            let seen = read::current(&self.cas, &key, link).await?;
            let new = (self.change)(seen.clone().map(read::decode).transpose()?);
            let change =
                Change::Set { value: &to_bytes("the new value", &new)?, options: &options };
            let write = Write { cas: &self.cas.for_write(), key: &key, change };
            if write.if_still(seen.as_deref(), link).await? == Outcome::Applied {
                return Ok(new);
            }
        }
        let message = format!("the value changed under each of {} attempts", self.attempts);
        Err(Error::new(ErrorKind::Contended, message))
    }
}

operation! {
    /// Returns the value that was stored.
    ///
    /// # Errors
    /// [`ErrorKind::Contended`] when every attempt met a conflict. Also when the key is not a
    /// string, its value is not a `T`, or the connection fails.
    "cas.update": impl[T: FromReply + Arg, F: FnMut(Option<T>) -> T] Update<T, F> => T, send: T, F
}

impl<T, F> fmt::Debug for Update<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { attempts, expiry, .. } = self;
        f.debug_struct("Update")
            .field("attempts", attempts)
            .field("expiry", expiry)
            .finish_non_exhaustive()
    }
}
