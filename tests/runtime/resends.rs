//! What an error may say once a cluster client has sent a command twice.

use redis::Cmd;
use redis_script::cas::Cas;
use redis_script::{ErrorKind, Value, batch, redis_script};
use redis_script_tests::connect::{self, block_on};
use test_servers::{Cluster, Program};

use crate::{any_server, append, assert_says, command, run};

/// It fills the server, which then drops the client instead of sending the reply.
#[redis_script]
fn fill_and_lose_reply(#[key] runs: &str, #[key] ballast: &str) -> Value {
    "#!lua
    redis.call('INCR', KEYS[1])
    redis.call('SETRANGE', KEYS[2], 2^25, 'x')
    return string.rep('x', 2^21)"
}

#[test]
fn a_refusal_of_the_second_attempt_does_not_say_that_nothing_ran() {
    let cluster = Cluster::start(&Program::newest());
    let (client, node) = (connect::cluster(cluster.builder()), &cluster.nodes[0]);
    node.limit_output();
    node.run::<()>("CONFIG SET maxmemory 20mb");
    let call = || fill_and_lose_reply("{b}runs", "{b}ballast");
    let later = async {
        let con = &mut client.get_async_connection().await.unwrap();
        batch((call(),)).atomic().invoke_async(con).await.map(drop)
    };
    let con = &mut client.get_connection().unwrap();
    let ways: [Box<dyn FnOnce() -> _>; 2] = [
        Box::new(|| block_on(later)),
        Box::new(|| batch((call(),)).atomic().invoke(con).map(drop)),
    ];
    for way in ways {
        let error = way().unwrap_err();
        assert_eq!((error.kind(), node.run("GET {b}runs")), (ErrorKind::Server, 1), "{error}");
        assert_says(&error, "may have run");
        node.run::<()>("FLUSHALL");
    }

    // A single call's refusal claims nothing, and the manual warns of this case.
    let error = call().invoke(con).unwrap_err();
    assert_eq!((error.code(), node.run("GET {b}runs")), (Some("OOM"), 1));
}

#[test]
fn a_resent_transaction_has_lost_its_watch() {
    let cluster = Cluster::start(&Program::newest());
    let (con, node) =
        (&mut connect::cluster(cluster.builder()).get_connection().unwrap(), &cluster.nodes[0]);
    command("WATCH b").exec(con).unwrap();
    node.run::<()>("RPUSH b other");
    let error = batch((append("b", 1),)).atomic().invoke(con).unwrap_err();
    assert_eq!((error.kind(), node.run("LLEN b")), (ErrorKind::Aborted, 1));

    command("WATCH b").exec(con).unwrap();
    node.run::<()>("RPUSH b other");
    node.run::<()>("CLIENT KILL TYPE normal");
    assert_eq!(batch((append("b", 1),)).atomic().invoke(con).unwrap().0.unwrap(), 3);
}

#[test]
fn a_client_opens_a_connection_for_each_batch_and_so_has_no_watch() {
    let server = any_server();
    let client = &mut server.client();
    batch((command("WATCH log"),)).invoke(client).unwrap().0.unwrap();
    server.run::<()>("RPUSH log other");
    assert_eq!(batch((append("log", 1),)).atomic().invoke(client).unwrap().0.unwrap(), 2);
}

/// The manual warns of this, and so does the check `reserved_error`.
#[test]
fn a_scripts_own_noscript_is_taken_for_the_servers() {
    let server = any_server();
    let con = &mut server.connect();
    run::load().invoke(con).unwrap();
    run("redis.call('INCR', 'runs'); return {err = 'NOSCRIPT mine'}").invoke(con).unwrap_err();
    assert_eq!(server.run::<u8>("GET runs"), 2);
}

#[test]
fn a_scripts_own_crossslot_is_no_proof_that_it_did_not_run() {
    let error = run("return {err = 'CROSSSLOT mine'}").invoke(&mut any_server().connect());
    assert_eq!(error.unwrap_err().kind(), ErrorKind::Server);
}

#[test]
fn a_clone_with_other_options_is_not_taken_for_the_same_write() {
    let server = any_server();
    let (cas, con) = (Cas::once(), &mut server.connect());
    let minute = std::time::Duration::from_secs(60);
    let (one, many) = (cas.create("one", 1), cas.set_many([("many", 1)]));
    _ = (one.clone().invoke(con).unwrap(), many.clone().invoke(con).unwrap());
    for changed in [
        one.clone().expire_in(minute).invoke(con),
        many.clone().expire_in(minute).invoke(con),
        many.clone().if_none_exist().invoke(con),
    ] {
        assert_eq!(changed.unwrap_err().kind(), ErrorKind::TokenReused);
    }

    // Format 2 has zeros for the fingerprint.
    for marker in server.run::<Vec<Vec<u8>>>("KEYS *:once:*") {
        Cmd::set(marker, b"1\0\0\0\0\0\0\0\0\x01").exec(con).unwrap();
    }
    server.run::<()>("DEL one many");
    let outcomes = [one.invoke(con).unwrap(), many.invoke(con).unwrap()];
    assert_eq!(outcomes, [redis_script::cas::Outcome::Applied; 2]);
    assert_eq!(server.run::<u8>("EXISTS one many"), 0);
}
