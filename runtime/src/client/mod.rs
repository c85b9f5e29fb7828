//! Runs calls, batches and the operations of [`cas`](crate::cas) and [`scan`](crate::scan) on any client.
//!
//! With `redis` 1.x you need none of this: use `invoke` and `invoke_async`. Otherwise wrap your client,
//! and pass the call to [`Transport::run`] or [`AsyncTransport::run_async`].
//!
//! | Client | Wrapper |
//! |---|---|
//! | `redis` 0.21 to 2.x | the type that [`redis_client!`](crate::redis_client) defines |
//! | `fred` 10 | `Fred`, with the feature `fred-10` |
//! | any other, or a fake for tests | your own [`Transport`] or [`AsyncTransport`] |
//!
//! Cache misses, decoding and errors stay in this crate, so they are the same on every client.

#[macro_use]
mod operation;

#[doc(hidden)]
pub mod bridge;
mod failure;
#[cfg(feature = "fred-10")]
mod fred;
mod link;
pub(crate) mod native;
pub(crate) mod transaction;
mod transport;

#[cfg(feature = "fred-10")]
pub use self::fred::{Fred, FredClient};
pub use failure::Failure;
pub(crate) use failure::Reply;
pub(crate) use link::{Awaiting, Blocking, Link, finish_now, lift_error};
pub(crate) use native::Native;
pub(crate) use operation::{AsyncOperation, Operation};
pub use transport::{AsyncTransport, Transport};

pub use crate::command::Command;

/// Enough to keep a cluster busy, and few enough that no call waits out its timeout in a queue.
#[cfg(any(feature = "aio", feature = "fred-10"))]
const CONCURRENT_SLOTS: usize = 256;
