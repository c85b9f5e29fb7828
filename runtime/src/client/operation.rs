//! What a transport can run.

use super::{AsyncTransport, Transport};
use crate::Result;

/// Users cannot name it, which seals [`Operation`].
pub trait Sealed {}

/// What a transport runs: a call, a reference to one, a batch, or an operation of `cas`, `scan` or
/// `library`. The trait is sealed.
///
/// ```no_run
/// use redis_script::client::{Operation, Redis, Transport};
/// use redis_script::{ErrorKind, Result};
///
/// /// For what may run twice: a read, or a call with `once`.
/// fn retry<O: Operation + Clone>(operation: O, client: &mut redis::Client) -> Result<O::Output> {
///     match Redis(&mut *client).run(operation.clone()) {
///         Err(error) if error.kind() == ErrorKind::Connection => Redis(client).run(operation),
///         result => result,
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "a transport cannot run `{Self}`",
    note = "pass a script's call, a batch, or an operation of `cas` or `scan`"
)]
pub trait Operation: Sealed {
    /// What it gives when it succeeds.
    type Output;

    #[doc(hidden)]
    fn run_on(self, transport: impl Transport) -> Result<Self::Output>;
}

/// An [`Operation`] whose future is `Send`.
#[diagnostic::on_unimplemented(
    message = "a transport cannot run `{Self}`",
    note = "pass a script's call, a batch, or an operation of `cas` or `scan`"
)]
pub trait AsyncOperation: Operation {
    #[doc(hidden)]
    fn run_on_async(
        self,
        transport: impl AsyncTransport,
    ) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// Makes a type with an `async fn run(self, &mut impl Link)` an operation, and gives it the same two
/// methods as a call. `$name` is its span's, and `send` is what its future needs in order to be `Send`.
macro_rules! operation {
    (
        $(#[$doc:meta])*
        $name:literal: impl[$($generics:tt)*] $type:ty => $output:ty $(, send: $($send:ident),+)?
    ) => {
        impl<$($generics)*> $type {
            $(#[$doc])*
            pub fn invoke(self, con: &mut dyn redis::ConnectionLike) -> $crate::Result<$output> {
                $crate::client::Transport::run($crate::client::Redis(con), self)
            }

            /// Does what [`invoke`](Self::invoke) does, on an async connection. Needs the feature `aio`.
            ///
            /// # Errors
            /// As for [`invoke`](Self::invoke).
            #[cfg(feature = "aio")]
            pub fn invoke_async<C>(self, con: &mut C) -> impl Future<Output = $crate::Result<$output>> + Send
            where
                C: redis::aio::ConnectionLike + Send + ?Sized,
                $($($send: Send,)+)?
            {
                $crate::client::AsyncTransport::run_async($crate::client::Redis(con), self)
            }
        }

        impl<$($generics)*> $crate::client::Sealed for $type {}

        impl<$($generics)*> $crate::client::Operation for $type {
            type Output = $output;

            fn run_on(self, transport: impl $crate::client::Transport) -> $crate::Result<$output> {
                let link = &mut $crate::client::Blocking::new(transport);
                traced!(blocking $crate::trace::Subject::Operation($name), $crate::client::finish_now(self.run(link)))
            }
        }

        impl<$($generics)*> $crate::client::AsyncOperation for $type $(where $($send: Send),+)? {
            async fn run_on_async(self, transport: impl $crate::client::AsyncTransport) -> $crate::Result<$output> {
                let link = &mut $crate::client::Awaiting::new(transport);
                traced!($crate::trace::Subject::Operation($name), self.run(link).await)
            }
        }
    };
}

/// Makes operations of types that a `&Call<R>` can be had from.
macro_rules! operation_like_a_call {
    ($($type:ty),*) => {$(
        impl<R> $crate::client::Sealed for $type {}

        impl<R: $crate::FromReply> $crate::client::Operation for $type {
            type Output = R;

            #[inline]
            fn run_on(self, transport: impl $crate::client::Transport) -> $crate::Result<R> {
                <&$crate::Call<R>>::run_on(&self, transport)
            }
        }

        impl<R: $crate::FromReply> $crate::client::AsyncOperation for $type {
            async fn run_on_async(self, transport: impl $crate::client::AsyncTransport) -> $crate::Result<R> {
                <&$crate::Call<R>>::run_on_async(&self, transport).await
            }
        }
    )*};
}
