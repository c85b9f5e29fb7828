//! Batches on one server.

use redis::{Cmd, Value};
use redis_script::{ErrorKind, Result, batch, redis_script};
use redis_script_tests::connect::{Counted, block_on, manager, multiplexed};
use test_servers::{Server, on_each_server};

use crate::{any_server, append, append_other, assert_says, command, run};

#[redis_script("runtime/lua/unpack.lua")]
fn push_all();

#[redis_script("runtime/lua/patterns.lua")]
fn patterns();

/// Sends the batch sync and async, plain and atomic, each time on an empty server with an empty cache.
macro_rules! in_every_way {
    ($server:expr, $members:expr, $check:expr) => {
        for (atomic, client) in [false, true]
            .into_iter()
            .flat_map(|atomic| [(atomic, $server.client()), (atomic, $server.resp3_client())])
        {
            let fresh = || {
                $server.run::<()>("FLUSHALL");
                $server.run::<()>("SCRIPT FLUSH");
                if atomic { batch($members).atomic() } else { batch($members) }
            };
            $check(fresh().invoke(&mut client.get_connection().unwrap()).unwrap());
            $check(
                block_on(async { fresh().invoke_async(&mut multiplexed(&client).await).await })
                    .unwrap(),
            );
            $check(
                block_on(async { fresh().invoke_async(&mut manager(&client).await).await })
                    .unwrap(),
            );
        }
    };
}

fn log(server: &Server) -> Vec<u64> {
    server.run("LRANGE log 0 -1")
}

#[test]
fn each_member_has_its_own_result() {
    type Results = (
        Result<usize>,
        Result<Value>,
        Result<usize>,
        Result<Value>,
        Result<patterns::Reply>,
        Result<usize>,
    );
    on_each_server(|server| {
        let members = || {
            let (set, wrong) = (command("SET text 1"), command("LPUSH text 1"));
            (
                append("log", 1),
                set,
                append("text", 0),
                wrong,
                patterns("return 5"),
                append_other("log", 2),
            )
        };
        in_every_way!(server, members(), |(first, set, script, plain, reply, last): Results| {
            assert_eq!((first.unwrap(), set.unwrap(), last.unwrap()), (1, Value::Okay, 2));
            let script = script.unwrap_err();
            assert_eq!((script.code(), script.line()), (Some("WRONGTYPE"), Some(6)));
            assert_eq!(plain.unwrap_err().code(), Some("WRONGTYPE"));
            assert_eq!(reply.unwrap_err().kind(), ErrorKind::Reply);
            assert_eq!(log(server), [1, 2]);
        });
    });
}

#[test]
fn like_calls_run_in_order_even_around_a_flush_of_their_own() {
    let server = any_server();
    in_every_way!(
        server,
        (0..1000).map(|id| append("log", id)).collect::<Vec<_>>(),
        |lengths: Vec<Result<usize>>| {
            assert!(lengths.into_iter().map(Result::unwrap).eq(1..=1000));
            assert!(log(&server).into_iter().eq(0..1000));
        }
    );
    let members =
        || (append("log", 1), command("script flush"), append("log", 2), append_other("log", 3));
    in_every_way!(server, members(), |_| assert_eq!(log(&server), [1, 2, 3]));
    in_every_way!(server, Vec::<Cmd>::new(), |results: Vec<_>| assert!(results.is_empty()));
}

#[test]
fn a_batch_is_one_round_trip_of_nothing_but_its_members() {
    on_each_server(|server| {
        // These keys are in different slots, which one server does not mind.
        let members = || batch([append("a", 1), append_other("b", 1), append("c", 1)]);
        for batch in [members(), members().atomic()] {
            server.run::<()>("SCRIPT FLUSH");
            assert_eq!(Counted::trips(server.connect(), |con| _ = batch.invoke(con).unwrap()), 1);
        }
        let calls = ["eval", "evalsha", "multi", "exec", "rpush", "script|load"]
            .map(|name| server.calls(name));
        assert_eq!(calls, [4, 2, 1, 1, 6, 0]);
    });
}

#[test]
fn a_member_that_cannot_be_sent_stops_only_a_transaction() {
    let server = any_server();
    let members =
        || batch((append("log", 1), push_all("log", 0..8000), Cmd::new(), append("log", 2)));
    let error = members().atomic().invoke(&mut server.connect()).unwrap_err();
    assert_eq!((error.kind(), log(&server)), (ErrorKind::Argument, vec![]));

    let (_, too_long, empty, last) = members().invoke(&mut server.connect()).unwrap();
    assert_eq!([too_long.unwrap_err().kind(), empty.unwrap_err().kind()], [ErrorKind::Argument; 2]);
    assert_eq!((last.unwrap(), log(&server)), (2, vec![1, 2]));
}

#[test]
fn a_discarded_transaction_says_why() {
    on_each_server(|server| {
        let refused = || batch((append("log", 1), command("GET"))).atomic();
        let later =
            async { refused().invoke_async(&mut multiplexed(&server.client()).await).await };
        for error in
            [refused().invoke(&mut server.connect()).unwrap_err(), block_on(later).unwrap_err()]
        {
            assert_eq!(error.kind(), ErrorKind::Aborted);
            assert_says(&error, "the server refused member 2 (`GET`): ERR wrong number");
        }

        let con = &mut server.connect();
        command("WATCH watched").exec(con).unwrap();
        server.run::<()>("SET watched 1");
        let error = batch([append("log", 1)]).atomic().invoke(con).unwrap_err();
        assert_eq!((error.kind(), log(server)), (ErrorKind::Aborted, vec![]));
    });
}

#[test]
fn a_call_in_a_pipeline_survives_an_empty_cache() {
    on_each_server(|server| {
        let mut pipeline = redis::pipe();
        pipeline.atomic().set("k", 1).ignore();
        append("log", 1).add_to(&mut pipeline).unwrap();
        run("return 0").add_to(&mut pipeline).unwrap().ignore();
        patterns("return -3").add_to(&mut pipeline).unwrap();
        push_all("log", 0..8000).add_to(&mut pipeline).unwrap_err();
        assert_eq!(pipeline.query(&mut server.connect()), Ok((1, patterns::Reply::Code)));
    });
}
