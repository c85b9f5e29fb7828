//! The seam between this crate and a client.

use redis::Value;

use super::link::{Awaiting, Blocking, finish_now, in_turn};
use super::{AsyncOperation, Command, Failure, Operation, Reply, Topology};
use crate::{Error, Result};

/// A blocking client. Implement [`send`](Self::send), and call [`run`](Self::run).
///
/// This is a fake for unit tests:
///
/// ```
/// use redis_script::client::{Command, Failure, Transport};
/// use redis_script::{Value, redis_script};
///
/// #[redis_script("doc/hit.lua")]
/// fn hit();
///
/// struct AlwaysRefuses;
///
/// impl Transport for AlwaysRefuses {
///     fn send(&mut self, command: &Command) -> Result<Value, Failure> {
///         assert_eq!(command.name(), Some("hit"));
///         Ok(Value::BulkString("refused".into()))
///     }
/// }
///
/// # fn main() {
/// assert_eq!(AlwaysRefuses.run(hit(42, 100)).unwrap(), hit::Reply::Refused);
/// # }
/// ```
pub trait Transport {
    /// Sends one command, once, and returns its reply.
    ///
    /// # Errors
    /// [`Failure::server`] for an error reply, and [`Failure::connection`] for anything else.
    fn send(&mut self, command: &Command) -> Result<Value, Failure>;

    /// Sends the members of a plain batch to one server, in order, and returns a result for each.
    ///
    /// By default it calls [`send`](Self::send) for each in turn. It is not used on a cluster.
    ///
    /// # Errors
    /// When the pipeline as a whole failed.
    fn send_pipeline(
        &mut self,
        commands: &[Command],
    ) -> Result<Vec<Result<Value, Failure>>, Failure> {
        finish_now(in_turn(commands, Blocking::new(self)))
    }

    /// Sends the members of an atomic batch between `MULTI` and `EXEC`, and returns a result for each.
    ///
    /// By default it refuses, and sends nothing.
    ///
    /// # Errors
    /// [`Failure::aborted`] when `EXEC` gives nil, and [`Failure::server`] when it gives an error.
    fn send_transaction(
        &mut self,
        commands: &[Command],
    ) -> Result<Vec<Result<Value, Failure>>, Failure> {
        _ = commands;
        Err(no_transactions())
    }

    /// Whether the client may spread commands over the nodes of a cluster. By default it does not.
    fn is_cluster(&self) -> bool {
        false
    }

    /// What [`is_cluster`](Self::is_cluster) says. Override it where the answer can be
    /// [`Unknown`](Topology::Unknown), as in a transport that wraps another.
    fn topology(&self) -> Topology {
        if self.is_cluster() { Topology::Cluster } else { Topology::Single }
    }

    /// Runs a call, a reference to one, a batch, or an operation of `cas` or `scan`.
    ///
    /// It takes `self`. To keep a transport, call it on `&mut transport`, which is a transport too.
    ///
    /// # Errors
    /// As for that operation's `invoke`.
    #[inline]
    fn run<O: Operation>(self, operation: O) -> Result<O::Output>
    where
        Self: Sized,
    {
        operation.run_on(self)
    }
}

/// An async client. Implement [`send`](Self::send), and call [`run_async`](Self::run_async).
///
/// Its methods are those of [`Transport`], and may be written as `async fn`. It needs no feature, and
/// works on any runtime.
pub trait AsyncTransport: Send {
    /// Sends one command, once, and returns its reply.
    ///
    /// # Errors
    /// [`Failure::server`] for an error reply, and [`Failure::connection`] for anything else.
    fn send(&mut self, command: &Command) -> impl Future<Output = Result<Value, Failure>> + Send;

    /// As [`Transport::send_pipeline`]. By default it calls [`send`](Self::send) for each in turn.
    ///
    /// # Errors
    /// When the pipeline as a whole failed.
    fn send_pipeline(
        &mut self,
        commands: &[Command],
    ) -> impl Future<Output = Result<Vec<Result<Value, Failure>>, Failure>> + Send {
        in_turn(commands, Awaiting::new(self))
    }

    /// As [`Transport::send_transaction`]. By default it refuses, and sends nothing.
    ///
    /// # Errors
    /// [`Failure::aborted`] when `EXEC` gives nil, and [`Failure::server`] when it gives an error.
    fn send_transaction(
        &mut self,
        commands: &[Command],
    ) -> impl Future<Output = Result<Vec<Result<Value, Failure>>, Failure>> + Send {
        _ = commands;
        std::future::ready(Err(no_transactions()))
    }

    /// Sends commands for different slots of a cluster, each on its own and in any order.
    #[doc(hidden)]
    fn send_unordered(
        &mut self,
        commands: &[&Command],
    ) -> impl Future<Output = Vec<Result<Value, Failure>>> + Send {
        async move {
            let mut replies = Vec::with_capacity(commands.len());
            for command in commands {
                replies.push(self.send(command).await);
            }
            replies
        }
    }

    /// How many commands `send_unordered` has under way at once.
    #[doc(hidden)]
    fn concurrency(&self) -> usize {
        1
    }

    /// Refuses, before any of it is sent, a batch that cannot work on this client.
    #[doc(hidden)]
    fn vet(&self, commands: &[Command]) -> Result<(), Failure> {
        _ = commands;
        Ok(())
    }

    /// Whether the client may spread commands over the nodes of a cluster. By default it does not.
    fn is_cluster(&self) -> bool {
        false
    }

    /// What [`is_cluster`](Self::is_cluster) says. Override it where the answer can be
    /// [`Unknown`](Topology::Unknown), as in a transport that wraps another.
    fn topology(&self) -> Topology {
        if self.is_cluster() { Topology::Cluster } else { Topology::Single }
    }

    /// Runs a call, a reference to one, a batch, or an operation of `cas` or `scan`.
    ///
    /// It takes `self`, so that the future borrows no temporary. `&mut transport` is a transport too.
    ///
    /// # Errors
    /// As for that operation's `invoke`.
    fn run_async<O: AsyncOperation>(
        self,
        operation: O,
    ) -> impl Future<Output = Result<O::Output>> + Send
    where
        Self: Sized,
    {
        operation.run_on_async(self)
    }
}

fn no_transactions() -> Failure {
    Failure::known(Error::argument(
        "this transport has no `send_transaction`, so it cannot run an atomic batch",
    ))
}

impl<T: Transport + ?Sized> Transport for &mut T {
    #[inline]
    fn send(&mut self, command: &Command) -> Result<Value, Failure> {
        T::send(self, command)
    }

    fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        T::send_pipeline(self, commands)
    }

    fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        T::send_transaction(self, commands)
    }

    fn is_cluster(&self) -> bool {
        T::is_cluster(self)
    }

    fn topology(&self) -> Topology {
        T::topology(self)
    }
}

impl<T: AsyncTransport + ?Sized> AsyncTransport for &mut T {
    fn send(&mut self, command: &Command) -> impl Future<Output = Reply> + Send {
        T::send(self, command)
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        T::send_pipeline(self, commands).await
    }

    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        T::send_transaction(self, commands).await
    }

    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply> {
        T::send_unordered(self, commands).await
    }

    fn concurrency(&self) -> usize {
        T::concurrency(self)
    }

    fn vet(&self, commands: &[Command]) -> Result<(), Failure> {
        T::vet(self, commands)
    }

    fn is_cluster(&self) -> bool {
        T::is_cluster(self)
    }

    fn topology(&self) -> Topology {
        T::topology(self)
    }
}
