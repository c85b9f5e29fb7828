//! Members that change the connection's state, and what a batch leaves behind on its connection.

use redis::{Cmd, Value};
use redis_script::{ErrorKind, batch};
use redis_script_tests::connect::{self, block_on, multiplexed};
use test_servers::{Cluster, Program, on_each_server};

use crate::{any_server, append, assert_says, command};

#[test]
fn a_transaction_refuses_a_member_that_changes_the_connection() {
    let server = any_server();
    let con = &mut server.connect();
    for words in [
        "MULTI",
        "exec",
        "DISCARD",
        "Watch k",
        "UNWATCH",
        "SUBSCRIBE a",
        "PUNSUBSCRIBE",
        "RESET",
        "QUIT",
        "MONITOR",
        "SELECT 1",
        "HELLO 3",
        "client reply off",
    ] {
        let members = || batch((append("log", 1), command(words))).atomic();
        let later =
            async { members().invoke_async(&mut multiplexed(&server.client()).await).await };
        for error in [members().invoke(con).unwrap_err(), block_on(later).unwrap_err()] {
            assert_eq!(error.kind(), ErrorKind::Argument, "{words}");
            assert_says(&error, "member 2");
        }
    }
    assert_eq!([server.calls("multi"), server.calls("eval")], [0, 0]);

    // These only look like such commands.
    let look_alikes = (command("CLIENT ID"), command("SET multi exec"), command("PUBLISH reset 1"));
    assert_eq!(batch(look_alikes).atomic().invoke(con).unwrap().1.unwrap(), Value::Okay);
}

#[test]
fn a_plain_batch_closes_its_own_transaction() {
    on_each_server(|server| {
        let con = &mut server.connect();
        for open in [&["multi", "INCR n"][..], &["MULTI", "EXEC", "MULTI"], &["MULTI", "DISCARD x"]]
        {
            let members: Vec<_> = open.iter().map(|words| command(words)).collect();
            let error = batch(members).invoke(con).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Argument);
            assert_says(&error, "`MULTI`");
        }
        assert_eq!(server.calls("multi"), 0);

        let (watched, _) = batch((command("WATCH log"), command("GET n"))).invoke(con).unwrap();
        assert_eq!(watched.unwrap(), Value::Okay);
        let closed = (command("MULTI"), append("log", 1), append("log", 2), command("EXEC"));
        let lengths = Value::Array(vec![Value::Int(1), Value::Int(2)]);
        assert_eq!(batch(closed).invoke(con).unwrap().3.unwrap(), lengths);
    });

    // Each member would go to a node of its own.
    let con = &mut Cluster::start(&Program::newest()).connect();
    let error = batch((command("MULTI"), append("log", 1), command("EXEC"))).invoke(con);
    assert_says(&error.unwrap_err(), "`atomic()`");
}

#[test]
fn an_empty_transaction_ends_a_watch() {
    let (server, cluster) = (any_server(), Cluster::start(&Program::newest()));
    let empty = || batch(Vec::<Cmd>::new()).atomic();
    let pairs: [[Box<dyn redis::ConnectionLike>; 2]; 2] = [
        [Box::new(server.connect()), Box::new(server.connect())],
        [Box::new(cluster.connect()), Box::new(cluster.connect())],
    ];
    for [mut con, mut other] in pairs {
        for key in ["a", "b", "c"] {
            command(&format!("WATCH {key}")).exec(&mut *con).unwrap();
            assert!(empty().invoke(&mut *con).unwrap().is_empty());
            append(key, 1).invoke(&mut *other).unwrap();
            let (length,) = batch((append(key, 2),)).atomic().invoke(&mut *con).unwrap();
            assert_eq!(length.unwrap(), 2);
        }
    }

    let con = &mut server.connect();
    command("WATCH a").exec(con).unwrap();
    server.run::<()>("DEL a");
    assert_eq!(empty().invoke(con).unwrap_err().kind(), ErrorKind::Aborted);
}

#[test]
fn only_keys_decide_a_transactions_slot() {
    for program in Program::all() {
        let cluster = Cluster::start(&program);
        let client = connect::cluster(cluster.builder());
        command("XGROUP CREATE {a}s streams $ MKSTREAM").exec(&mut cluster.connect()).unwrap();
        for words in ["PUBLISH b news", "XREADGROUP GROUP streams streams COUNT 1 STREAMS {a}s >"] {
            let members = || batch((command(words), append("{a}log", 1), command(words))).atomic();
            let later = async {
                members().invoke_async(&mut client.get_async_connection().await.unwrap()).await
            };
            for results in [members().invoke(&mut cluster.connect()), block_on(later)] {
                let (first, pushed, last) = results.unwrap();
                first.and(pushed).and(last).unwrap();
            }
        }
        assert_eq!(Cmd::llen("{a}log").query(&mut cluster.connect()), Ok(4));
    }
}
