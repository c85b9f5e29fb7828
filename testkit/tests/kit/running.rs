//! `run`, `query` and the options.

use redis_script::{ErrorKind, Value, batch, redis_script};
use redis_script_testkit::Server;

use crate::{ask, connect};

#[redis_script]
fn count(#[key] counter: &str) -> u64 {
    "return redis.call('INCR', KEYS[1])"
}

#[test]
fn it_runs_calls_and_batches_on_the_server_of_its_url() {
    let server = Server::start();
    assert_eq!(server.run(count("n")).unwrap(), 1);
    let (n, m) = server.run(batch((count("n"), count("m"))).atomic()).unwrap();
    assert_eq!((n.unwrap(), m.unwrap()), (2, 1));
    assert_eq!(count("n").invoke(&mut connect(&server.url())).unwrap(), 3);
}

#[test]
fn a_query_that_fails_is_an_error() {
    let server = Server::start();
    server.run(count("n")).unwrap();
    assert_eq!(server.query::<Value>(["LLEN", "n"]).unwrap_err().code(), Some("WRONGTYPE"));
    assert_eq!(server.query::<Vec<u64>>(["GET", "n"]).unwrap_err().kind(), ErrorKind::Reply);
    assert_eq!(server.query::<Value>([""; 0]).unwrap_err().kind(), ErrorKind::Argument);
    for _ in 0..2 {
        assert_eq!(server.query::<Value>(["SHUTDOWN"]).unwrap_err().kind(), ErrorKind::Connection);
    }
}

#[test]
fn options_reach_the_server_but_cannot_take_it_off_loopback() {
    let options = ["--maxmemory", "9mb", "--requirepass", "p@ss/é", "--bind", "127.0.0.2"];
    let server = Server::start_with(options);
    let setting = |name| ask::<(String, String)>(&server, &format!("CONFIG GET {name}")).1;
    assert_eq!([setting("maxmemory"), setting("bind")], ["9437184", "127.0.0.1"]);
    assert_eq!(count("n").invoke(&mut connect(&server.url())).unwrap(), 1);
}
