//! Runs calls, batches and the operations of [`cas`](crate::cas) and [`scan`](crate::scan) on any client.
//!
//! With `redis` 1.x you need none of this: use `invoke` and `invoke_async`. Otherwise wrap your client,
//! and pass the call to [`Transport::run`] or [`AsyncTransport::run_async`].
//!
//! | Client | Wrapper |
//! |---|---|
//! | `redis` 1.x, in code that takes any [`Operation`] | [`Redis`] |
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
mod topology;
pub(crate) mod transaction;
mod transport;

#[cfg(feature = "fred-10")]
pub use self::fred::{Fred, FredClient};
pub use failure::Failure;
pub(crate) use failure::Reply;
pub(crate) use link::{Awaiting, Blocking, Link, finish_now, lift_error};
pub use native::Redis;
pub(crate) use operation::Sealed;
pub use operation::{AsyncOperation, Operation};
pub use topology::{Assume, Topology};
pub use transport::{AsyncTransport, Transport};

pub use crate::command::Command;

/// Enough to keep a cluster busy, and few enough that no call waits out its timeout in a queue.
#[cfg(any(feature = "aio", feature = "fred-10"))]
const CONCURRENT_SLOTS: usize = 256;
