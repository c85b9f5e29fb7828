//! The async connections of `redis` 1.x.

use futures_util::future::join_all;
use redis::aio::{ConnectionLike, ConnectionManager, MultiplexedConnection};
use redis::{Pipeline, RedisResult, Value};

use super::{Native, items};
use crate::client::bridge::{self, Topology};
use crate::client::{AsyncTransport, CONCURRENT_SLOTS, Command, Failure, Reply, transaction};

/// Any connection, for single commands.
impl<C: ConnectionLike + Send + ?Sized> AsyncTransport for Native<'_, C> {
    async fn send(&mut self, command: &Command) -> Reply {
        if let Some(routed) = command.as_routed_pipeline().map(|routed| Box::new(pipeline(&routed)))
        {
            let replies = self.0.req_packed_commands(&routed, 0, routed.len()).await;
            return bridge::last(replies.map_err(Failure::from_redis)?.into_iter().map(Ok));
        }
        self.0.req_packed_command(&command.to_cmd()).await.map_err(Failure::from_redis)
    }

    fn is_cluster(&self) -> bool {
        Topology::of::<C>() == Topology::Cluster
    }
}

/// A connection whose kind is known, for batches.
pub(crate) struct Known<'c, C>(pub(crate) &'c mut C);

impl<C: BatchConnection> AsyncTransport for Known<'_, C> {
    async fn send(&mut self, command: &Command) -> Reply {
        Native(self.0).send(command).await
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        let replies = self.0.req_packed_commands(&pipeline(commands), 0, commands.len()).await;
        Ok(replies.map_err(Failure::from_redis)?.into_iter().map(Ok).collect())
    }

    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        let replies = self.0.transact(commands).await.map_err(Failure::from_redis)?;
        transaction::results(commands, replies, Ok, items)
    }

    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply> {
        let mut sends = Vec::with_capacity(commands.len());
        for &command in commands {
            let mut con = self.0.clone();
            sends.push(async move { Native(&mut con).send(command).await });
        }
        join_all(sends).await
    }

    fn concurrency(&self) -> usize {
        CONCURRENT_SLOTS
    }

    fn is_cluster(&self) -> bool {
        C::IS_CLUSTER
    }
}

fn pipeline(commands: &[Command]) -> Pipeline {
    let mut pipeline = Pipeline::with_capacity(commands.len());
    for command in commands {
        pipeline.add_command(command.to_cmd().into_owned());
    }
    pipeline
}

/// No reply is skipped: the `redis` crate's debug build panics on a skipped refusal of `MULTI`.
async fn multi_exec(
    con: &mut impl ConnectionLike,
    commands: &[Command],
) -> RedisResult<Vec<Value>> {
    con.req_packed_commands(pipeline(commands).atomic(), 0, commands.len() + 2).await
}

/// An async connection that can run a [`Batch`](crate::Batch).
///
/// A batch is sent differently on a cluster, and the `redis` crate's async trait does not say
/// whether it is one. So this sealed trait lists the types: `MultiplexedConnection`,
/// `ConnectionManager` and, with the feature `cluster-async`, `ClusterConnection`. For a pooled
/// connection, pass `&mut *con`.
#[diagnostic::on_unimplemented(
    message = "a batch cannot tell whether `{Self}` is a cluster connection",
    note = "for a pooled connection, pass `&mut *con`",
    note = "for a `ClusterConnection`, turn on redis-script's feature `cluster-async`"
)]
pub trait BatchConnection: ConnectionLike + Clone + Send + Sync + Sealed {}

/// Users cannot name it, which seals [`BatchConnection`].
pub trait Sealed: ConnectionLike + Send + Sized {
    /// Whether the connection spreads commands over nodes.
    const IS_CLUSTER: bool = false;

    /// The replies to `MULTI`, to each command and to `EXEC`.
    #[doc(hidden)]
    fn transact(
        &mut self,
        commands: &[Command],
    ) -> impl Future<Output = RedisResult<Vec<Value>>> + Send {
        multi_exec(self, commands)
    }
}

impl BatchConnection for MultiplexedConnection {}
impl Sealed for MultiplexedConnection {}

impl BatchConnection for ConnectionManager {}
impl Sealed for ConnectionManager {}

#[cfg(feature = "cluster-async")]
impl BatchConnection for redis::cluster_async::ClusterConnection {}

#[cfg(feature = "cluster-async")]
impl Sealed for redis::cluster_async::ClusterConnection {
    const IS_CLUSTER: bool = true;

    async fn transact(&mut self, commands: &[Command]) -> RedisResult<Vec<Value>> {
        use redis::cluster_routing::{Route, SingleNodeRoutingInfo, SlotAddr};

        match multi_exec(self, commands).await {
            // The keys share a slot, but the client takes a channel or a group's name for a key too.
            // It refuses before sending: a server's `CROSSSLOT` would be among the replies.
            Err(error) if error.code() == Some("CROSSSLOT") => {
                let key = commands.iter().find_map(Command::routing_key);
                let route = key.map_or(SingleNodeRoutingInfo::RandomPrimary, |key| {
                    SingleNodeRoutingInfo::SpecificNode(Route::with_key(key, SlotAddr::Master))
                });
                let mut pipeline = pipeline(commands);
                pipeline.atomic();
                self.route_pipeline(pipeline, 0, commands.len() + 2, route).await
            }
            replies => replies,
        }
    }
}
