//! The async connections of `redis` 1.x.

use std::any::TypeId;

use futures_util::future::join_all;
use redis::aio::{ConnectionLike, ConnectionManager, MultiplexedConnection};
use redis::{Pipeline, RedisResult, Value};

use super::{Redis, items};
use crate::client::{
    AsyncTransport, CONCURRENT_SLOTS, Command, Failure, Reply, Topology, bridge, transaction,
};

impl<C: ConnectionLike + Send + ?Sized> AsyncTransport for Redis<'_, C> {
    #[inline]
    async fn send(&mut self, command: &Command) -> Reply {
        match command.as_cmd() {
            Some(cmd) => self.0.req_packed_command(cmd).await.map_err(Failure::from_redis),
            // Boxed, so that it does not make every call's future larger.
            None => Box::pin(convert_and_send(self.0, command)).await,
        }
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        let replies = self.0.req_packed_commands(&pipeline(commands), 0, commands.len()).await;
        Ok(replies.map_err(Failure::from_redis)?.into_iter().map(Ok).collect())
    }

    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        let replies = multi_exec(self.0, commands).await.map_err(Failure::from_redis)?;
        transaction::results(commands, replies, Ok, items)
    }

    fn is_cluster(&self) -> bool {
        self.topology() != Topology::Single
    }

    #[inline]
    fn topology(&self) -> Topology {
        Topology::__of::<C>(
            &[TypeId::of::<MultiplexedConnection>(), TypeId::of::<ConnectionManager>()],
            &[
                #[cfg(feature = "cluster-async")]
                TypeId::of::<redis::cluster_async::ClusterConnection>(),
            ],
        )
    }
}

/// As [`Redis`], but it runs a batch's slots side by side, on clones of the connection.
pub(crate) struct Cloning<'c, C>(pub(crate) Redis<'c, C>);

impl<C: BatchConnection> AsyncTransport for Cloning<'_, C> {
    async fn send(&mut self, command: &Command) -> Reply {
        self.0.send(command).await
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        self.0.send_pipeline(commands).await
    }

    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        let replies = self.0.0.transact(commands).await.map_err(Failure::from_redis)?;
        transaction::results(commands, replies, Ok, items)
    }

    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply> {
        let mut sends = Vec::with_capacity(commands.len());
        for &command in commands {
            let mut con = self.0.0.clone();
            sends.push(async move { Redis(&mut con).send(command).await });
        }
        join_all(sends).await
    }

    fn concurrency(&self) -> usize {
        CONCURRENT_SLOTS
    }

    fn topology(&self) -> Topology {
        self.0.topology()
    }
}

async fn convert_and_send(con: &mut (impl ConnectionLike + ?Sized), command: &Command) -> Reply {
    if let Some(routed) = command.as_routed_pipeline() {
        let replies = con.req_packed_commands(&pipeline(&routed), 0, routed.len()).await;
        return bridge::last(replies.map_err(Failure::from_redis)?.into_iter().map(Ok));
    }
    con.req_packed_command(&command.to_cmd()).await.map_err(Failure::from_redis)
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
    con: &mut (impl ConnectionLike + ?Sized),
    commands: &[Command],
) -> RedisResult<Vec<Value>> {
    con.req_packed_commands(pipeline(commands).atomic(), 0, commands.len() + 2).await
}

/// An async connection that can run a [`Batch`](crate::Batch).
///
/// The trait is sealed. It holds for `MultiplexedConnection`, `ConnectionManager` and, with the feature
/// `cluster-async`, `ClusterConnection`. For a pooled connection, pass `&mut *con`. For a wrapper of your
/// own, use [`Redis`].
#[diagnostic::on_unimplemented(
    message = "a batch cannot tell whether `{Self}` is a cluster connection",
    note = "for a pooled connection, pass `&mut *con`",
    note = "for a `ClusterConnection`, turn on redis-script's feature `cluster-async`"
)]
pub trait BatchConnection: ConnectionLike + Clone + Send + Sync + Sealed {}

/// Users cannot name it, which seals [`BatchConnection`].
pub trait Sealed: ConnectionLike + Send + Sized {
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
    async fn transact(&mut self, commands: &[Command]) -> RedisResult<Vec<Value>> {
        use redis::cluster_routing::{Route, SingleNodeRoutingInfo, SlotAddr};

        match multi_exec(self, commands).await {
            // The keys share a slot, but the client takes a channel or a group's name for a key too.
            // It refuses before sending: a server's `CROSSSLOT` would be among the replies.
            Err(error) if error.code() == Some("CROSSSLOT") => {
                let key = commands.iter().find_map(Command::routing_key);
                let route = key.map_or(SingleNodeRoutingInfo::RandomPrimary, |key| {
                    SingleNodeRoutingInfo::SpecificNode(Route::new(
                        crate::slot::slot(key),
                        SlotAddr::Master,
                    ))
                });
                let mut pipeline = pipeline(commands);
                pipeline.atomic();
                self.route_pipeline(pipeline, 0, commands.len() + 2, route).await
            }
            replies => replies,
        }
    }
}
