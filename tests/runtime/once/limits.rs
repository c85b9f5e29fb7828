//! Where the promise of `once` ends or costs something. The manual lists each of these.

use std::time::Duration;

use redis::Client;
use redis_script::{ErrorKind, redis_script};
use redis_script_tests::connect;
use test_servers::{Cluster, Program, Release, Server, on_each_server, wait_until};

use super::{add, run};
use crate::{append, command};

#[test]
fn after_the_marker_expires_the_call_runs_again() {
    #[redis_script(once = "20ms")]
    fn count(#[key] counter: &str) -> u64 {
        "return redis.call('INCR', KEYS[1])"
    }

    let (server, call) = (redis_script_testkit::Server::start(), count("n"));
    for (milliseconds, total) in [(0, 1), (20, 1), (1, 2)] {
        server.advance(Duration::from_millis(milliseconds));
        assert_eq!(server.run(&call).unwrap(), total);
    }
}

#[test]
fn after_the_marker_is_evicted_the_call_runs_again() {
    on_each_server(|server| {
        let (call, con) = (add(b"n", 1), &mut server.connect());
        call.invoke(con).unwrap();
        for (policy, total) in [("noeviction", 1), ("volatile-lru", 2)] {
            server.run::<()>(&format!("CONFIG SET maxmemory-policy {policy}"));
            server.run::<()>("CONFIG SET maxmemory 1");
            assert!(command("SET more 1").exec(con).is_err());
            server.run::<()>("CONFIG SET maxmemory 0");
            assert_eq!(call.invoke(con).unwrap(), total);
        }
    });
}

#[test]
fn a_failover_keeps_the_marker_and_the_writes_together() {
    on_each_server(|primary| {
        let options = ["--replicaof", "127.0.0.1", &primary.port.to_string()];
        primary.run::<()>("CONFIG SET repl-diskless-sync-delay 0");
        let replica = Server::start_with(&primary.program, &options);
        wait_until("the replica is in sync", || {
            replica.run::<String>("INFO replication").contains("master_link_status:up")
        });
        let (kept, lost) = (add(b"kept", 1), add(b"lost", 1));
        // A body that stops replicating must not take the marker's reply with it.
        let quiet = run("redis.set_repl(redis.REPL_NONE); return 7");
        quiet.invoke(&mut primary.connect()).unwrap();
        kept.invoke(&mut primary.connect()).unwrap();
        wait_until("the replica has the write", || replica.run("EXISTS kept"));

        let con = &mut replica.connect();
        assert_eq!(lost.invoke(con).unwrap_err().code(), Some("READONLY"));
        replica.run::<()>("REPLICAOF NO ONE");
        lost.invoke(&mut primary.connect()).unwrap();

        // The first is replayed. The second runs anew, on data without its first run.
        assert_eq!([kept, lost].map(|call| call.invoke(con).unwrap()), [1, 1]);
        assert_eq!(replica.run::<[u8; 2]>("MGET kept lost"), [1, 1]);
        assert_eq!(quiet.invoke(con).unwrap(), redis::Value::Int(7));
    });
}

#[test]
fn new_calls_wait_while_their_slot_migrates() {
    let cluster = Cluster::start(&Program::newest());
    let con = &mut connect::cluster(cluster.builder().retries(2)).get_connection().unwrap();
    let (old, new) = (add(b"{a}n", 1), add(b"{a}n", 1));
    old.invoke(con).unwrap();
    append("{a}log", 1).invoke(con).unwrap();
    cluster.begin_migration("{a}n", 2, 0);

    for call in [&old, &new] {
        // With neither key left on it, the old node sends the call on to the new one, which refuses it.
        let error = call.invoke(con).unwrap_err();
        assert!(matches!(error.code(), Some("TRYAGAIN" | "ASK")), "{error}");
    }
    assert_eq!(append("{a}log", 1).invoke(con).unwrap(), 2);
    cluster.finish_migration("{a}n", 2, 0);
    assert_eq!([old, new].map(|call| call.invoke(con).unwrap()), [1, 2]);
}

#[test]
fn a_full_server_runs_nothing_new() {
    #[redis_script(once)]
    fn strict(#[key] key: &str) -> u8 {
        "#!lua\nreturn redis.call('DEL', KEYS[1])"
    }

    #[redis_script(once)]
    fn lenient(#[key] key: &str) -> u8 {
        "#!lua flags=allow-oom\nreturn redis.call('DEL', KEYS[1])"
    }

    on_each_server(|server| {
        let con = &mut server.connect();
        let (old, old_strict) = (add(b"n", 1), strict("other"));
        old.invoke(con).unwrap();
        _ = old_strict.invoke(con);
        server.run::<()>("CONFIG SET maxmemory 1");

        assert_eq!(old.invoke(con).unwrap(), 1);
        let error = run("return redis.call('DEL', 'n')").invoke(con).unwrap_err();
        assert_eq!(
            (error.kind(), error.code(), server.run("EXISTS n")),
            (ErrorKind::Server, Some("OOM"), true)
        );
        if server.has_shebangs() {
            assert_eq!(old_strict.invoke(con).unwrap_err().code(), Some("OOM"));
            let call = lenient("n");
            assert_eq!([(); 2].map(|()| call.invoke(con).unwrap()), [1, 1]);
        }
    });
}

#[test]
fn the_users_key_pattern_must_cover_the_marker() {
    on_each_server(|server| {
        let client = Client::open(server.url().replace("//", "//user:pass@")).unwrap();
        let attempt = |rights: &str| {
            server.run::<()>(&format!(
                "ACL SETUSER user reset on >pass +evalsha +eval +incrby {rights}"
            ));
            add(b"u:1", 1).invoke(&mut client.get_connection().unwrap())
        };
        for pattern in ["~u:1", "~u:?", "~*:1"] {
            assert_eq!(
                attempt(&format!("+get +set {pattern}")).unwrap_err().code(),
                Some("NOPERM")
            );
        }
        assert_eq!(attempt("+get ~u:*").unwrap_err().kind(), ErrorKind::Server);
        assert_eq!(attempt("+get +set ~u:*").unwrap(), 1);
    });
}

#[test]
fn script_kill_cannot_stop_it() {
    on_each_server(|server| {
        server.run::<()>("CONFIG SET lua-time-limit 1");
        let (mut looping, con) = (server.connect(), &mut server.connect());
        let caller = std::thread::spawn(move || run("while true do end").invoke(&mut looping));
        wait_until("the script runs", || command("PING").exec(con).is_err());
        assert_eq!(command("SCRIPT KILL").exec(con).unwrap_err().code(), Some("UNKILLABLE"));
        server.stop();
        assert_eq!(caller.join().unwrap().unwrap_err().kind(), ErrorKind::Connection);
    });
}

#[test]
fn a_body_that_selects_another_database_loses_its_reply() {
    on_each_server(|server| {
        let (call, con) = (run("redis.call('SELECT', 1); return 7"), &mut server.connect());
        assert_eq!(call.invoke(con).unwrap(), redis::Value::Int(7));
        assert_eq!(call.invoke(con).unwrap_err().kind(), ErrorKind::ReplyLost);
    });
}

#[test]
fn on_redis_6_a_body_can_still_write_after_reading_the_clock() {
    let Some(program) = Program::of(Release::Redis6_2) else { return };
    let server = Server::start_with(&program, &["--lua-replicate-commands", "no"]);
    let call =
        run("redis.replicate_commands(); return redis.call('SET', 'now', redis.call('TIME')[1])");
    assert_eq!(call.invoke(&mut server.connect()).unwrap(), redis::Value::Okay);
}
