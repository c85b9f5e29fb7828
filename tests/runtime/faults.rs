//! Every acknowledged call runs exactly once, whatever happens to the servers; and where the `redis`
//! crate breaks that.

use std::time::Duration;

use redis::{Cmd, Value};
use redis_script::{ErrorKind, batch, redis_script};
use redis_script_tests::connect::{self, block_on, manager};
use test_servers::{Cluster, Program, Release, Server, on_each_server};

use crate::load::{Load, Record, Target, Way};
use crate::{any_server, append, append_other};

#[redis_script("runtime/lua/lose_reply.lua")]
fn lose_reply();

#[redis_script("runtime/lua/lose_every_reply.lua")]
fn lose_every_reply();

/// On the third, third, first and second primary.
const KEYS: [&str; 4] = ["{a}1", "{a}2", "{b}", "{c}"];

fn flush(server: &Server) {
    server.run::<()>("SCRIPT FLUSH");
}

fn evict(server: &Server) {
    let mut scripts = redis::pipe();
    for number in 0..600 {
        scripts.cmd("EVAL").arg(format!("return {number}")).arg(0);
    }
    scripts.exec(&mut server.connect()).unwrap();
}

#[track_caller]
fn assert_only(failures: &[Record], is_expected: impl Fn(&Record, &redis_script::Error) -> bool) {
    for record in failures {
        assert!(is_expected(record, record.result.as_ref().unwrap_err()), "{record:?}");
    }
}

#[test]
fn a_server_loses_its_scripts() {
    on_each_server(|server| {
        let failures = Load::during(Target::Server(&server.client()), &KEYS, |load| {
            for _ in 0..3 {
                (0..30).for_each(|_| flush(server));
                evict(server);
                load.goes_on();
            }
        });
        assert_only(&failures, |record, error| {
            record.way == Way::Plain && error.code() == Some("NOSCRIPT")
        });
    });
}

#[test]
fn a_loaded_script_is_never_evicted() {
    let Some(server) = Program::of(Release::Redis8_8).as_ref().map(Server::start) else { return };
    let con = &mut server.connect();
    append::load().invoke(con).unwrap();
    append_other("log", 1).invoke(con).unwrap();
    evict(&server);
    let exists = format!("SCRIPT EXISTS {} {}", append::SHA1, append_other::SHA1);
    assert_eq!(server.run::<Vec<bool>>(&exists), [true, false]);
}

#[test]
fn a_server_restarts() {
    for program in Program::all() {
        let mut server = Server::start_with(&program, &["--appendonly", "yes"]);
        let failures = Load::during(Target::Server(&server.client()), &KEYS, |_| server.restart());
        assert!(!failures.is_empty());
        assert_only(&failures, |_, error| {
            error.kind() == ErrorKind::Connection || error.to_string().contains("LOADING")
        });
    }
}

#[test]
fn a_cluster_loses_its_scripts_a_primary_and_a_slot() {
    for program in Program::all() {
        println!("on {program}");
        let mut cluster = Cluster::start_with_replicas(&program);
        assert_eq!(KEYS.map(|key| cluster.first_owner(key)), [2, 2, 0, 1]);
        // The default of 16 can run out during a migration, as the last test here shows.
        let client = connect::cluster(cluster.builder().retries(56));
        let under_load = |keys, fault: &mut dyn FnMut(&Load<'_>)| {
            Cmd::del(keys).exec(&mut client.get_connection().unwrap()).unwrap();
            Load::during(Target::Cluster(&client), keys, fault)
        };

        let failures = under_load(&KEYS, &mut |load| {
            for node in &cluster.nodes[..3] {
                (0..30).for_each(|_| flush(node));
                evict(node);
                load.goes_on();
            }
        });
        assert_only(&failures, |_, _| false);

        // The pause leaves no reply under way, which the `redis` crate would answer by resending.
        let failures = under_load(&KEYS, &mut |_| {
            cluster.nodes[2].run::<()>("CLIENT PAUSE 60000 WRITE");
            cluster.nodes[2].run::<()>("SAVE");
            cluster.nodes[2].restart();
        });
        assert_only(&failures, |_, error| {
            error.kind() == ErrorKind::Connection
                || matches!(error.code(), Some("CLUSTERDOWN" | "LOADING" | "EXECABORT"))
        });

        // A transaction cannot run while its keys are on both sides.
        let failures = under_load(&KEYS, &mut |load| {
            cluster.begin_migration(KEYS[0], 2, 0);
            flush(&cluster.nodes[0]);
            load.goes_on();
            cluster.finish_migration(KEYS[0], 2, 0);
        });
        assert!(!failures.is_empty());
        assert_only(&failures, |record, _| record.way == Way::Atomic);

        assert_only(&under_load(&KEYS, &mut |_| cluster.fail_over_to(3)), |_, _| false);

        let failures = under_load(&KEYS[..3], &mut |_| {
            cluster.nodes[1].stop();
            flush(&cluster.nodes[3]);
        });
        assert_only(&failures, |_, _| false);
    }
}

#[test]
fn a_batch_gives_up_on_a_silent_node_early() {
    let cluster = Cluster::start(&Program::newest());
    let client = cluster.builder().retries(0).response_timeout(Duration::from_secs(1));
    let con = &mut client.build().unwrap().get_connection().unwrap();
    let keys: Vec<_> = (0..120).map(|number| format!("log{number}")).collect();
    let is_silent: Vec<_> = keys.iter().map(|key| cluster.first_owner(key) == 1).collect();
    cluster.nodes[1].run::<()>("CLIENT PAUSE 600000 WRITE");

    let calls: Vec<_> = keys.iter().map(|key| append(key, 1)).collect();
    let mut errors = Vec::new();
    for (result, is_silent) in batch(calls).invoke(con).unwrap().into_iter().zip(is_silent) {
        assert_eq!(result.is_err(), is_silent, "{result:?}");
        errors.extend(result.err());
    }
    assert!(errors.len() > 30 && errors.iter().all(|error| error.kind() == ErrorKind::Connection));
    let was_sent = |error: &&redis_script::Error| !error.message().starts_with("not sent");
    // Usually one. The question who else is on that node may itself go to it, and is then asked again.
    assert!(errors.iter().filter(was_sent).count() < 15, "{errors:?}");
}

#[test]
fn a_cluster_connection_can_run_a_script_seventeen_times() {
    let cluster = Cluster::start(&Program::newest());
    cluster.nodes.iter().for_each(Server::limit_output);
    let con = &mut connect::cluster(cluster.builder()).get_connection().unwrap();
    assert_eq!(lose_every_reply("k").invoke(con).unwrap_err().kind(), ErrorKind::Connection);
    assert_eq!(Cmd::get("k").query(&mut cluster.connect()), Ok(17));
}

#[test]
fn only_cluster_connections_resend_after_a_lost_reply() {
    let server = any_server();
    server.limit_output();
    let error = block_on(async {
        lose_reply("k").invoke_async(&mut manager(&server.client()).await).await
    });
    assert_eq!((error.unwrap_err().kind(), server.run::<u32>("GET k")), (ErrorKind::Connection, 1));

    let cluster = Cluster::start(&Program::newest());
    cluster.nodes.iter().for_each(Server::limit_output);
    let client = connect::cluster(cluster.builder());
    assert_eq!(
        lose_reply("sync").invoke(&mut client.get_connection().unwrap()).unwrap(),
        Value::Int(2)
    );
    let reply = block_on(async {
        lose_reply("async").invoke_async(&mut client.get_async_connection().await.unwrap()).await
    });
    assert_eq!(reply.unwrap(), Value::Int(2));

    let con = &mut connect::cluster(cluster.builder().retries(0)).get_connection().unwrap();
    assert_eq!(lose_reply("once").invoke(con).unwrap_err().kind(), ErrorKind::Connection);
    assert_eq!(Cmd::get("once").query(&mut cluster.connect()), Ok(1));
}

#[test]
fn a_sync_cluster_connection_drops_a_transactions_results() {
    let cluster = Cluster::start(&Program::newest());
    let client = connect::cluster(cluster.builder());
    let transaction =
        || batch((Cmd::set("{a}text", 1), append("{a}text", 1), append("{a}log", 1))).atomic();

    let error = transaction().invoke(&mut cluster.connect()).unwrap_err();
    assert_eq!(error.code(), Some("WRONGTYPE"));

    // The last member has run before, and now runs again.
    let results = block_on(async {
        transaction().invoke_async(&mut client.get_async_connection().await.unwrap()).await
    });
    let (_, wrong, length) = results.unwrap();
    assert_eq!((wrong.unwrap_err().code(), length.unwrap()), (Some("WRONGTYPE"), 2));
}

#[tokio::test]
async fn a_pipeline_is_resent_during_a_migration_and_a_batch_is_not() {
    let cluster = Cluster::start(&Program::newest());
    let con = &mut connect::cluster(cluster.builder()).get_async_connection().await.unwrap();
    let calls = || [append("{a}stays", 1), append("{a}moves", 1)];
    batch(calls()).invoke_async(con).await.unwrap();
    cluster.begin_migration("{a}moves", 2, 0);

    let lengths = batch(calls()).invoke_async(con).await.unwrap();
    assert!(lengths.into_iter().map(Result::unwrap).eq([2, 2]));

    let mut pipeline = redis::pipe();
    for call in calls() {
        call.add_to(&mut pipeline).unwrap();
    }
    _ = pipeline.exec_async(con).await;
    assert!(cluster.nodes[2].run::<u32>("LLEN {a}stays") > 3);
}

#[tokio::test]
async fn redirects_can_use_up_an_async_connections_retries() {
    let cluster = Cluster::start(&Program::newest());
    let client = connect::cluster(cluster.builder().retries(2));
    let con = &mut client.get_async_connection().await.unwrap();
    let calls = || (0..12).map(|turn| append(KEYS[turn % 2 * 2], 1)).collect::<Vec<_>>();
    batch(calls()).invoke_async(con).await.unwrap();
    cluster.begin_migration(KEYS[0], 2, 0);

    // The calls on `{b}` go to the importing node too, and land between `ASKING` and its call.
    let mut results = Vec::new();
    for _ in 0..100 {
        let mut tasks = tokio::task::JoinSet::new();
        for call in calls() {
            let mut con = con.clone();
            tasks.spawn(async move { call.invoke_async(&mut con).await });
        }
        results.extend(tasks.join_all().await);
    }
    let failures: Vec<_> = results.iter().filter_map(|result| result.as_ref().err()).collect();
    assert!(!failures.is_empty());
    assert!(failures.iter().all(|error| error.code() == Some("ASK")), "{failures:?}");
    let runs = [KEYS[0], KEYS[2]]
        .map(|key| Cmd::llen(key).query::<usize>(&mut cluster.connect()).unwrap());
    assert_eq!(runs[0] + runs[1], 12 + results.len() - failures.len());
}
