//! Gives an operation of several steps the same two methods as a call.

/// Writes `invoke` and `invoke_async` over the type's `async fn run(self, impl Link)`.
/// `send` is what else the future needs in order to be `Send`.
macro_rules! invocable {
    ($(#[$doc:meta])* -> $output:ty $(, send: $($send:ident),+)?) => {
        $(#[$doc])*
        pub fn invoke(self, con: &mut dyn redis::ConnectionLike) -> $crate::Result<$output> {
            $crate::call::finish_now(self.run(&mut $crate::call::Blocking(con)))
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
            async move { self.run(&mut $crate::call::Async(con)).await }
        }
    };
}
