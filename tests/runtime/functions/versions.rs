//! Two versions of one library side by side.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use redis::ConnectionLike;
use redis_script::batch;
use test_servers::{Cluster, Server};

use super::{both_families, libraries, new, old, on_each_server};
use crate::any_server;

const KEYS: [&str; 3] = ["a", "b", "c"];

/// Calls either version at random, alone and in batches. Returns what the acknowledged calls logged.
fn call_at_random(seed: u64, con: &mut dyn ConnectionLike) -> Vec<String> {
    let (mut rng, mut logged) = (fastrand::Rng::with_seed(seed), Vec::new());
    for id in (seed * 1000..).step_by(2).take(150) {
        let key = KEYS[rng.usize(..KEYS.len())];
        let versions = [(); 2].map(|()| if rng.bool() { "old" } else { "new" });
        let calls = [0, 1].map(|at| match versions[at] {
            "old" => old::append(key, id + at as u64),
            _ => new::append(key, id + at as u64),
        });
        let replies = match rng.u8(..3) {
            0 => calls.iter().map(|call| Ok(call.invoke(con).unwrap())).collect(),
            1 => batch(calls).invoke(con).unwrap(),
            _ => match batch(calls).atomic().invoke(con) {
                Ok(replies) => replies,
                // A sync cluster connection gives only the first error, so each may have run or not.
                Err(error) => {
                    assert!(error.to_string().contains("Function not found"), "{error}");
                    logged.extend(
                        (id..).zip(versions).map(|(id, version)| format!("?{version}:{id}")),
                    );
                    continue;
                }
            },
        };
        for ((id, version), reply) in (id..).zip(versions).zip(replies) {
            match reply {
                Ok(ran) => {
                    assert_eq!(ran, version);
                    logged.push(format!("{version}:{id}"));
                }
                Err(error) => assert!(error.to_string().contains("did not run"), "{error}"),
            }
        }
    }
    logged
}

fn assert_each_ran_its_own_text_once<C: ConnectionLike>(
    nodes: &[Server],
    connect: impl Fn() -> C + Sync,
) {
    let is_done = AtomicBool::new(false);
    let results: Vec<_> = thread::scope(|scope| {
        scope.spawn(|| {
            for node in nodes.iter().cycle().take_while(|_| !is_done.load(Ordering::Relaxed)) {
                node.run::<()>("FUNCTION FLUSH");
                thread::sleep(Duration::from_millis(3));
            }
        });
        let connect = &connect;
        let callers = (0..6).map(|seed| scope.spawn(move || call_at_random(seed, &mut connect())));
        let results = callers.collect::<Vec<_>>().into_iter().map(ScopedJoinHandle::join).collect();
        is_done.store(true, Ordering::Relaxed);
        results
    });
    let (unsure, mut acknowledged): (Vec<_>, Vec<_>) =
        results.into_iter().flat_map(Result::unwrap).partition(|entry| entry.starts_with('?'));
    let list = |key| redis::Cmd::lrange(key, 0, -1).query::<Vec<String>>(&mut connect()).unwrap();
    let mut ran: Vec<_> = KEYS.into_iter().flat_map(list).collect();
    ran.sort();
    assert!(ran.windows(2).all(|pair| pair[0] != pair[1]), "a call ran twice");
    ran.retain(|entry| !unsure.contains(&format!("?{entry}")));
    acknowledged.sort();
    assert_eq!(ran, acknowledged);
    assert!(ran.len() > 900, "only {} of 1800 calls ran", ran.len());
    assert!(nodes.iter().map(|node| node.calls("function|load")).sum::<u64>() > 10);
}

#[test]
fn between_flushes_no_call_runs_the_other_text_and_none_runs_twice() {
    on_each_server(|server| {
        assert_each_ran_its_own_text_once(std::slice::from_ref(server), || server.connect());
    });
    for program in both_families() {
        let cluster = Cluster::start(&program);
        assert_each_ran_its_own_text_once(&cluster.nodes, || cluster.connect());
    }
}

fn load_by_hand(server: &Server, library: &str, function: &str) {
    let text =
        format!("#!lua name={library}\nredis.register_function('{function}', function() end)");
    redis::cmd("FUNCTION").arg("LOAD").arg(text).exec(&mut server.connect()).unwrap();
}

#[test]
fn prune_deletes_only_other_versions_and_an_old_instance_recovers() {
    on_each_server(|server| {
        let con = &mut server.resp3_client().get_connection().unwrap();
        let look_alikes = [
            ("journal", "a"),
            ("journal_v2", "_v2"),
            ("journal_0123456789abcdef", "b"),
            ("journal_v2_1123456789abcdef", "_1123456789abcdef"),
            ("Journal_2123456789abcdef", "_2123456789abcdef"),
        ];
        for (library, function) in look_alikes {
            load_by_hand(server, library, function);
        }
        new::keyless().invoke(con).unwrap();
        let kept = libraries(server);
        old::keyless().invoke(con).unwrap();

        assert_eq!(new::LIBRARY.prune().invoke(con).unwrap(), [old::LIBRARY.name()]);
        assert_eq!(libraries(server), kept);
        assert!(new::LIBRARY.prune().invoke(&mut server.connect()).unwrap().is_empty());
        assert_eq!(old::append("log", 1).invoke(con).unwrap(), "old");
    });
}

#[test]
fn the_names_are_those_on_the_server() {
    let server = any_server();
    old::LIBRARY.load().invoke(&mut server.connect()).unwrap();
    assert_eq!(server.run::<i64>(&format!("FCALL {} 0", old::keyless::NAME)), 7);
    let line = old::length("k").to_redis_cli().unwrap();
    assert!(line.contains("FCALL_RO") && line.contains(old::length::NAME), "{line}");
}
