//! Every supported client behind one interface, so that a test is written and compiled once.

mod blocking;
mod connect;
mod rustis;

use test_servers::{Cluster, Server};

pub use blocking::Connected;
pub use connect::{CLIENTS, Client, fred_pool, v0_21, v0_32, v2};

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
