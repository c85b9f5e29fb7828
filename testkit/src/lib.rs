//! Tests Redis Lua scripts on a real server, whose clock the test moves.
//!
//! ```no_run
//! use std::time::Duration;
//!
//! use redis_script::{Seconds, redis_script};
//! use redis_script_testkit::Server;
//!
//! #[redis_script]
//! fn acquire(#[key] lock: &str, owner: &str, lease: Seconds) -> bool {
//!     "return redis.call('SET', KEYS.lock, ARGV.owner, 'NX', 'EX', ARGV.lease) ~= false"
//! }
//!
//! fn main() -> redis_script::Result<()> {
//!     let (server, hour) = (Server::start(), Duration::from_secs(3600));
//!     assert!(server.run(acquire("door", "ann", Seconds(hour)))?);
//!     server.advance(2 * hour);
//!     assert!(server.run(acquire("door", "bob", Seconds(hour)))?);
//!     Ok(())
//! }
//! ```
//!
//! It needs `redis-server` or `valkey-server` on `PATH`, or its path in `REDIS_SERVER`. Start with
//! [`Server`]. [`explore`] runs a test on random sequences of steps.

mod clock;
mod dump;
mod explore;
mod hits;
mod lock;
mod measurement;
mod process;
mod proxy;
mod quote;
mod resp;
mod scripts;
mod server;
mod trace;

pub use dump::Dump;
pub use explore::explore;
pub use server::Server;
pub use trace::Trace;

/// For `redis-script coverage`. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::hits::Hits;
    pub use crate::measurement::Measurement;
}
