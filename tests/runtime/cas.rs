//! Compare-and-set gives the same results natively and by the fallback.

use std::thread;
use std::time::Duration;

use fastrand::Rng;
use redis::{Cmd, Connection, ConnectionLike, Value};
use redis_script::ErrorKind;
use redis_script::cas::{Cas, Digest, Expect, Outcome};
use redis_script_tests::connect::{self, block_on};
use test_servers::{Cluster, Program, Release, Server, on_each_server};

use crate::any_server;

const KEYS: [&[u8]; 3] = [b"{k}a", b"{k}b", b"{k}\xff\0"];
const VALUES: [&[u8]; 5] = [b"", b"1", b"01", b"a\0b", b"\xff\x01"];
const HOUR: Duration = Duration::from_secs(3600);

/// Makes one random operation, and describes its result and the keys afterwards.
fn step(rng: &mut Rng, cas: &Cas, con: &mut dyn ConnectionLike) -> String {
    let (key, other) = (rng.choice(KEYS).unwrap(), rng.choice(KEYS).unwrap());
    let (value, operand) = (rng.choice(VALUES).unwrap(), rng.choice(VALUES).unwrap());
    let digest = Digest::of(operand);
    let expect = [
        Expect::value(operand),
        Expect::not_value(operand),
        Expect::digest(digest),
        Expect::not_digest(digest),
    ];
    let (expect, time) = (rng.choice(expect).unwrap(), HOUR * rng.u32(..3));
    let (set, many) =
        (cas.set(key, value, expect.clone()), cas.set_many([(key, value), (other, operand)]));
    let many =
        rng.choice([many.clone().if_none_exist(), many.clone().if_all_exist(), many]).unwrap();
    let outcome = match rng.u8(..12) {
        0 | 1 => set.invoke(con),
        2 => set.keep_ttl().invoke(con),
        3 => set.expire_in(time).invoke(con),
        4..7 => cas.delete(key, expect).invoke(con),
        7 => cas.create(key, value).expire_in(time).invoke(con),
        8 => many.invoke(con),
        9 => many.keep_ttl().invoke(con),
        10 => many.expire_in(time).invoke(con),
        _ => {
            Cmd::del(key).exec(con).unwrap();
            Cmd::sadd(other, 1).exec(con).map_or(Ok(Outcome::Conflict), |()| Ok(Outcome::Applied))
        }
    };
    let outcome =
        outcome.map_err(|error| (error.code().map(String::from), error.to_string(), error.kind()));
    let state = KEYS.map(|key| {
        let value =
            cas.read::<Vec<u8>>(key).invoke(con).map_err(|error| error.code().map(String::from));
        (value, (Cmd::ttl(key).query::<i64>(con).unwrap() + 1800) / 3600)
    });
    format!("{outcome:?} {state:?}")
}

fn history(cas: &Cas, con: &mut dyn ConnectionLike) -> Vec<String> {
    Cmd::del(&KEYS).exec(con).unwrap();
    let mut rng = Rng::with_seed(5);
    (0..1500).map(|_| step(&mut rng, cas, con)).collect()
}

#[track_caller]
fn assert_same(found: &[String], expected: &[String]) {
    for (index, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(found, expected, "step {index}");
    }
}

#[test]
fn every_server_agrees_with_the_native_commands() {
    let Some(newest) = Program::of(Release::Redis8_8) else { return };
    let native = Server::start(&newest);
    let expected = history(&Cas::new(), &mut native.connect());
    assert_eq!(native.calls("evalsha") + native.calls("eval"), 0);
    for part in ["Ok(Applied)", "Ok(Conflict)", "Err((Some(\"WRONGTYPE", "Err((None, \"an expiry"] {
        assert!(expected.iter().filter(|step| step.starts_with(part)).count() > 20, "{part}");
    }

    on_each_server(|server| {
        let cas = Cas::new();
        assert_same(
            &history(&cas, &mut server.resp3_client().get_connection().unwrap()),
            &expected,
        );
        if server.is(Release::Valkey9_1) {
            assert!(server.calls("delifeq") > 0 && server.calls("msetex") > 0);
        }
        // Having met only refusals, this `Cas` uses the fallback on the newest server too.
        if server.is(Release::Redis6_2) {
            let before = native.calls("delex");
            assert_same(&history(&cas, &mut native.connect()), &expected);
            assert!(native.calls("evalsha") > 0 && native.calls("delex") == before);
        }
    });
    for program in Program::all() {
        assert_same(&history(&Cas::new(), &mut Cluster::start(&program).connect()), &expected);
    }
}

#[test]
fn it_stays_right_when_an_older_server_takes_over() {
    let (Some(newest), Some(oldest)) =
        (Program::of(Release::Redis8_8), Program::of(Release::Redis6_2))
    else {
        return;
    };
    let (cas, mut server) = (Cas::new(), Server::start(&newest));
    let expected = history(&cas, &mut server.connect());
    server.program = oldest;
    server.restart();
    assert_same(&history(&cas, &mut server.connect()), &expected);
}

fn in_sixteen_threads(server: &Server, work: impl Fn(&mut Connection) + Sync) {
    thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| work(&mut server.connect()));
        }
    });
}

#[test]
fn sixteen_threads_lose_no_increment() {
    on_each_server(|server| {
        let cas = Cas::new();
        in_sixteen_threads(server, |con| {
            for _ in 0..25 {
                cas.update("updated", |old: Option<u32>| old.unwrap_or(0) + 1).invoke(con).unwrap();
            }
        });
        server.run::<()>("SET digested 0");
        in_sixteen_threads(server, |con| {
            let attempts = std::iter::repeat_with(|| {
                let (old, digest) = cas.read::<u32>("digested").invoke(con).unwrap().unwrap();
                cas.set("digested", old + 1, Expect::digest(digest)).invoke(con).unwrap()
            });
            assert_eq!(
                attempts.filter(|&outcome| outcome == Outcome::Applied).take(25).count(),
                25
            );
        });
        assert_eq!(server.run::<[u32; 2]>("MGET updated digested"), [400, 400]);
    });
}

#[test]
fn an_update_keeps_the_expiry_and_gives_up_in_time() {
    test_servers::with_each_program(|| {
        let (cas, server) = (Cas::new(), redis_script_testkit::Server::start());
        let on_key = |command| server.query::<u32>([command, "k"]).unwrap();
        let increment = |old: Option<u32>| old.unwrap_or(0) + 1;
        assert_eq!(server.run(cas.update("k", increment).expire_in(HOUR)).unwrap(), 1);
        server.advance(HOUR / 4);
        assert_eq!(server.run(cas.update("k", increment)).unwrap(), 2);
        assert_eq!(on_key("TTL"), 45 * 60);

        let disturbed = cas.update("k", |_: Option<u32>| on_key("INCR") + 100);
        assert_eq!(server.run(disturbed.attempts(3)).unwrap_err().kind(), ErrorKind::Contended);
        assert_eq!(on_key("GET"), 5);
    });
}

#[test]
fn many_keys_need_one_slot_but_have_no_other_limit() {
    on_each_server(|server| {
        let many = Cas::new().set_many((0..10_000).map(|number| (number, number))).expire_in(HOUR);
        assert_eq!(many.invoke(&mut server.connect()).unwrap(), Outcome::Applied);
        assert_eq!(server.run::<u32>("DBSIZE"), 10_000);
    });
    for program in Program::all() {
        let (cluster, cas) = (Cluster::start(&program), Cas::new());
        block_on(async {
            let con =
                &mut connect::cluster(cluster.builder()).get_async_connection().await.unwrap();
            let error = cas.set_many([("k1", 1), ("k2", 2)]).invoke_async(con).await.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::CrossSlot, "{program}: {error}");
            for key in ["a", "b", "c"] {
                assert_eq!(
                    cas.set_many([(key, 1)]).invoke_async(con).await.unwrap(),
                    Outcome::Applied
                );
                assert_eq!(
                    cas.update(key, |old: Option<u8>| old.unwrap() + 1)
                        .invoke_async(con)
                        .await
                        .unwrap(),
                    2
                );
                assert_eq!(
                    cas.delete(key, Expect::value(2)).invoke_async(con).await.unwrap(),
                    Outcome::Applied
                );
            }
        });
    }
}

#[test]
fn no_write_is_lost_after_its_slot_has_moved() {
    type Write = fn(&Cas, &mut dyn ConnectionLike) -> redis_script::Result<Outcome>;
    let writes: [(Write, Option<&str>); 8] = [
        (|cas, con| cas.set_many([("{a}k", "b"), ("{a}l", "b")]).invoke(con), Some("b")),
        (|cas, con| cas.set("{a}k", "b", Expect::value("a")).invoke(con), Some("b")),
        (|cas, con| cas.set("{a}k", "b", Expect::not_value("c")).invoke(con), Some("b")),
        (|cas, con| cas.set("{a}k", "b", Expect::digest(Digest::of("a"))).invoke(con), Some("b")),
        (
            |cas, con| cas.set("{a}k", "b", Expect::not_digest(Digest::of(""))).invoke(con),
            Some("b"),
        ),
        (|cas, con| cas.delete("{a}k", Expect::value("a")).invoke(con), None),
        (|cas, con| cas.delete("{a}k", Expect::not_value("c")).invoke(con), None),
        (|cas, con| cas.delete("{a}k", Expect::digest(Digest::of("a"))).invoke(con), None),
    ];
    for program in Program::all() {
        let (cluster, cas) = (Cluster::start(&program), Cas::new());
        // What a `Cas` has learnt on one server must not mislead it here.
        let single = Server::start(&program);
        assert_eq!(writes[0].0(&cas, &mut single.connect()).unwrap(), Outcome::Applied);

        let stale = writes.map(|_| cluster.connect());
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let client = connect::cluster(cluster.builder());
        let mut stale_async = runtime.block_on(client.get_async_connection()).unwrap();
        cluster.begin_migration("{a}", 2, 0);
        cluster.finish_migration("{a}", 2, 0);

        let stored = || cluster.nodes[0].run::<Option<String>>("GET {a}k");
        for ((write, expected), mut con) in writes.into_iter().zip(stale) {
            cluster.nodes[0].run::<()>("SET {a}k a");
            assert_eq!(write(&cas, &mut con).unwrap(), Outcome::Applied);
            assert_eq!(stored().as_deref(), expected, "{program}");
        }
        let many = cas.set_many([("{a}k", "c")]).invoke_async(&mut stale_async);
        assert_eq!(runtime.block_on(many).unwrap(), Outcome::Applied);
        assert_eq!(stored().as_deref(), Some("c"), "{program}");

        // A plain connection to the old owner follows no redirect, so it must fail.
        let direct = writes[0].0(&Cas::new(), &mut cluster.nodes[2].connect());
        assert_eq!(direct.unwrap_err().code(), Some("MOVED"));
        assert_eq!(cluster.nodes[2].run::<u32>("DBSIZE"), 0);
    }
}

#[test]
fn a_digest_is_the_servers_and_its_text_is_fixed() {
    assert_eq!(Digest::of("a").to_string(), "e6c632b61e964e1f");
    assert_eq!("E6C632B61E964E1F".parse::<Digest>().unwrap(), Digest::of("a"));
    for text in ["", "e6c632b61e964e1", "e6c632b61e964e1f0", "+6c632b61e964e1f", " 6c632b61e964e1f"]
    {
        assert_eq!(text.parse::<Digest>().unwrap_err().kind(), ErrorKind::Parse);
    }

    let Some(server) = Program::of(Release::Redis8_8).as_ref().map(Server::start) else { return };
    let (con, mut rng) = (&mut server.connect(), Rng::with_seed(6));
    for length in 0..300 {
        let value: Vec<_> = (0..length).map(|_| rng.u8(..)).collect();
        Cmd::set("k", &value).exec(con).unwrap();
        assert_eq!(Digest::of(value).to_string(), server.run::<String>("DIGEST k"));
    }
}

#[test]
fn a_value_of_another_type_is_an_error() {
    let server = any_server();
    server.run::<Value>("SET k text");
    let error = Cas::new().read::<u32>("k").invoke(&mut server.connect()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Reply);
}
