//! How each client connects.

use std::time::Duration;

use fred::prelude::{Builder, ClientLike, Config, Pool, ReconnectPolicy};
use fred::types::RespVersion;
use redis_script::client::Fred;
use test_servers::Server;
use tokio::runtime::Runtime;

use super::blocking::OnRuntime;
use super::rustis::Rustis;
use super::{Connected, Target};

/// Some clients give up after half a second, which a busy machine exceeds.
const PATIENCE: Duration = Duration::from_secs(60);

type Test<'a> = &'a mut dyn FnMut(&mut dyn Connected);

/// A client, in one of its forms.
pub struct Client {
    /// Its crate, and its version or its form.
    pub name: &'static str,
    /// Connects and runs the test, unless the client cannot reach such a target.
    pub(crate) connect: fn(Target<'_>, Test<'_>),
}

/// All of them.
pub const CLIENTS: &[Client] = &[
    Client { name: "redis 0.21", connect: v0_21::blocking },
    Client { name: "redis 0.21 async", connect: v0_21::awaiting },
    Client { name: "redis 0.25", connect: v0_25::blocking },
    Client { name: "redis 0.25 async", connect: v0_25::awaiting },
    Client { name: "redis 0.27", connect: v0_27::blocking },
    Client { name: "redis 0.27 async", connect: v0_27::awaiting },
    Client { name: "redis 0.32", connect: v0_32::blocking },
    Client { name: "redis 0.32 async", connect: v0_32::awaiting },
    Client { name: "redis 2", connect: v2::blocking },
    Client { name: "redis 2 async", connect: v2::awaiting },
    Client { name: "fred client", connect: fred_client },
    Client { name: "fred pool", connect: with_fred_pool },
    Client { name: "rustis", connect: with_rustis },
];

fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime")
}

/// A module for a version of `redis`. `$open` makes a cluster client; `$server` makes an async
/// connection, and `$cluster` sets up the builder of one.
macro_rules! version {
    ($module:ident = $redis:ident, $open:ident, resp3: $has_resp3:literal, $server:expr $(, $cluster:expr)?) => {
        #[doc = concat!("The dependency `", stringify!($redis), "`.")]
        pub mod $module {
            use $redis::Client;
            use $redis::cluster::ClusterClient;

            use super::{Connected, OnRuntime, Server, Target, Test, runtime};

            redis_script::redis_client!(pub Own = $redis, aio);

            impl<C: $redis::ConnectionLike> Connected for Own<'_, C> {}

            fn server(target: Target<'_>) -> Option<Client> {
                let url = match target {
                    Target::Resp2(server) => server.url(),
                    Target::Resp3(server) if $has_resp3 => server.url() + "?protocol=resp3",
                    _ => return None,
                };
                Some(Client::open(url).unwrap())
            }

            fn urls(target: Target<'_>) -> Option<Vec<String>> {
                let Target::Cluster(cluster) = target else { return None };
                Some(cluster.nodes.iter().map(Server::url).collect())
            }

            pub(super) fn blocking(target: Target<'_>, test: Test<'_>) {
                if let Some(client) = server(target) {
                    test(&mut Own(&mut client.get_connection().unwrap()));
                } else if let Some(urls) = urls(target) {
                    let client = ClusterClient::$open(urls).unwrap();
                    test(&mut Own(&mut client.get_connection().unwrap()));
                }
            }

            pub(super) fn awaiting(target: Target<'_>, test: Test<'_>) {
                let runtime = runtime();
                if let Some(client) = server(target) {
                    let con = &mut runtime.block_on($server(&client)).unwrap();
                    test(&mut OnRuntime(&runtime, Own(con)));
                }
                $(if let Some(urls) = urls(target) {
                    let client = $cluster(ClusterClient::builder(urls)).build().unwrap();
                    let con = &mut runtime.block_on(client.get_async_connection()).unwrap();
                    test(&mut OnRuntime(&runtime, Own(con)));
                })?
            }
        }
    };
}

macro_rules! patiently {
    ($redis:ident) => {
        |builder: $redis::cluster::ClusterClientBuilder| {
            builder.connection_timeout(super::PATIENCE).response_timeout(super::PATIENCE)
        }
    };
}

version!(v0_21 = redis_0_21, open, resp3: false, Client::get_multiplexed_tokio_connection);
version!(v0_25 = redis_0_25, new, resp3: false, Client::get_multiplexed_async_connection, patiently!(redis_0_25));
version!(v0_27 = redis_0_27, new, resp3: true, Client::get_multiplexed_async_connection, patiently!(redis_0_27));
version!(v0_32 = redis, new, resp3: true, Client::get_multiplexed_async_connection, patiently!(redis));
version!(v2 = redis_2, new, resp3: true, super::multiplexed_2, patiently!(redis_2));

async fn multiplexed_2(
    client: &redis_2::Client,
) -> redis_2::RedisResult<redis_2::aio::MultiplexedConnection> {
    let config = redis_2::AsyncConnectionConfig::new()
        .set_connection_timeout(Some(PATIENCE))
        .set_response_timeout(Some(PATIENCE));
    client.get_multiplexed_async_connection_with_config(&config).await
}

/// A pool of `fred` clients that reconnect, and so would resend.
pub async fn fred_pool(target: Target<'_>, size: usize) -> Pool {
    let (url, version) = match target {
        Target::Resp2(server) => (server.url(), RespVersion::RESP2),
        Target::Resp3(server) => (server.url(), RespVersion::RESP3),
        Target::Cluster(cluster) => {
            (url_of("redis-cluster", &cluster.nodes[0]), RespVersion::RESP2)
        }
    };
    let mut builder = Builder::from_config(Config { version, ..Config::from_url(&url).unwrap() });
    let pool = builder.set_policy(ReconnectPolicy::new_constant(0, 10)).build_pool(size).unwrap();
    pool.init().await.unwrap();
    pool
}

fn fred_client(target: Target<'_>, test: Test<'_>) {
    let runtime = runtime();
    let pool = runtime.block_on(fred_pool(target, 1));
    test(&mut OnRuntime(&runtime, Fred(pool.next())));
}

fn with_fred_pool(target: Target<'_>, test: Test<'_>) {
    let runtime = runtime();
    let pool = runtime.block_on(fred_pool(target, 3));
    test(&mut OnRuntime(&runtime, Fred(&pool)));
}

/// `rustis` speaks only RESP3.
fn with_rustis(target: Target<'_>, test: Test<'_>) {
    let (url, is_cluster) = match target {
        Target::Resp2(_) => return,
        Target::Resp3(server) => (url_of("redis", server), false),
        Target::Cluster(cluster) => (url_of("redis+cluster", &cluster.nodes[0]), true),
    };
    let runtime = runtime();
    let client = runtime.block_on(rustis::client::Client::connect(url)).unwrap();
    test(&mut OnRuntime(&runtime, Rustis { client: &client, is_cluster }));
}

fn url_of(scheme: &str, node: &Server) -> String {
    format!("{scheme}://127.0.0.1:{}", node.port)
}
