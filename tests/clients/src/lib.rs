//! Every supported client behind one interface, so that a test is written and compiled once.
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
#![expect(clippy::missing_panics_doc, reason = "test support")]

mod blocking;
mod connect;
mod rustis;

use test_servers::{Cluster, Server};

pub use blocking::Connected;
pub use connect::{CLIENTS, Client, fred_pool, v0_21, v0_25, v0_27, v0_32, v2};

/// What a client connects to.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// One server, over RESP2.
    Resp2(&'a Server),
    /// One server, over RESP3.
    Resp3(&'a Server),
    /// A cluster, over the client's default protocol.
    Cluster(&'a Cluster),
}

impl Target<'_> {
    /// Runs `test` with each client that can connect, and each time on empty servers.
    pub fn with_each_client(self, mut test: impl FnMut(&Client, &mut dyn Connected)) {
        for client in CLIENTS {
            (client.connect)(self, &mut |connected| {
                println!("with {}", client.name);
                for node in self.nodes() {
                    node.empty();
                }
                test(client, connected);
            });
        }
    }

    fn nodes(&self) -> &[Server] {
        match self {
            Self::Resp2(server) | Self::Resp3(server) => std::slice::from_ref(server),
            Self::Cluster(cluster) => &cluster.nodes,
        }
    }
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/clients.md")]
mod manual {}
