//! Lets every operation be written once, as an `async fn`, for both kinds of transport.
//!
//! [`AsyncTransport`] cannot serve for that: its futures are `Send`, and a blocking client need not be.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use redis::Value;

use super::{AsyncTransport, Command, Failure, Reply, Topology, Transport};
use crate::Error;

/// A transport of either kind. An error reply is always an `Err`, and each command has one reply.
pub(crate) trait Link {
    /// As [`send`](Self::send), but an error reply may be an `Ok(Value::ServerError)`. That saves a copy.
    fn send_raw(&mut self, command: &Command) -> impl Future<Output = Reply>;

    async fn send(&mut self, command: &Command) -> Reply {
        lift_error(self.send_raw(command).await)
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure>;
    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure>;
    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply>;
    fn concurrency(&self) -> usize;
    fn vet(&self, commands: &[Command]) -> Result<(), Failure>;

    /// What the transport says of itself, until the server has been asked.
    fn topology(&mut self) -> &mut Topology;

    /// Whether the commands go to a cluster. If the transport does not know, the server is asked.
    async fn is_cluster(&mut self) -> Result<bool, Failure> {
        if *self.topology() == Topology::Unknown {
            // No cluster client works without this command, so a refusal means one server.
            let slots = self.send(&Command::plain(redis::cmd("CLUSTER").arg("SLOTS"))).await;
            *self.topology() = match slots {
                Ok(Value::Array(_)) => Topology::Cluster,
                Err(failure) if !matches!(failure.code(), Some("ERR" | "NOPERM")) => {
                    return Err(failure);
                }
                _ => Topology::Single,
            };
        }
        Ok(*self.topology() == Topology::Cluster)
    }
}

/// A blocking transport. Its futures are ready at once, so [`finish_now`] can run an operation on it.
pub(crate) struct Blocking<T>(T, Option<Topology>);

/// An async transport.
pub(crate) struct Awaiting<T>(T, Option<Topology>);

impl<T: Transport> Blocking<T> {
    #[inline]
    pub(crate) fn new(transport: T) -> Self {
        Self(transport, None)
    }
}

impl<T: AsyncTransport> Awaiting<T> {
    #[inline]
    pub(crate) fn new(transport: T) -> Self {
        Self(transport, None)
    }
}

#[inline]
pub(crate) fn finish_now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => unreachable!("a blocking transport never yields"),
    }
}

impl<T: Transport> Link for Blocking<T> {
    #[inline]
    async fn send_raw(&mut self, command: &Command) -> Reply {
        self.0.send(command)
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        one_for_each(commands, self.0.send_pipeline(commands)?)
    }

    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        one_for_each(commands, self.0.send_transaction(commands)?)
    }

    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply> {
        commands.iter().map(|command| lift_error(self.0.send(command))).collect()
    }

    fn concurrency(&self) -> usize {
        1
    }

    fn vet(&self, _: &[Command]) -> Result<(), Failure> {
        Ok(())
    }

    fn topology(&mut self) -> &mut Topology {
        self.1.get_or_insert_with(|| self.0.topology())
    }
}

impl<T: AsyncTransport> Link for Awaiting<T> {
    #[inline]
    fn send_raw(&mut self, command: &Command) -> impl Future<Output = Reply> {
        self.0.send(command)
    }

    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        one_for_each(commands, self.0.send_pipeline(commands).await?)
    }

    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure> {
        one_for_each(commands, self.0.send_transaction(commands).await?)
    }

    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply> {
        self.0.send_unordered(commands).await.into_iter().map(lift_error).collect()
    }

    fn concurrency(&self) -> usize {
        self.0.concurrency()
    }

    fn vet(&self, commands: &[Command]) -> Result<(), Failure> {
        self.0.vet(commands)
    }

    fn topology(&mut self) -> &mut Topology {
        self.1.get_or_insert_with(|| self.0.topology())
    }
}

/// Makes an `Err` of an error reply that a client hands over as a value.
#[inline]
pub(crate) fn lift_error(reply: Reply) -> Reply {
    match reply {
        Ok(Value::ServerError(error)) => Err(Failure::from_reply(error)),
        other => other,
    }
}

fn one_for_each(commands: &[Command], replies: Vec<Reply>) -> Result<Vec<Reply>, Failure> {
    if replies.len() != commands.len() {
        let message = format!("got {} replies to {} commands", replies.len(), commands.len());
        return Err(Failure::known(Error::reply(message)));
    }
    Ok(replies.into_iter().map(lift_error).collect())
}

/// Sends commands one by one, for a client without pipelines, or whose pipeline drops all replies on an error.
pub(super) async fn in_turn(
    commands: &[Command],
    mut link: impl Link,
) -> Result<Vec<Reply>, Failure> {
    refuse_multi(commands)?;
    let mut replies = Vec::with_capacity(commands.len());
    for command in commands {
        let reply = link.send(command).await;
        let is_broken = reply.as_ref().is_err_and(Failure::is_connection);
        replies.push(reply);
        if is_broken {
            break;
        }
    }
    replies.resize(commands.len(), Err(Failure::unsent("the connection had failed")));
    Ok(replies)
}

/// Where commands are sent separately, another task's command could land inside the transaction.
pub(super) fn refuse_multi(commands: &[Command]) -> Result<(), Failure> {
    if commands.iter().any(Command::opens_transaction) {
        return Err(Failure::known(Error::argument(
            "this transport sends a batch's members separately, so `MULTI` cannot be one of them; \
             use `atomic()` instead",
        )));
    }
    Ok(())
}
