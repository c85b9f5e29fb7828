//! Lets every operation be written once, as an `async fn`, for both kinds of transport.
//!
//! [`AsyncTransport`] cannot serve for that: its futures are `Send`, and a blocking client need not be.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use redis::Value;

use super::{AsyncTransport, Command, Failure, Reply, Transport};
use crate::Error;

/// A transport of either kind. An error reply is always an `Err`, and each command has one reply.
pub(crate) trait Link {
    async fn send(&mut self, command: &Command) -> Reply;
    async fn send_pipeline(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure>;
    async fn send_transaction(&mut self, commands: &[Command]) -> Result<Vec<Reply>, Failure>;
    async fn send_unordered(&mut self, commands: &[&Command]) -> Vec<Reply>;
    fn concurrency(&self) -> usize;
    fn is_cluster(&self) -> bool;
}

/// A future that awaits nothing but this is for [`finish_now`].
pub(crate) struct Blocking<T>(pub(crate) T);

pub(crate) struct Awaiting<T>(pub(crate) T);

#[inline]
pub(crate) fn finish_now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => unreachable!("a blocking transport never yields"),
    }
}

impl<T: Transport> Link for Blocking<T> {
    #[inline]
    async fn send(&mut self, command: &Command) -> Reply {
        lift_error(self.0.send(command))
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

    fn is_cluster(&self) -> bool {
        self.0.is_cluster()
    }
}

impl<T: AsyncTransport> Link for Awaiting<T> {
    #[inline]
    async fn send(&mut self, command: &Command) -> Reply {
        lift_error(self.0.send(command).await)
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

    fn is_cluster(&self) -> bool {
        self.0.is_cluster()
    }
}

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

/// A pipeline for a client that has none, or that loses the other replies when one is an error.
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
