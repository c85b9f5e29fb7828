//! Connections for tests and benchmarks.
//!
//! The `redis` crate's async connections give up after half a second, which a busy machine exceeds.
//! These wait.

use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig, MultiplexedConnection};
use redis::cluster::{ClusterClient, ClusterClientBuilder};
use redis::{AsyncConnectionConfig, Client, ConnectionLike, RedisResult, Value};

const PATIENCE: Duration = Duration::from_secs(60);

/// Runs a future on a runtime of its own.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.expect("a runtime").block_on(future)
}

/// A multiplexed connection.
pub async fn multiplexed(client: &Client) -> MultiplexedConnection {
    let config = AsyncConnectionConfig::new()
        .set_connection_timeout(Some(PATIENCE))
        .set_response_timeout(Some(PATIENCE));
    client.get_multiplexed_async_connection_with_config(&config).await.expect("the server is up")
}

/// A connection that reconnects at once.
pub async fn manager(client: &Client) -> ConnectionManager {
    let config = ConnectionManagerConfig::new()
        .set_connection_timeout(Some(PATIENCE))
        .set_response_timeout(Some(PATIENCE))
        .set_max_delay(Duration::from_millis(20));
    client.get_connection_manager_with_config(config).await.expect("the server is up")
}

/// A cluster client that retries at once.
pub fn cluster(builder: ClusterClientBuilder) -> ClusterClient {
    let builder = builder.connection_timeout(PATIENCE).response_timeout(PATIENCE);
    builder.min_retry_wait(1).max_retry_wait(20).build().expect("valid URLs")
}

/// A real connection that counts its round trips. It leaves out the question whether it is a cluster's,
/// which only a wrapper is asked.
pub struct Counted {
    con: redis::Connection,
    trips: usize,
}

impl Counted {
    /// How many round trips `work` makes on `con`.
    pub fn trips(con: redis::Connection, work: impl FnOnce(&mut Self)) -> usize {
        let mut counted = Self { con, trips: 0 };
        work(&mut counted);
        counted.trips
    }
}

impl ConnectionLike for Counted {
    fn req_packed_command(&mut self, command: &[u8]) -> RedisResult<Value> {
        self.trips += usize::from(!command.ends_with(b"CLUSTER\r\n$5\r\nSLOTS\r\n"));
        self.con.req_packed_command(command)
    }

    fn req_packed_commands(
        &mut self,
        all: &[u8],
        skip: usize,
        keep: usize,
    ) -> RedisResult<Vec<Value>> {
        self.trips += 1;
        self.con.req_packed_commands(all, skip, keep)
    }

    fn get_db(&self) -> i64 {
        self.con.get_db()
    }

    fn check_connection(&mut self) -> bool {
        self.con.check_connection()
    }

    fn is_open(&self) -> bool {
        self.con.is_open()
    }
}
