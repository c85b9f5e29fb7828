//! Lets an operation of several steps be written once for sync and async connections.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::{Call, FromReply, Result};

/// A connection of either kind.
pub(crate) trait Link {
    async fn run<R: FromReply>(&mut self, call: &Call<R>) -> Result<R>;
}

/// A sync connection. A future that awaits nothing else is for [`finish_now`].
pub(crate) struct Blocking<'a>(pub(crate) &'a mut dyn redis::ConnectionLike);

impl Link for Blocking<'_> {
    async fn run<R: FromReply>(&mut self, call: &Call<R>) -> Result<R> {
        call.invoke(self.0)
    }
}

pub(crate) fn finish_now<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => output,
        Poll::Pending => unreachable!("a blocking connection never yields"),
    }
}

#[cfg(feature = "aio")]
pub(crate) struct Async<'a, C: ?Sized>(pub(crate) &'a mut C);

#[cfg(feature = "aio")]
impl<C: redis::aio::ConnectionLike + Send + ?Sized> Link for Async<'_, C> {
    async fn run<R: FromReply>(&mut self, call: &Call<R>) -> Result<R> {
        call.invoke_async(self.0).await
    }
}
