//! The connections of `redis` 1.x as transports, which `invoke` and `invoke_async` use.

#[cfg(feature = "aio")]
mod aio;

use std::any::TypeId;
use std::{fmt, ptr};

use redis::{Connection, ConnectionLike, Value};

#[cfg(feature = "aio")]
pub use aio::BatchConnection;
#[cfg(feature = "aio")]
pub(crate) use aio::Cloning;

use super::{Assume, Command, Failure, Reply, Topology, Transport, bridge, transaction};

/// A connection of `redis` 1.x as a transport: a blocking one or, with the feature `aio`, an async one.
///
/// `Redis(&mut con).run(call)` does what `call.invoke(&mut con)` does. It is for code that takes any
/// [`Operation`](super::Operation), and for a batch on an async connection of a type of your own.
pub struct Redis<'c, C: ?Sized>(pub &'c mut C);

impl Redis<'_, dyn ConnectionLike + '_> {
    /// Recognises a plain `Connection` behind the `dyn`, so that a batch on it need not ask for the topology.
    ///
    /// `invoke` takes a `dyn`, which has no `TypeId`, so this compares vtables. Each codegen unit has its own
    /// copy of a vtable, hence the inlining. A false "no" costs only a round trip.
    #[expect(clippy::inline_always, reason = "see above")]
    #[expect(clippy::cast_ptr_alignment, reason = "the pointer is only compared")]
    #[inline(always)]
    pub(crate) fn recognised(self) -> Assume<Self> {
        let erased = ptr::from_ref(&*self.0);
        let is_plain = ptr::eq(erased, erased.cast::<Connection>());
        Assume(if is_plain { Topology::Single } else { self.topology() }, self)
    }
}

impl<C: ConnectionLike + ?Sized> Transport for Redis<'_, C> {
    #[inline]
    fn send(&mut self, command: &Command) -> Reply {
        if let Some(routed) = command.as_routed_pipeline() {
            return bridge::last(self.send_pipeline(&routed)?);
        }
        let reply = match self.topology() {
            // Given bytes, a cluster connection would parse them again to find the key.
            Topology::Cluster => self.0.req_command(&command.to_cmd()),
            _ => self.0.req_packed_command(&command.to_bytes()),
        };
        reply.map_err(Failure::from_redis)
    }

    fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        // `Pipeline::query` would copy every call again.
        let replies = self.0.req_packed_commands(&bridge::pipeline(commands), 0, commands.len());
        Ok(replies.map_err(Failure::from_redis)?.into_iter().map(Ok).collect())
    }

    fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        // No reply is skipped: the `redis` crate's debug build panics on a skipped refusal of `MULTI`.
        let replies =
            self.0.req_packed_commands(&bridge::multi_exec(commands), 0, commands.len() + 2);
        transaction::results(commands, replies.map_err(Failure::from_redis)?, Ok, items)
    }

    fn is_cluster(&self) -> bool {
        self.topology() != Topology::Single
    }

    #[inline]
    fn topology(&self) -> Topology {
        bridge::blocking_topology::<C>(TypeId::of::<Connection>(), self.0.supports_pipelining())
    }
}

impl<C: ?Sized> fmt::Debug for Redis<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Redis").finish_non_exhaustive()
    }
}

fn items(reply: Value) -> Result<Vec<Value>, Value> {
    match reply {
        Value::Array(items) => Ok(items),
        other => Err(other),
    }
}
