//! Several keys with one expiry.

use std::fmt;
use std::time::Duration;

use redis_script_macros::redis_script;

use super::expiry::Expiry;
use super::native::{Lesson, Written};
use super::{Cas, Outcome};
use crate::args::to_bytes;
use crate::client::Link;
use crate::slot::Clash;
use crate::{Arg, Error, ErrorKind, Result};

#[redis_script("src/cas/set_many.lua", crate = crate, redis = "6.2", deny(warnings))]
fn cas_set_many();

/// A write of several keys, all or none. [`Cas::set_many`] makes one.
#[derive(Clone)]
#[must_use = "an operation does nothing until it is invoked"]
pub struct SetMany {
    cas: Cas,
    pairs: Result<Vec<(Vec<u8>, Vec<u8>)>>,
    condition: Option<Existence>,
    expiry: Expiry,
}

#[derive(Clone, Copy, Debug)]
enum Existence {
    None,
    All,
}

impl SetMany {
    pub(super) fn new(cas: &Cas, pairs: impl IntoIterator<Item = (impl Arg, impl Arg)>) -> Self {
        let pairs = pairs
            .into_iter()
            .map(|(key, value)| Ok((to_bytes("a key", &key)?, to_bytes("a value", &value)?)))
            .collect();
        Self { cas: cas.for_write(), pairs, condition: None, expiry: Expiry::Clear }
    }

    /// Sets the keys only if none of them exists (`NX`).
    pub fn if_none_exist(self) -> Self {
        Self { condition: Some(Existence::None), ..self }
    }

    /// Sets the keys only if all of them exist (`XX`).
    pub fn if_all_exist(self) -> Self {
        Self { condition: Some(Existence::All), ..self }
    }

    /// Makes the keys expire after `time`, rounded up to a millisecond.
    pub fn expire_in(self, time: Duration) -> Self {
        Self { expiry: Expiry::After(time), ..self }
    }

    /// Leaves each key's expiry as it is.
    pub fn keep_ttl(self) -> Self {
        Self { expiry: Expiry::Keep, ..self }
    }

    async fn run(self, link: &mut impl Link) -> Result<Outcome> {
        let pairs = self.pairs.as_ref().map_err(Error::clone)?;
        self.write(pairs, link).await.map_err(|error| {
            let clash = Clash::find(pairs.iter().map(|(key, _)| key.as_slice()));
            match clash.filter(|_| error.kind() == ErrorKind::CrossSlot) {
                Some(clash) => clash.into_error(|position| format!("key {}", position + 1)),
                None => error,
            }
        })
    }

    async fn write(&self, pairs: &[(Vec<u8>, Vec<u8>)], link: &mut impl Link) -> Result<Outcome> {
        let (lessons, options) = (&self.cas.lessons, self.expiry.options()?);
        if pairs.is_empty() {
            return Err(Error::argument("there are no keys to set"));
        }
        let condition = self.condition.map(|existence| match existence {
            Existence::None => "NX",
            Existence::All => "XX",
        });
        let keys = pairs.iter().map(|(key, _)| key.as_slice());
        let values = pairs.iter().map(|(_, value)| value.as_slice());
        let rest = values.chain(options.iter().map(String::as_bytes));
        #[cfg(feature = "once")]
        if let Some(token) = self.cas.token {
            let call = super::once::cas_set_many(keys, condition, rest);
            let whole = crate::once::marker::claim(call.request.command()?);
            return token.send(&self.cas, 0, call, whole, link).await.map(Outcome::of);
        }
        lessons.vet_msetex(link).await?;
        let native = lessons.attempt(
            Lesson::NoMSetEx,
            |cmd| cmd.arg("MSETEX").arg(pairs.len()).arg(pairs).arg(condition).arg(&options),
            link,
        );
        if let Some(Written(outcome)) = native.await? {
            return Ok(outcome);
        }
        let call = cas_set_many(keys, condition, rest);
        lessons.fall_back(&call, link).await.map(Outcome::of)
    }
}

operation! {
    /// Sets all the keys, or reports a conflict.
    ///
    /// # Errors
    /// When there are no keys, they are in several cluster slots, the expiry is zero, or the
    /// connection fails.
    "cas.set_many": impl[] SetMany => Outcome
}

impl fmt::Debug for SetMany {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { condition, expiry, .. } = self;
        f.debug_struct("SetMany")
            .field("condition", condition)
            .field("expiry", expiry)
            .finish_non_exhaustive()
    }
}
