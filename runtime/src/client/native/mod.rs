//! The connections of `redis` 1.x as transports, which `invoke` and `invoke_async` use.

#[cfg(feature = "aio")]
mod aio;

use redis::{ConnectionLike, Value};

#[cfg(feature = "aio")]
pub use aio::BatchConnection;
#[cfg(feature = "aio")]
pub(crate) use aio::Known;

use super::{Command, Failure, Reply, Transport, bridge, transaction};

pub(crate) struct Native<'c, C: ?Sized>(pub(crate) &'c mut C);

impl Transport for Native<'_, dyn ConnectionLike + '_> {
    #[inline]
    fn send(&mut self, command: &Command) -> Reply {
        // A cluster connection would parse the bytes again to route them.
        let reply = if self.is_cluster() {
            if let Some(routed) = command.as_routed_pipeline() {
                return bridge::last(self.send_pipeline(&routed)?);
            }
            self.0.req_command(&command.to_cmd())
        } else {
            self.0.req_packed_command(&command.to_bytes())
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

    /// Of the `redis` crate's sync connections, only the cluster's refuses pipelines.
    #[inline]
    fn is_cluster(&self) -> bool {
        !self.0.supports_pipelining()
    }
}

fn items(reply: Value) -> Result<Vec<Value>, Value> {
    match reply {
        Value::Array(items) => Ok(items),
        other => Err(other),
    }
}
