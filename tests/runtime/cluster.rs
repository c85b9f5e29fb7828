//! Slots, replicas and batches on a cluster.

use redis::cluster_read_routing::RandomReplicaStrategy;
use redis::{Cmd, Value};
use redis_script::{ErrorKind, Result, batch, redis_script};
use redis_script_analyzer::{Check, Options, check_text};
use redis_script_tests::connect::{self, block_on};
use test_servers::{Cluster, Program, wait_until};

use crate::{any_server, append, append_other, assert_says, echo, run};

#[redis_script("runtime/lua/echo.lua", cluster)]
fn pair(#[key] first: &str, #[key] second: &str);

#[redis_script("runtime/lua/tagged.lua", cluster)]
fn tagged();

#[redis_script("runtime/lua/role.lua")]
fn role();

/// Runs the batch on a sync and on an async connection, each time on an empty cluster with empty caches.
macro_rules! both_ways {
    ($cluster:expr, $client:expr, $batch:expr) => {{
        let fresh = || {
            for node in &$cluster.nodes[..3] {
                node.run::<()>("FLUSHALL");
                node.run::<()>("SCRIPT FLUSH");
            }
            $batch
        };
        [
            fresh().invoke(&mut $client.get_connection().unwrap()),
            block_on(async {
                fresh().invoke_async(&mut $client.get_async_connection().await.unwrap()).await
            }),
        ]
    }};
}

#[test]
fn hash_tags_are_the_servers() {
    let (cluster, server) = (Cluster::start(&Program::newest()), any_server());
    let (con, mut rng) = (&mut server.connect(), fastrand::Rng::with_seed(4));
    let mut key = || {
        (0..rng.usize(1..7)).map(|_| rng.choice(['{', '}', 'a', 'é']).unwrap()).collect::<String>()
    };
    let named = ["{}", "{}{a}", "{{a}}", "{a", "}{a}", "{a}{b}"].map(String::from);
    let (options, mut shared) = (Options { cluster: true, ..Options::default() }, 0);
    for first in named.into_iter().chain(std::iter::repeat_with(&mut key).take(300)) {
        for second in ["x{a}", "{{a}", "{}"] {
            let slots = [cluster.slot(&first), cluster.slot(second)];
            match pair(&first, second).invoke(con) {
                Ok(_) => assert_eq!(slots[0], slots[1], "{first} {second}"),
                Err(error) => assert_says(
                    &error,
                    &format!(
                        "`first` is in slot {}, but KEYS[2] `second` is in slot {};",
                        slots[0], slots[1]
                    ),
                ),
            }
            let header = format!("-- KEYS[1] a = {first}\n-- KEYS[2] b = {second}\nreturn KEYS");
            let report = check_text("".as_ref(), "a.lua", &header, &<_>::default(), &options);
            let crosses = report.findings.iter().any(|(_, it)| it.check == Some(Check::CrossSlot));
            assert_eq!(crosses, slots[0] != slots[1], "{header}");
            shared += usize::from(slots[0] == slots[1]);
        }
    }
    assert!(shared > 10, "{shared}");
}

#[test]
fn a_hole_that_moves_the_tag_fails_on_one_server_too() {
    let server = any_server();
    for (prefix, tag) in [("{x}", "t"), ("p", ""), ("p", "}")] {
        let error = tagged(prefix, tag).invoke(&mut server.connect()).unwrap_err();
        assert_eq!((error.kind(), error.code()), (ErrorKind::CrossSlot, Some("CROSSSLOT")));
        assert_says(&error, "KEYS[1] `first` (from `prefix`, `tag`) is in slot");
    }
    assert_eq!(server.calls("evalsha"), 0);
    assert_eq!(tagged("p", "t").invoke(&mut server.connect()).unwrap(), 0);
}

#[test]
fn calls_and_batches_reach_their_nodes() {
    for program in Program::all() {
        let cluster = Cluster::start(&program);
        let client = connect::cluster(cluster.builder());

        let error = echo(&[b"k1", b"k2"], &[]).invoke(&mut cluster.connect()).unwrap_err();
        assert_says(&error, "KEYS[1] `keys` is in slot 12706, but KEYS[2] `keys` is in slot 449");
        assert_eq!(redis::RedisError::from(error).code(), Some("CROSSSLOT"));

        // Each slot's calls see the lengths 1, 2, 3, whatever the other slots do.
        let call =
            |id| [append, append_other][usize::from(id % 3 == 0)](&format!("log{}", id % 20), id);
        for lengths in both_ways!(cluster, client, batch((0..200).map(call).collect::<Vec<_>>())) {
            assert!(
                lengths.unwrap().into_iter().map(Result::unwrap).eq((0..200).map(|id| id / 20 + 1))
            );
        }

        let mixed = || {
            (
                Cmd::set("a", 1),
                append("a", 1),
                append("b", 1),
                Cmd::del(&["a", "b", "c"]),
                append("b", 2),
                run("return 7"),
            )
        };
        for results in both_ways!(cluster, client, batch(mixed())) {
            let (_, wrong, _, deleted, length, keyless) = results.unwrap();
            assert_eq!(wrong.unwrap_err().code(), Some("WRONGTYPE"));
            assert_eq!(
                (deleted.unwrap(), length.unwrap(), keyless.unwrap()),
                (Value::Int(2), 1, Value::Int(7))
            );
        }

        // A first member without a key says nothing of where the transaction belongs.
        for tag in ["a", "b", "c"] {
            let key = format!("{{{tag}}}log");
            let members = || (run("return 7"), append(&key, 1), Cmd::llen(&key), append(&key, 2));
            for results in both_ways!(cluster, client, batch(members()).atomic()) {
                let (_, _, between, last) = results.unwrap();
                assert_eq!((between.unwrap(), last.unwrap()), (Value::Int(1), 2));
            }
        }

        let transactions = || cluster.nodes.iter().map(|node| node.calls("multi")).sum::<u64>();
        let before = transactions();
        for refusal in
            both_ways!(cluster, client, batch((append("k1", 1), Cmd::get("k2"))).atomic())
        {
            assert_says(
                &refusal.unwrap_err(),
                "KEYS[1] `log` of member 1 (`append`) is in slot 12706, but key 1 of member 2 (`GET`) is in slot 449",
            );
        }
        assert_eq!(transactions(), before);
    }
}

#[test]
fn a_script_without_writes_runs_on_a_replica() {
    let cluster = Cluster::start_with_replicas(&Program::newest());
    let client = connect::cluster(cluster.builder().read_routing_strategy(RandomReplicaStrategy));
    let con = &mut client.get_connection().unwrap();
    Cmd::set("k", "v").exec(con).unwrap();
    wait_until("the replica has the key", || role("k").invoke(con).unwrap().value.is_some());
    assert_eq!(role("k").invoke(con).unwrap().role, "slave");
    let reply = block_on(async {
        role("k").invoke_async(&mut client.get_async_connection().await.unwrap()).await
    });
    assert_eq!(reply.unwrap().role, "slave");
    assert_eq!(role("k").invoke(&mut cluster.connect()).unwrap().role, "master");

    // A transaction that writes belongs on the primary, although it starts with a read.
    for results in both_ways!(cluster, client, batch((role("{k}"), append("{k}log", 1))).atomic()) {
        let (read, length) = results.unwrap();
        assert_eq!((read.unwrap().role.as_str(), length.unwrap()), ("master", 1));
    }

    // A plain read cannot be sent another way, and a sync connection goes by it alone.
    let [sync, not_sync] =
        both_ways!(cluster, client, batch((Cmd::get("{k}"), append("{k}log", 1))).atomic());
    assert_eq!(sync.unwrap_err().code(), Some("READONLY"));
    assert_eq!(not_sync.unwrap().1.unwrap(), 1);
}
