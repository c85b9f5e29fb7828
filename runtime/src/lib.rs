//! Redis Lua scripts as typed Rust functions, checked at compile time.
//!
//! Say in comments what a script takes and returns:
//!
//! ```lua
#![doc = include_str!("../doc/hit.lua")]
//! ```
//!
//! [`#[redis_script]`](redis_script) checks the script and writes its function:
//!
//! ```no_run
//! use redis_script::redis_script;
//!
//! #[redis_script("doc/hit.lua")]
//! fn hit(); // becomes: fn hit(user: u64, limit: u32) -> Call<hit::Reply>
//!
//! fn main() -> redis::RedisResult<()> {
//!     let mut con = redis::Client::open("redis://127.0.0.1/")?.get_connection()?;
//!     match hit(42, 100).invoke(&mut con)? {
//!         hit::Reply::Allowed { left } => println!("{left} requests left"),
//!         hit::Reply::Refused => println!("try again in a minute"),
//!     }
//!     Ok(())
//! }
//! ```
//!
//! Or keep the Lua in Rust, and write the signature yourself:
//!
//! ```
//! #[redis_script::redis_script]
//! fn unlock(#[key] lock: &str, token: &str) -> bool {
//!     r#"
//!     if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
//!     return redis.call('DEL', KEYS[1])
//!     "#
//! }
//! # fn main() {}
//! ```
//!
//! Either way, a mistake in the Lua is a compile error that points at it, and the build needs no server.
//! What is only probably wrong is a warning, which `-- allow(name)` above the statement silences.
//!
//! | To | See |
//! |---|---|
//! | write a header or a signature, or set options | [`redis_script`] |
//! | run a script on `redis` 1.x | [`Call`] |
//! | run it on another version of `redis`, on `fred`, or on a fake | [`client`] |
//! | send several calls as a pipeline or a transaction | [`batch`] |
//! | pass durations, ids and enums | [`Seconds`], [`Millis`], [`Text`], [`Arg`](derive@Arg) |
//! | decode a reply | [`FromReply`](trait@FromReply) |
//! | know whether a failed script ran | [`ErrorKind`] |
//! | retry safely | `OnceCall`, with the feature `once` |
//! | call Redis Functions | [`library`] |
//! | compare and set, or search key names page by page | [`cas`], [`scan`] |
//!
//! # Features
//!
//! None is on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `aio` | `invoke_async`. Pick the runtime with the `redis` crate's `tokio-comp` or `smol-comp` |
//! | `cluster` | the `redis` crate's sync cluster connection |
//! | `cluster-async` | its async cluster connection, and batches on it |
//! | `fred-10` | `client::Fred`, for the clients and pools of `fred` 10 |
//! | `once` | the option `once` and `OnceCall`: a script runs once, although its call is sent again |
//! | `tracing` | a span for each call, batch and operation |
//! | `json` | `Json<T>` |
//! | `msgpack` | `MsgPack<T>` |

#[macro_use]
mod tuples;
#[macro_use]
mod trace;
#[macro_use]
pub mod client;

mod args;
mod batch;
mod call;
pub mod cas;
mod command;
mod error;
#[cfg(any(feature = "json", feature = "msgpack"))]
mod formats;
pub mod library;
#[cfg(feature = "once")]
mod once;
mod primaries;
mod reply;
pub mod scan;
mod script;
mod slot;
mod wrappers;

/// A reply as the server sent it. It is the `redis` 1.x type, whichever client is in use.
#[doc(no_inline)]
pub use redis::Value;
pub use redis_script_macros::{Arg, FromReply, redis_script};

pub use args::{Arg, Group, Item, Key};
pub use batch::{Batch, Member, Members, batch};
pub use call::Call;
#[cfg(feature = "aio")]
pub use client::native::BatchConnection;
pub use error::{Error, ErrorKind, Result};
#[cfg(feature = "json")]
pub use formats::Json;
#[cfg(feature = "msgpack")]
pub use formats::MsgPack;
#[cfg(feature = "once")]
pub use once::OnceCall;
pub use reply::{FromReply, Lenient, ReplyError};
pub use wrappers::{Millis, Seconds, Text};

/// What generated code needs. It is no part of the public interface.
#[doc(hidden)]
pub mod __private {
    pub use redis::{self, FromRedisValue, ParsingError, Value};

    pub use crate::args::{Declared, Encoder, KeyWriter, Unsendable, single};
    pub use crate::call::{load, plain};
    pub use crate::client::bridge;
    pub use crate::error::OwnError;
    #[cfg(feature = "once")]
    pub use crate::once::once;
    pub use crate::reply::derived;
    pub use crate::reply::pattern::{Pattern, decode, from_redis_value};
    pub use crate::script::{
        Code, Function, Labels, LibraryText, LineRun, Lua, Raise, RaisedForm, Script, ScriptText,
    };
}
