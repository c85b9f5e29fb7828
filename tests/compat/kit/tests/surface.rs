//! Every public name of the test kit.

use std::fmt::{Debug, Display};
use std::time::{Duration, SystemTime};

use fred::prelude::{Builder, ClientLike, Config};
use proptest::prelude::*;
use redis_script::client::{AsyncTransport, Fred};
use redis_script::{batch, redis_script, Seconds};
use redis_script_testkit::{explore, Dump, Server, Trace};

const HOUR: Duration = Duration::from_secs(3600);

#[redis_script]
fn acquire(#[key] lock: &str, owner: &str, lease: Seconds) -> bool {
    "return redis.call('SET', KEYS[1], ARGV[1], 'NX', 'EX', ARGV[2]) ~= false"
}

#[redis_script(once)]
fn count(#[key] counter: &str) -> u64 {
    "return redis.call('INCR', KEYS[1])"
}

#[test]
fn the_types_keep_their_traits() {
    fn is_shared<T: Debug + Send + Sync + 'static>() {}
    fn prints<T: Clone + Debug + Display + Send + Sync + 'static>() {}
    fn compares<T: Eq>() {}
    is_shared::<Server>();
    prints::<Trace>();
    prints::<Dump>();
    compares::<Dump>();
}

#[test]
fn a_server_runs_moves_dumps_and_resets() -> redis_script::Result<()> {
    let server = Server::start_with(["--maxmemory", "100mb"]);
    let start = SystemTime::UNIX_EPOCH + Duration::from_secs(1_893_456_000);
    let empty: Dump = server.dump();
    assert_eq!(server.now(), start);
    assert!(server.run(acquire("door", "ann", Seconds(HOUR)))?);
    server.advance(2 * HOUR);
    assert_eq!(server.now(), start + 2 * HOUR);
    assert!(server.run(batch((acquire("door", "bob", Seconds(HOUR)),)))?.0?);
    assert_eq!(server.query::<String>(["GET", "door"])?, "bob");
    assert_eq!(server.query::<u64>(vec![b"TTL".to_vec(), b"door".to_vec()])?, 3600);
    assert_eq!(server.dump().keys().collect::<Vec<&[u8]>>(), [b"door"]);
    assert!(server.trace().to_string().contains("tests/surface.rs:16"));

    server.reset();
    assert_eq!((server.now(), server.dump()), (start, empty));
    assert_eq!(server.trace().to_string(), "");
    Ok(())
}

#[tokio::test]
async fn the_applications_own_client_is_traced() {
    let server = Server::start();
    let url: String = server.url();
    let client = Builder::from_config(Config::from_url(&url).unwrap()).build().unwrap();
    client.init().await.unwrap();
    assert!(Fred(&client).run_async(acquire("door", "ann", Seconds(HOUR))).await.unwrap());
    assert_eq!(Fred(&client).run_async(count("n")).await.unwrap(), 1);
    let trace = server.trace().to_string();
    for part in ["acquire", "owner", "tests/surface.rs:16", "tests/surface.rs:21"] {
        assert!(trace.contains(part), "{trace}");
    }
    assert!(!trace.contains("boxed"), "{trace}");
}

#[test]
fn explore_gives_each_sequence_a_reset_server() {
    let mut lengths = Vec::new();
    explore(any::<u8>(), |server: &Server, steps: &[u8]| {
        assert_eq!(server.query::<u64>(["INCR", "runs"]).unwrap(), 1);
        lengths.push(steps.len());
    });
    assert!(lengths.len() > 1 && lengths.iter().all(|&length| length <= 32));
}
