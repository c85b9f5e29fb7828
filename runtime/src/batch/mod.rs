//! Several calls at once, each with its own result.

mod atomic;
#[cfg(feature = "aio")]
mod connection;
mod keys;
#[cfg(feature = "aio")]
mod lanes;
mod members;
mod pipeline;

use std::fmt;

use redis::{ConnectionLike, RedisResult, Value};

#[cfg(feature = "aio")]
pub use connection::BatchConnection;
pub use members::{Member, Members};

use crate::Result;
#[cfg(feature = "aio")]
use crate::call::Async;
use crate::call::{Blocking, Packed, Request, Target, finish_now};

/// Groups calls, and plain [`redis::Cmd`]s, to be sent together.
///
/// `members` is a tuple of up to twelve, or a `Vec` or array of one type. Invoking the batch gives a
/// tuple or `Vec` with each member's own [`Result`], so one failure hides no other reply.
///
/// - On one server a batch is one round trip. Each script's body goes with its first use, so an
///   empty script cache does no harm.
/// - On a cluster a batch may span slots. Calls on one slot run in order; an async connection runs
///   different slots concurrently.
/// - A call that has run is never sent again by this crate.
///
/// ```no_run
/// use redis_script::{Call, batch};
///
/// fn run(first: Call<u64>, second: Call<String>, con: &mut redis::Connection) -> redis_script::Result<()> {
///     let (count, name, pong) = batch((first, second, redis::cmd("PING"))).invoke(con)?;
///     println!("{} {} {:?}", count?, name?, pong?);
///     Ok(())
/// }
/// ```
pub fn batch<M: Members>(members: M) -> Batch<M> {
    Batch { members, mode: Mode::Plain }
}

/// Calls to be sent together. [`batch`] makes one.
#[derive(Clone)]
#[must_use = "a batch does nothing until it is invoked"]
pub struct Batch<M> {
    members: M,
    mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Plain,
    Atomic,
}

/// A member that can be sent.
type Sendable<'a> = (Target, &'a Packed);

/// A reply for each member that was sent, in order.
type Replies = Vec<RedisResult<Value>>;

impl<M: Members> Batch<M> {
    /// Wraps the batch in `MULTI` and `EXEC`, so that no other client's command runs between its members.
    ///
    /// It is not rolled back: when one member fails, the others still run. If a member cannot be
    /// encoded or, on a cluster, the keys span slots, nothing is sent.
    pub fn atomic(mut self) -> Self {
        self.mode = Mode::Atomic;
        self
    }

    /// Sends the batch.
    ///
    /// # Errors
    /// When the batch as a whole fails: the connection broke, or an atomic batch was refused. On a
    /// sync cluster connection the `redis` crate also reduces an atomic batch in which one member
    /// failed to that error, although the others ran.
    pub fn invoke(self, con: &mut dyn ConnectionLike) -> Result<M::Results> {
        let requests = self.members.into_requests();
        let members = sendable(&requests, self.mode)?;
        // Of the `redis` crate's sync connections, only the cluster's refuses pipelines.
        let on_cluster = !con.supports_pipelining();
        let replies = match self.mode {
            Mode::Atomic => finish_now(atomic::run(&members, on_cluster, Blocking(con)))?,
            Mode::Plain if on_cluster => {
                members.iter().map(|(target, packed)| target.send(packed, con)).collect()
            }
            Mode::Plain => finish_now(pipeline::run(&members, Blocking(con)))?,
        };
        Ok(M::results(&mut members::Answers::new(&requests, replies)))
    }

    /// Sends the batch on an async connection. Needs the feature `aio`.
    ///
    /// # Errors
    /// When the batch as a whole fails: the connection broke, or an atomic batch was refused.
    #[cfg(feature = "aio")]
    pub fn invoke_async<C: BatchConnection>(
        self,
        con: &mut C,
    ) -> impl Future<Output = Result<M::Results>> + Send {
        let (requests, mode) = (self.members.into_requests(), self.mode);
        async move {
            let members = sendable(&requests, mode)?;
            let replies = match mode {
                Mode::Atomic => atomic::run(&members, C::IS_CLUSTER, Async(con)).await?,
                Mode::Plain if C::IS_CLUSTER => lanes::run(&members, con).await,
                Mode::Plain => pipeline::run(&members, Async(con)).await?,
            };
            Ok(M::results(&mut members::Answers::new(&requests, replies)))
        }
    }
}

/// A plain batch goes on without the members that could not be encoded; an atomic one does not.
fn sendable(requests: &[Request], mode: Mode) -> Result<Vec<Sendable<'_>>> {
    let mut members = Vec::with_capacity(requests.len());
    for request in requests {
        match &request.packed {
            Ok(packed) => members.push((request.target, packed)),
            Err(error) if mode == Mode::Atomic => return Err(error.clone()),
            Err(_) => {}
        }
    }
    Ok(members)
}

impl<M> fmt::Debug for Batch<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("mode", &self.mode).finish_non_exhaustive()
    }
}
