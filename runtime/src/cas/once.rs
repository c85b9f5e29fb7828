//! The writes of [`Cas::once`].

use cas_write::Reply;

use redis_script_macros::redis_script;

use super::condition::{Condition, Relation};
use super::write::{Change, Write};
use super::{Cas, Outcome, read};
use crate::call::Request;
use crate::client::Link;
use crate::once::marker::{self, Claim, Token};
use crate::{Call, ErrorKind, FromReply, OnceCall, Result};

#[redis_script("src/cas/write_once.lua", crate = crate, redis = "6.2", cluster, once, deny(warnings))]
fn cas_write();

#[redis_script("src/cas/set_many.lua", crate = crate, redis = "6.2", once, deny(warnings))]
pub(super) fn cas_set_many();

/// One write's token. Each of its attempts has a marker of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct WriteToken(Token);

impl WriteToken {
    pub(super) fn new() -> Self {
        Self(marker::random_token())
    }

    /// Sends one attempt of the write. `whole` is a fingerprint of its key, value and options. A write's clones share
    /// its token, so this is what tells a resend from a clone that was given, say, another expiry.
    pub(super) async fn send<R: FromReply>(
        self,
        cas: &Cas,
        attempt: u32,
        call: OnceCall<R>,
        whole: Claim,
        link: &mut impl Link,
    ) -> Result<R> {
        let token = [&self.0[..], &attempt.to_be_bytes()].concat();
        let command = call.request.command()?;
        let claiming = |claim| Call::new(Request(Ok(marker::attach(command, &token, claim))));
        match cas.lessons.fall_back(&claiming(whole), link).await {
            // A marker that an earlier release stored has zeros in place of the fingerprint.
            Err(error) if error.kind() == ErrorKind::TokenReused => {
                cas.lessons.fall_back(&claiming(marker::claim_of(0)), link).await
            }
            reply => reply,
        }
    }
}

#[derive(Clone, Copy)]
enum Test<'a> {
    Value(Relation, &'a [u8]),
    Missing,
    Refused,
}

impl<'a> Test<'a> {
    fn still(seen: Option<&'a [u8]>) -> Self {
        seen.map_or(Self::Missing, |value| Self::Value(Relation::Equals, value))
    }
}

impl Write<'_> {
    pub(super) async fn once_provided(
        &self,
        token: WriteToken,
        condition: &Condition,
        link: &mut impl Link,
    ) -> Result<Outcome> {
        let (relation, digest) = match *condition {
            Condition::Digest(relation, digest) => (relation, digest),
            Condition::Value(relation, ref value) => {
                let reply = self.attempt(token, 0, Test::Value(relation, value), link).await?;
                return Ok(Outcome::of(reply == Reply::Applied));
            }
        };
        // Even if the value does not fit, the marker is checked: an earlier send of this very write may have
        // stored that value.
        let mut attempt = 0;
        loop {
            let seen = read::current(self.cas, self.key, link).await?;
            let is_allowed = self.is_allowed(relation, digest, seen.as_deref());
            let test = if is_allowed { Test::still(seen.as_deref()) } else { Test::Refused };
            match self.attempt(token, attempt, test, link).await? {
                Reply::Failed => attempt += 1,
                reply => return Ok(Outcome::of(reply == Reply::Applied)),
            }
        }
    }

    pub(super) async fn once_if_still(
        &self,
        token: WriteToken,
        seen: Option<&[u8]>,
        link: &mut impl Link,
    ) -> Result<Outcome> {
        let reply = self.attempt(token, 0, Test::still(seen), link).await?;
        Ok(Outcome::of(reply == Reply::Applied))
    }

    async fn attempt(
        &self,
        token: WriteToken,
        attempt: u32,
        test: Test<'_>,
        link: &mut impl Link,
    ) -> Result<Reply> {
        let (test, operand) = match test {
            Test::Value(Relation::Equals, value) => ("equals", value),
            Test::Value(Relation::Differs, value) => ("differs", value),
            Test::Missing => ("missing", &[][..]),
            Test::Refused => ("refused", &[][..]),
        };
        let set: Vec<_> = match self.change {
            Change::Set { value, options } => {
                std::iter::once(value).chain(options.iter().map(String::as_bytes)).collect()
            }
            Change::Delete => Vec::new(),
        };
        // The fingerprint covers the key and what is set, which is all that a clone of the write can change. It leaves
        // out the test: a resend may have read another value, and must still get the first reply.
        let whole = marker::claim(cas_write(self.key, "", &[], &set).request.command()?);
        token.send(self.cas, attempt, cas_write(self.key, test, operand, set), whole, link).await
    }
}
