//! Scripts with the option `once`.

mod cas;
mod limits;
mod replies;
mod transfers;

use redis::{Cmd, Value};
use redis_script::{Call, ErrorKind, OnceCall, batch, redis_script};
use redis_script_tests::connect::{block_on, multiplexed};
use test_servers::{Cluster, Program, Server, on_each_server};

use crate::{any_server, assert_says};

#[redis_script(once, cluster)]
fn add(#[key] counter: &[u8], step: u32) -> u64 {
    "return redis.call('INCRBY', KEYS[1], ARGV[1])"
}

/// `add`, as a later deploy has it.
#[redis_script(once = "24h")]
fn add_edited(#[key] counter: &[u8], step: u32) -> u64 {
    "local total = redis.call('INCRBY', KEYS[1], ARGV[1]); return total"
}

#[redis_script("runtime/lua/echo.lua", once)]
fn echo(#[keys] keys: &[&[u8]], #[args] args: &[&[u8]]) -> Vec<Vec<u8>>;

#[redis_script("runtime/lua/run.lua", once)]
fn run();

fn markers(server: &Server) -> Vec<Vec<u8>> {
    server.run("KEYS *once:*")
}

#[test]
fn a_token_runs_the_body_once() {
    on_each_server(|server| {
        let con = &mut server.connect();
        let call = add(b"n", 5);
        let later = async { call.invoke_async(&mut multiplexed(&server.client()).await).await };
        let replies = [call.invoke(con), Call::from(call.clone()).invoke(con), block_on(later)];
        assert_eq!(replies.map(Result::unwrap), [5; 3]);
        assert_eq!(add(b"n", 5).invoke(con).unwrap(), 10);

        let own = || add::Params { counter: b"n", step: 1 }.call().token("order 7");
        assert_eq!([own(), own()].map(|call| call.invoke(con).unwrap()), [11; 2]);
        assert_eq!(add(b"other", 1).token("order 7").invoke(con).unwrap(), 1);
        assert_eq!(server.run::<u8>("GET n"), 11);
    });
}

#[test]
fn a_token_serves_only_its_own_call() {
    on_each_server(|server| {
        let con = &mut server.connect();
        add(b"n", 5).token(7).invoke(con).unwrap();
        for other in [add(b"n", 6), add_edited(b"n", 5)] {
            assert_eq!(other.token(7).invoke(con).unwrap_err().kind(), ErrorKind::TokenReused);
        }
        assert_eq!(add(b"n", 5).token(7).invoke(con).unwrap(), 5);
        assert_eq!(server.run::<u8>("GET n"), 5);

        // The same bytes, divided in other ways.
        echo(&[b"k", b"a"], &[b"b"]).token(7).invoke(con).unwrap();
        for other in [echo(&[b"k"], &[b"a", b"b"]), echo(&[b"k", b"ab"], &[b""])] {
            assert_eq!(other.token(7).invoke(con).unwrap_err().kind(), ErrorKind::TokenReused);
        }
    });
}

#[test]
fn an_empty_token_is_refused() {
    let server = any_server();
    let error = add(b"n", 1).token("").invoke(&mut server.connect()).unwrap_err();
    assert_eq!((error.kind(), server.calls("evalsha")), (ErrorKind::Argument, 0));
    assert_says(&error, "script `add`: the token is empty");
}

#[test]
fn the_body_and_the_caller_see_only_their_own_keys_and_arguments() {
    on_each_server(|server| {
        let con = &mut server.connect();
        let lists: [&[&[u8]]; 3] = [&[], &[b""], &[b"a", b"\xff"]];
        for (keys, args) in lists.into_iter().flat_map(|keys| lists.map(|args| (keys, args))) {
            let (call, plain) = (echo(keys, args), crate::echo(keys, args));
            assert_eq!(call.invoke(con).unwrap(), plain.invoke(con).unwrap());
            assert!(call.keys().eq(plain.keys()) && call.args().eq(plain.args()));
        }
    });
    assert_eq!(add::NUM_KEYS, 1);
    assert_eq!(redis::Script::new(add::SOURCE).get_hash(), add::SHA1);
}

#[test]
fn a_marker_lives_as_long_as_the_option_says() {
    let server = redis_script_testkit::Server::start();
    for (call, seconds) in [(add(b"{n}", 1), 30 * 60), (add_edited(b"{n}", 1), 24 * 3600)] {
        server.reset();
        server.run(call.token("x")).unwrap();
        assert_eq!(server.query::<u32>(["TTL", "{n}:once:78"]).unwrap(), seconds);
    }
}

#[test]
fn a_marker_is_in_its_first_keys_slot() {
    let cluster = Cluster::start(&Program::newest());
    let (con, mut random) = (&mut cluster.connect(), fastrand::Rng::with_seed(1));
    let mut bytes = |least| {
        let length = random.usize(least..6);
        (0..length).map(|_| b"{{}}a:\0\xff"[random.usize(..8)]).collect::<Vec<_>>()
    };
    // The server refuses keys in two slots.
    for _ in 0..500 {
        let call = add(&bytes(0), 1).token(bytes(1));
        assert_eq!(call.invoke(con).unwrap(), call.invoke(con).unwrap());
    }
    assert!(cluster.nodes.iter().all(|node| markers(node).len() > 30));
}

#[test]
fn without_keys_the_token_picks_the_node() {
    let cluster = Cluster::start(&Program::newest());
    let con = &mut cluster.connect();
    for token in 0..30 {
        let call = run("return redis.call('TIME')").token(token);
        assert_eq!(call.invoke(con).unwrap(), call.invoke(con).unwrap());
    }
    let counts: Vec<_> = cluster.nodes.iter().map(|node| markers(node).len()).collect();
    assert!(counts.iter().sum::<usize>() == 30 && !counts.contains(&0), "{counts:?}");
}

#[test]
fn a_resent_batch_replays_its_calls_but_not_its_commands() {
    on_each_server(|server| {
        let con = &mut server.connect();
        let plain = batch((add(b"n", 1), add(b"n", 1), Cmd::incr("commands", 1)));
        for (round, members) in (1..).zip([plain.clone().atomic(), plain.clone(), plain.atomic()]) {
            let (first, second, command) = members.invoke(con).unwrap();
            assert_eq!(
                (first.unwrap(), second.unwrap(), command.unwrap()),
                (1, 2, Value::Int(round))
            );
        }

        let many: Vec<OnceCall<u64>> = (0..100).map(|_| add(b"many", 1)).collect();
        for many in [many.clone(), many] {
            assert!(batch(many).invoke(con).unwrap().into_iter().map(Result::unwrap).eq(1..=100));
        }
    });
}

#[test]
fn a_cluster_connections_resend_runs_nothing_twice() {
    #[redis_script("runtime/lua/lose_every_reply.lua", once)]
    fn lose_every_reply();

    let cluster = Cluster::start(&Program::newest());
    cluster.nodes.iter().for_each(Server::limit_output);
    let client = redis_script_tests::connect::cluster(cluster.builder());
    lose_every_reply("k").invoke(&mut client.get_connection().unwrap()).unwrap_err();
    assert_eq!(Cmd::get("k").query(&mut cluster.connect()), Ok(1));
}
