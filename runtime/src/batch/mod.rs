//! Several calls at once, each with its own result.

mod atomic;
mod cached;
mod cluster;
mod libraries;
mod members;
mod pipeline;

use std::fmt;

use redis::ConnectionLike;

use members::Answers;
pub use members::{Member, Members};

#[cfg(feature = "aio")]
use crate::BatchConnection;
use crate::Result;
use crate::call::Request;
use crate::client::{
    AsyncOperation, AsyncTransport, Awaiting, Blocking, Failure, Link, Operation, Redis, Reply,
    Sealed, Transport, finish_now,
};
use crate::command::Command;
use crate::trace::Subject;

/// Groups calls, and plain [`redis::Cmd`]s, to be sent together.
///
/// `members` is a tuple of up to twelve, or a `Vec` or array of one type. Invoking the batch gives a
/// tuple or `Vec` with each member's own [`Result`], so one failure hides no other reply.
///
/// - On one server a batch is a pipeline. It carries its scripts' bodies, so an empty script cache
///   does no harm.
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

impl<M: Members> Batch<M> {
    /// Wraps the batch in `MULTI` and `EXEC`, so that no other client's command runs between its members.
    ///
    /// It is not rolled back: when one member fails, the others still run. Nothing is sent if a
    /// member cannot be encoded, or changes the connection's state as `WATCH` or `SUBSCRIBE` do, or
    /// if on a cluster the keys span slots.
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
    #[expect(clippy::inline_always, reason = "`recognised` must end up in the caller")]
    #[inline(always)]
    pub fn invoke(self, con: &mut dyn ConnectionLike) -> Result<M::Results> {
        Redis(con).recognised().run(self)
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
        run_async::<M>(requests, mode, crate::client::native::Cloning(Redis(con)))
    }
}

impl<M> Sealed for Batch<M> {}

impl<M: Members> Operation for Batch<M> {
    type Output = M::Results;

    fn run_on(self, transport: impl Transport) -> Result<M::Results> {
        let answers =
            finish_now(run(self.members.into_requests(), self.mode, Blocking::new(transport)));
        Ok(M::results(&mut answers?))
    }
}

impl<M: Members> AsyncOperation for Batch<M> {
    fn run_on_async(
        self,
        transport: impl AsyncTransport,
    ) -> impl Future<Output = Result<M::Results>> + Send {
        run_async::<M>(self.members.into_requests(), self.mode, transport)
    }
}

/// Takes requests in place of the members, so that the future is `Send` even if a member is not.
async fn run_async<M: Members>(
    requests: Vec<Request>,
    mode: Mode,
    transport: impl AsyncTransport,
) -> Result<M::Results> {
    Ok(M::results(&mut run(requests, mode, Awaiting::new(transport)).await?))
}

/// A plain batch goes on without the members that could not be encoded; an atomic one does not.
async fn run(requests: Vec<Request>, mode: Mode, mut link: impl Link) -> Result<Answers> {
    let mut commands = Vec::with_capacity(requests.len());
    let mut unsent = Vec::with_capacity(requests.len());
    for Request(command) in requests {
        match command {
            Err(error) if mode == Mode::Atomic => return Err(error),
            command => unsent.push(command.map(|command| commands.push(command)).err()),
        }
    }
    let subject =
        Subject::Batch(if mode == Mode::Atomic { "MULTI" } else { "PIPELINE" }, &commands);
    let replies = traced!(subject, send(&mut commands, mode, &mut link).await)?;
    Ok(Answers::new(unsent, commands, replies))
}

async fn send(commands: &mut [Command], mode: Mode, link: &mut impl Link) -> Result<Vec<Reply>> {
    let whole = |failure: Failure| failure.into_error(None);
    link.vet(commands).map_err(whole)?;
    match (mode, link.is_cluster().await.map_err(whole)?) {
        (Mode::Atomic, true) => atomic::on_cluster(commands, link).await,
        (Mode::Atomic, false) => atomic::on_server(commands, link).await,
        (Mode::Plain, true) => cluster::run(commands, link).await,
        (Mode::Plain, false) => pipeline::run(commands, link).await,
    }
}

impl<M> fmt::Debug for Batch<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("mode", &self.mode).finish_non_exhaustive()
    }
}
