//! The names in `client` that the third release added. Add to this package; never edit it.

use redis_script::client::{
    Assume, AsyncOperation, AsyncTransport, Operation, Redis, Topology, Transport,
};
use redis_script::{batch, redis_script, Result};
use test_servers::{Program, Server};

#[redis_script]
fn count(#[key] counter: &str) -> u64 {
    "return redis.call('INCR', KEYS[1])"
}

fn twice<O: Operation + Clone>(operation: O, con: &mut redis::Connection) -> Result<O::Output> {
    Redis(&mut *con).run(operation.clone())?;
    Assume(Topology::Single, Redis(con)).run(operation)
}

async fn later<O: AsyncOperation>(
    operation: O,
    transport: impl AsyncTransport,
) -> Result<O::Output> {
    Assume(transport.topology(), transport).run_async(operation).await
}

#[tokio::test]
async fn generic_code_runs_any_operation() {
    let server = Server::start(&Program::newest());
    let con = &mut server.connect();
    assert_eq!(twice(count("n"), con).unwrap(), 2);
    assert_eq!(twice(batch((count("n"),)), con).unwrap().0.unwrap(), 4);
    assert!(![Topology::Cluster, Topology::Unknown].contains(&Redis(con).topology()));

    let patient =
        redis::AsyncConnectionConfig::new().set_response_timeout(None).set_connection_timeout(None);
    let client = server.client();
    let con = &mut client.get_multiplexed_async_connection_with_config(&patient).await.unwrap();
    assert_eq!(later(count("n"), Redis(con)).await.unwrap(), 5);
}
