//! Lost replies and dropped futures.

use fred::prelude::LuaInterface;
use redis_script::client::{AsyncTransport, Fred, Transport};
use redis_script::{ErrorKind, Value, batch, redis_script};
use test_servers::{Cluster, Program, Server};

use crate::clients::{Target, fred_pool};
use crate::evaluate;

/// A server that limits its output drops the client instead of sending this reply.
#[redis_script]
fn lose_reply(#[key] runs: &str) -> Value {
    "redis.call('INCR', KEYS[1]); return string.rep('x', 2^21)"
}

#[test]
fn a_call_whose_reply_is_lost_is_not_sent_again() {
    let server = Server::start(&Program::newest());
    server.limit_output();
    for target in [Target::Resp2(&server), Target::Resp3(&server)] {
        target.with_each_client(|_, con| {
            let error = con.run(lose_reply("runs")).unwrap_err();
            assert_eq!((error.kind(), error.code()), (ErrorKind::Connection, None), "{error}");
            // A client that reconnects would resend before it sends this.
            _ = con.run(evaluate("return 1"));
            assert_eq!(server.run::<u8>("GET runs"), 1);
        });
    }
}

#[tokio::test]
async fn on_a_cluster_fred_resends_no_more_than_for_its_own_call() {
    let cluster = Cluster::start(&Program::newest());
    cluster.nodes.iter().for_each(Server::limit_output);
    let pool = fred_pool(Target::Cluster(&cluster), 1).await;
    Fred(&pool).run_async(lose_reply::load()).await.unwrap();
    Fred(&pool).run_async(lose_reply("{b}ours")).await.unwrap_err();
    pool.evalsha::<(), _, _, _>(lose_reply::SHA1, "{b}theirs", ()).await.unwrap_err();
    let (ours, theirs): (u8, u8) = cluster.nodes[0].run("MGET {b}ours {b}theirs");
    assert!(ours <= theirs, "{ours} runs against {theirs}");
}

#[test]
fn a_dropped_future_leaves_the_connection_usable() {
    let server = Server::start(&Program::newest());
    for target in [Target::Resp2(&server), Target::Resp3(&server)] {
        target.with_each_client(|_, con| {
            server.run::<()>("CLIENT PAUSE 60000 WRITE");
            con.abandon(evaluate("return 0"));
            server.run::<()>("CLIENT UNPAUSE");
            for number in 1..=4 {
                let reply = con.run(evaluate(&format!("return {number}")));
                assert_eq!(reply.unwrap(), Value::Int(number));
            }
        });
    }
}

/// It fills the server, so that a second attempt is refused.
#[redis_script]
fn fill_and_lose_reply(#[key] runs: &str, #[key] ballast: &str) -> Value {
    "#!lua
    redis.call('INCR', KEYS[1])
    redis.call('SETRANGE', KEYS[2], 2^25, 'x')
    return string.rep('x', 2^21)"
}

#[test]
fn a_transaction_that_ran_is_never_called_aborted() {
    let (server, cluster) = (Server::start(&Program::newest()), Cluster::start(&Program::newest()));
    for (target, node) in
        [(Target::Resp3(&server), &server), (Target::Cluster(&cluster), &cluster.nodes[0])]
    {
        node.limit_output();
        node.run::<()>("CONFIG SET maxmemory 20mb");
        target.with_each_client(|_, con| {
            let members = (fill_and_lose_reply("{b}runs", "{b}ballast"),);
            let error = con.run(batch(members).atomic()).unwrap_err();
            assert_eq!(node.run::<u8>("GET {b}runs"), 1);
            assert!(matches!(error.kind(), ErrorKind::Connection | ErrorKind::Server), "{error}");
        });
    }
}
