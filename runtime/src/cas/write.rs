//! A conditional set or delete of one key.

use std::fmt;
use std::time::Duration;

use redis_script_macros::redis_script;

use super::condition::{Condition, Relation};
use super::expiry::Expiry;
use super::native::{Lesson, Written};
use super::{Cas, Digest, Expect, Outcome, read};
use crate::args::to_bytes;
use crate::client::Link;
use crate::command::Command;
use crate::{Arg, Result, call};

#[redis_script("src/cas/set.lua", crate = crate, redis = "6.2", cluster, deny(warnings))]
fn cas_set();

#[redis_script("src/cas/delete.lua", crate = crate, redis = "6.2", cluster, deny(warnings))]
fn cas_delete();

/// A conditional write. [`Cas::set`] and [`Cas::create`] make one.
#[derive(Clone)]
#[must_use = "an operation does nothing until it is invoked"]
pub struct Set {
    cas: Cas,
    key: Result<Vec<u8>>,
    value: Result<Vec<u8>>,
    /// `None` expects no key.
    expect: Option<Expect>,
    expiry: Expiry,
}

impl Set {
    pub(super) fn new(cas: &Cas, key: &impl Arg, value: &impl Arg, expect: Option<Expect>) -> Self {
        let (key, value) = (to_bytes("the key", key), to_bytes("the value", value));
        Self { cas: cas.for_write(), key, value, expect, expiry: Expiry::Clear }
    }

    /// Makes the key expire after `time`, rounded up to a millisecond.
    pub fn expire_in(self, time: Duration) -> Self {
        Self { expiry: Expiry::After(time), ..self }
    }

    /// Leaves the key's expiry as it is.
    pub fn keep_ttl(self) -> Self {
        Self { expiry: Expiry::Keep, ..self }
    }

    async fn run(self, link: &mut impl Link) -> Result<Outcome> {
        let change = Change::Set { value: &self.value?, options: &self.expiry.options()? };
        let write = Write { cas: &self.cas, key: &self.key?, change };
        match self.expect {
            Some(expect) => write.provided(&expect.0?, link).await,
            None => write.if_still(None, link).await,
        }
    }
}

operation! {
    /// Sets the key, or reports a conflict.
    ///
    /// # Errors
    /// When the key is not a string, the expiry is zero, or the connection fails.
    "cas.set": impl[] Set => Outcome
}

/// A conditional delete. [`Cas::delete`] makes one.
#[derive(Clone)]
#[must_use = "an operation does nothing until it is invoked"]
pub struct Delete {
    cas: Cas,
    key: Result<Vec<u8>>,
    expect: Expect,
}

impl Delete {
    pub(super) fn new(cas: &Cas, key: &impl Arg, expect: Expect) -> Self {
        Self { cas: cas.for_write(), key: to_bytes("the key", key), expect }
    }

    async fn run(self, link: &mut impl Link) -> Result<Outcome> {
        let write = Write { cas: &self.cas, key: &self.key?, change: Change::Delete };
        write.provided(&self.expect.0?, link).await
    }
}

operation! {
    /// Deletes the key, or reports a conflict. A missing key is always a conflict.
    ///
    /// # Errors
    /// When the key is not a string, or the connection fails.
    "cas.delete": impl[] Delete => Outcome
}

impl fmt::Debug for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Set").field("expiry", &self.expiry).finish_non_exhaustive()
    }
}

impl fmt::Debug for Delete {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delete").finish_non_exhaustive()
    }
}

pub(super) struct Write<'a> {
    pub(super) cas: &'a Cas,
    pub(super) key: &'a [u8],
    pub(super) change: Change<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    Set { value: &'a [u8], options: &'a [String] },
    Delete,
}

impl Write<'_> {
    async fn provided(&self, condition: &Condition, link: &mut impl Link) -> Result<Outcome> {
        #[cfg(feature = "once")]
        if let Some(token) = self.cas.token {
            return self.once_provided(token, condition, link).await;
        }
        if let Some(Written(outcome)) = self.natively(condition, link).await? {
            return Ok(outcome);
        }
        match *condition {
            Condition::Value(relation, ref value) => self.by_script(relation, value, link).await,
            Condition::Digest(relation, digest) => self.by_reading(relation, digest, link).await,
        }
    }

    /// Writes only if the key holds `seen` or, for `None`, is missing.
    pub(super) async fn if_still(
        &self,
        seen: Option<&[u8]>,
        link: &mut impl Link,
    ) -> Result<Outcome> {
        #[cfg(feature = "once")]
        if let Some(token) = self.cas.token {
            return self.once_if_still(token, seen, link).await;
        }
        match (seen, self.change) {
            (Some(seen), _) => {
                match self
                    .natively(&Condition::Value(Relation::Equals, seen.to_vec()), link)
                    .await?
                {
                    Some(Written(outcome)) => Ok(outcome),
                    None => self.by_script(Relation::Equals, seen, link).await,
                }
            }
            (None, Change::Set { value, options }) => {
                let mut set = redis::cmd("SET");
                let set = Command::plain(set.arg(self.key).arg(value).arg("NX").arg(options));
                call::run(&set, link).await.map(|Written(outcome)| outcome)
            }
            (None, Change::Delete) => Ok(Outcome::Conflict),
        }
    }

    async fn natively(
        &self,
        condition: &Condition,
        link: &mut impl Link,
    ) -> Result<Option<Written>> {
        let (lessons, key) = (&self.cas.lessons, self.key);
        if let Change::Set { value, options } = self.change {
            let unusable = match condition {
                Condition::Value(Relation::Equals, _) => Lesson::NoSetIfEq,
                Condition::Value(Relation::Differs, _) => Lesson::NoSetIfNe,
                Condition::Digest(..) => Lesson::NoSetIfDigest,
            };
            return lessons
                .attempt(
                    unusable,
                    |cmd| condition.append_to(cmd.arg("SET").arg(key).arg(value)).arg(options),
                    link,
                )
                .await;
        }
        let written = lessons
            .attempt(Lesson::NoDelEx, |cmd| condition.append_to(cmd.arg("DELEX").arg(key)), link)
            .await?;
        match (written, condition) {
            (None, Condition::Value(Relation::Equals, value)) => {
                lessons
                    .attempt(Lesson::NoDelIfEq, |cmd| cmd.arg("DELIFEQ").arg(key).arg(value), link)
                    .await
            }
            (written, _) => Ok(written),
        }
    }

    async fn by_script(
        &self,
        relation: Relation,
        operand: &[u8],
        link: &mut impl Link,
    ) -> Result<Outcome> {
        let equal = relation == Relation::Equals;
        let call = match self.change {
            Change::Set { value, options } => cas_set(self.key, equal, operand, value, options),
            Change::Delete => cas_delete(self.key, equal, operand),
        };
        self.cas.lessons.fall_back(&call, link).await.map(Outcome::of)
    }

    /// Whether a condition on the digest lets the write go ahead on the value `seen`.
    pub(super) fn is_allowed(
        &self,
        relation: Relation,
        digest: Digest,
        seen: Option<&[u8]>,
    ) -> bool {
        let is_equal = seen.is_some_and(|value| Digest::of(value) == digest);
        let has_nothing_to_delete = seen.is_none() && matches!(self.change, Change::Delete);
        is_equal == (relation == Relation::Equals) && !has_nothing_to_delete
    }

    /// Lua has no XXH3, so the value is hashed here, and the write then requires that very value.
    /// The loop repeats only when another client's write succeeded in between.
    async fn by_reading(
        &self,
        relation: Relation,
        digest: Digest,
        link: &mut impl Link,
    ) -> Result<Outcome> {
        loop {
            let seen = read::current(self.cas, self.key, link).await?;
            if !self.is_allowed(relation, digest, seen.as_deref()) {
                return Ok(Outcome::Conflict);
            }
            if self.if_still(seen.as_deref(), link).await? == Outcome::Applied {
                return Ok(Outcome::Applied);
            }
        }
    }
}
