//! Examples that must compile with the other clients, and some that must not.
//!
//! A pipeline or a transaction answers before its commands have run, so none may pass for a transport.
//! Each of these differs from the first example only in what it wraps:
//!
//! ```no_run
//! # use redis_script::client::{AsyncTransport, Fred, Transport};
//! # redis_script::redis_client!(Own = redis, aio);
//! # fn run(call: redis_script::Call<()>, client: fred::clients::Client, mut con: redis::Connection) {
//! _ = Fred(&client).run_async(&call);
//! _ = Own(&mut con).run(&call);
//! # }
//! ```
//!
//! ```compile_fail
//! # use redis_script::client::{AsyncTransport, Fred};
//! # fn run(call: redis_script::Call<()>, client: fred::clients::Client) {
//! _ = Fred(&client.pipeline()).run_async(&call);
//! # }
//! ```
//!
//! ```compile_fail
//! # use redis_script::client::{AsyncTransport, Fred};
//! # fn run(call: redis_script::Call<()>, transaction: fred::clients::Transaction) {
//! _ = Fred(&transaction).run_async(&call);
//! # }
//! ```
//!
//! ```compile_fail
//! # use redis_script::client::Transport;
//! # redis_script::redis_client!(Own = redis, aio);
//! # fn run(call: redis_script::Call<()>) {
//! _ = Own(&mut redis::pipe()).run(&call);
//! # }
//! ```

#[cfg(doctest)]
#[doc = include_str!("../../../docs/clients.md")]
mod manual {}
