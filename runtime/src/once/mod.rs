//! Calls that run at most once, however often they are sent.

pub(crate) mod marker;

use std::fmt;
use std::ops::Deref;

use crate::args::to_bytes;
use crate::call::Request;
use crate::{Arg, Call, Error};

/// A call of a script with the option `once`. Needs the feature `once`.
///
/// It has a random token, which its clones share. Calls with one token and one first key run the
/// script at most once, and each success gives that run's reply. So after any error, it is safe to send
/// the call again.
///
/// ```no_run
/// #[redis_script::redis_script("doc/hit.lua", once)]
/// fn hit();
///
/// # fn main() -> redis::RedisResult<()> {
/// # let client = redis::Client::open("redis://127.0.0.1/")?;
/// # let (mut con, mut other) = (client.get_connection()?, client.get_connection()?);
/// let call = hit(42, 100);
/// let reply = call.invoke(&mut con).or_else(|_| call.invoke(&mut other))?;
/// # Ok(())
/// # }
/// ```
///
/// The server remembers a token in a key of its own, the marker. That lasts 30 minutes, or as long as
/// `once = "24h"` says. The promise ends when the marker expires, or is evicted or deleted.
///
/// It dereferences and converts to a [`Call`], and goes wherever one goes.
#[must_use = "a call does nothing until it is invoked"]
pub struct OnceCall<R>(Call<R>);

impl<R> OnceCall<R> {
    /// Replaces the random token by your own idempotency key, such as an order's id.
    ///
    /// The same token with other arguments is a [`TokenReused`](crate::ErrorKind::TokenReused) error, and
    /// an empty one an [`Argument`](crate::ErrorKind::Argument) error.
    #[expect(clippy::needless_pass_by_value, reason = "an `Arg` may be a reference already")]
    pub fn token(self, token: impl Arg) -> Self {
        let token = to_bytes("the token", &token).and_then(|token| match &token[..] {
            // It is probably a missing value, and would make unrelated calls one.
            [] => Err(Error::argument("the token is empty")),
            _ => Ok(token),
        });
        let command = self.0.request.0.and_then(|command| match token {
            Ok(token) => Ok(marker::attach(&command, &token, marker::claim(&command))),
            Err(error) => Err(command.script().into_iter().fold(error, Error::in_script)),
        });
        Self(Call::new(Request(command)))
    }
}

/// Gives a call a random token. Its last key and its last argument are placeholders.
pub fn once<R>(call: Call<R>) -> OnceCall<R> {
    OnceCall(call).token(&marker::random_token()[..])
}

operation_like_a_call!(OnceCall<R>, &OnceCall<R>);

impl<R> Deref for OnceCall<R> {
    type Target = Call<R>;

    fn deref(&self) -> &Call<R> {
        &self.0
    }
}

impl<R> From<OnceCall<R>> for Call<R> {
    fn from(call: OnceCall<R>) -> Self {
        call.0
    }
}

impl<R> Clone for OnceCall<R> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<R> fmt::Debug for OnceCall<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OnceCall").field(&self.0).finish()
    }
}
