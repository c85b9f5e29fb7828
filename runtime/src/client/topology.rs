//! Whether a client has one server or a cluster.

use std::any::TypeId;

use super::{AsyncTransport, Command, Failure, Reply, Transport};

/// What a transport sends its commands to. A batch, and a library's `load()` and `prune()`, depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// One server, which gets each command once.
    Single,
    /// A cluster. Its client picks a node for each command, and may send a command again.
    Cluster,
    /// Either one. An operation that must know asks the server first, which takes a round trip.
    Unknown,
}

impl Topology {
    /// That of the connection type `C`, given a client's own types. Any other type may wrap either.
    #[doc(hidden)]
    #[inline]
    #[must_use]
    pub fn __of<C: ?Sized>(singles: &[TypeId], clusters: &[TypeId]) -> Self {
        match typeid::of::<C>() {
            id if singles.contains(&id) => Self::Single,
            id if clusters.contains(&id) => Self::Cluster,
            _ => Self::Unknown,
        }
    }
}

/// A transport whose [`Topology`] you know, so that the server need not be asked.
///
/// It is for a connection inside a wrapper of your own, which this crate cannot see through.
///
/// ```no_run
/// use redis_script::client::{Assume, Redis, Topology, Transport};
/// use redis_script::{Call, Result, batch};
///
/// fn run(calls: Vec<Call<u64>>, con: &mut impl redis::ConnectionLike) -> Result<Vec<Result<u64>>> {
///     Assume(Topology::Single, Redis(con)).run(batch(calls))
/// }
/// ```
///
/// Do not call a cluster `Single`: its client would send a batch's members more than once.
#[derive(Clone, Copy, Debug)]
pub struct Assume<T>(pub Topology, pub T);

impl<T: Transport> Transport for Assume<T> {
    #[inline]
    fn send(&mut self, command: &Command) -> Reply {
        self.1.send(command)
    }

    fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        self.1.send_pipeline(commands)
    }

    fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        self.1.send_transaction(commands)
    }

    fn is_cluster(&self) -> bool {
        self.0 != Topology::Single
    }

    fn topology(&self) -> Topology {
        self.0
    }
}

impl<T: AsyncTransport> AsyncTransport for Assume<T> {
    fn send(&mut self, command: &Command) -> impl Future<Output = Reply> + Send {
        self.1.send(command)
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        self.1.send_pipeline(commands).await
    }

    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        self.1.send_transaction(commands).await
    }

    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply> {
        self.1.send_unordered(commands).await
    }

    fn concurrency(&self) -> usize {
        self.1.concurrency()
    }

    fn vet(&self, commands: &[Command]) -> Result<(), Failure> {
        self.1.vet(commands)
    }

    fn is_cluster(&self) -> bool {
        self.0 != Topology::Single
    }

    fn topology(&self) -> Topology {
        self.0
    }
}
