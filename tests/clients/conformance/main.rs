//! The same calls give the same results through every client, on real servers.

mod batches;
mod clients;
mod cluster;
mod error_cases;
mod errors;
mod faults;
mod functions;
mod modules;
mod replies;
mod stray_replies;

use clients::{Client, Connected, Target};
use redis_script::{Value, redis_script};
use test_servers::{Server, on_each_server};

#[redis_script(cluster)]
fn append(#[key] log: &str, entry: u64) -> u64 {
    "return redis.call('RPUSH', KEYS[1], ARGV[1])"
}

#[redis_script]
fn length(#[key] log: &str) -> u64 {
    "#!lua flags=no-writes
    return redis.call('LLEN', KEYS[1])"
}

#[redis_script]
fn evaluate(lua: &str) -> Value {
    "return assert(loadstring(ARGV[1]))()"
}

/// Runs `test` with each client on each server, over each protocol that the client has.
fn everywhere(mut test: impl FnMut(&Server, &Client, &mut dyn Connected)) {
    on_each_server(|server| {
        for target in [Target::Resp2(server), Target::Resp3(server)] {
            target.with_each_client(|client, con| test(server, client, con));
        }
    });
}

/// A member of a batch, whose words are separated by spaces.
fn command(words: &str) -> test_servers::Cmd {
    test_servers::Cmd::new().arg(words.split(' ').collect::<Vec<_>>()).clone()
}
