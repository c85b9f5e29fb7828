//! A call on one server that lacks its library.

use std::sync::Barrier;
use std::thread;

use redis::{Client, Cmd};
use redis_script::client::{Command, Failure, Transport};
use redis_script::{Call, Error, ErrorKind, batch};
use redis_script_tests::connect::{Counted, block_on, multiplexed};
use test_servers::{Program, Release, Server, wait_until};

use super::{NOT_FOUND, libraries, log, new, old, on_each_server};
use crate::{any_server, append, assert_says};

#[test]
fn the_first_call_loads_the_library_and_runs_once() {
    on_each_server(|server| {
        for client in [server.client(), server.resp3_client()] {
            server.run::<()>("FUNCTION FLUSH");
            let con = client.get_connection().unwrap();
            let trips = Counted::trips(con, |con| {
                assert_eq!(old::append("log", 1).invoke(con).unwrap(), "old");
                assert_eq!(old::append("log", 2).invoke(con).unwrap(), "old");
            });
            assert_eq!(trips, 3 + 1);
            server.run::<()>("FUNCTION FLUSH");
            let length = block_on(async {
                old::length("log").invoke_async(&mut multiplexed(&client).await).await
            });
            assert_eq!(length.unwrap(), 2);
            assert_eq!(log(server, "log"), ["old:1", "old:2"]);
            server.run::<()>("DEL log");
        }
        assert_eq!(libraries(server), [old::LIBRARY.name()]);
        assert_eq!(server.calls("fcall_ro"), 4);
    });
}

#[test]
fn many_callers_at_once_each_run_once() {
    call_at_once(|id| old::append("log", id));
}

/// Sixteen callers miss the library together, ten times over.
pub(super) fn call_at_once(append: fn(u64) -> Call<String>) {
    let (server, start) = (any_server(), Barrier::new(16));
    thread::scope(|scope| {
        for id in 0..16 {
            let (mut con, start, server) = (server.connect(), &start, &server);
            scope.spawn(move || {
                let mut results = Vec::new();
                for _ in 0..10 {
                    if start.wait().is_leader() {
                        server.run::<()>("FUNCTION FLUSH");
                    }
                    start.wait();
                    results.push(append(id).invoke(&mut con));
                }
                assert!(results.iter().all(Result::is_ok), "{results:?}");
            });
        }
    });
    assert_eq!(log(&server, "log").len(), 160);
}

#[test]
fn a_function_that_says_it_is_missing_does_not_run_twice() {
    on_each_server(|server| {
        let con = &mut server.connect();
        let texts =
            ["{}", "-{}", "{}\r\n", "{}\0more", "ERR Function\nnot found", "Function not found"];
        for text in texts.map(|text| text.replace("{}", NOT_FOUND)) {
            server.run::<()>("FUNCTION FLUSH");
            let call = old::forge("log", &text);
            let mut errors = vec![call.invoke(con), call.invoke(con)];
            errors.extend(batch([call.clone()]).invoke(con).unwrap());
            errors.extend(batch([call]).atomic().invoke(con).unwrap());
            assert_eq!(log(server, "log").len(), 4, "{text:?}");
            for error in errors {
                assert_says(&error.unwrap_err(), "Function not found");
            }
            server.run::<()>("DEL log");
        }
    });
}

#[test]
fn batches_load_first_and_keep_their_order() {
    on_each_server(|server| {
        let con = &mut server.connect();
        let members = || {
            batch((
                old::append("log", 1),
                Cmd::rpush("log", "plain"),
                new::append("log", 2),
                append("log", 3),
            ))
        };
        for members in [members(), members().atomic()] {
            server.run::<()>("FUNCTION FLUSH");
            let (first, _, second, _) = members.invoke(con).unwrap();
            assert_eq!([first.unwrap(), second.unwrap()], ["old", "new"]);
            assert_eq!(log(server, "log"), ["old:1", "plain", "new:2", "3"]);
            server.run::<()>("DEL log");
        }
    });
}

#[test]
fn after_a_flush_inside_a_batch_only_its_last_calls_go_again() {
    let server = any_server();
    let flush = || redis::cmd("FUNCTION").arg("FLUSH").clone();
    let members =
        (flush(), old::append("log", 1), Cmd::rpush("log", "plain"), old::append("log", 2));
    let (_, stopped, _, last) = batch(members).invoke(&mut server.connect()).unwrap();
    assert_says(&stopped.unwrap_err(), "did not run");
    assert_eq!(last.unwrap(), "old");
    assert_eq!(log(&server, "log"), ["plain", "old:2"]);
}

#[test]
fn loading_keeps_a_watch() {
    let server = any_server();
    let con = &mut server.connect();
    redis::cmd("WATCH").arg("watched").exec(con).unwrap();
    server.run::<()>("SET watched 1");
    let error = batch([old::append("log", 1)]).atomic().invoke(con).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Aborted);
}

#[test]
fn nothing_more_is_sent_after_the_load_loses_its_connection() {
    struct LosesTheLoad(Vec<Vec<u8>>);

    impl Transport for LosesTheLoad {
        fn send(&mut self, command: &Command) -> Result<redis::Value, Failure> {
            self.0.extend(command.words().take(1).map(Vec::from));
            Err(command
                .name()
                .map_or(Failure::connection("timed out"), |_| Failure::server(NOT_FOUND)))
        }
    }

    let mut transport = LosesTheLoad(Vec::new());
    let error = (&mut transport).run(old::append("log", 1)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Connection);
    assert_eq!(transport.0, [&b"FCALL"[..], b"FUNCTION"]);
}

#[test]
fn add_to_never_loads() {
    let (server, mut pipeline) = (any_server(), redis::pipe());
    let con = &mut server.connect();
    old::append("log", 1).add_to(&mut pipeline).unwrap();
    assert_says(&pipeline.exec(con).unwrap_err(), "Function not found");
    old::LIBRARY.load().invoke(con).unwrap();
    assert_eq!(pipeline.query(con), Ok(("old".to_owned(),)));
}

#[test]
fn errors_name_the_file_the_line_and_the_function() {
    on_each_server(|server| {
        let con = &mut server.connect();
        server.run::<()>("SET text 1");
        let place = |error: &Error| {
            let (script, file) = (error.script().unwrap(), error.file().unwrap());
            format!(
                "{:?} {} {script} {file}:{}",
                error.kind(),
                error.code().unwrap(),
                error.line().unwrap()
            )
        };
        let error = old::append("text", 1).invoke(con).unwrap_err();
        assert_eq!(place(&error), "Lua WRONGTYPE append runtime/lua/library/shared.lua:2");
        let error = old::raise("log").invoke(con).unwrap_err();
        assert_eq!(place(&error), "Lua ERR raise runtime/lua/library/shared.lua:33");
        assert!(error.message().starts_with("attempt to index"), "{error}");
        server.run::<()>("RPUSH log 1");
        assert_eq!(old::raise("log").invoke(con).unwrap(), old::raise::Reply::Full);
    });
}

/// A call, a plain batch and an atomic one all say `words`, and the last runs nothing.
fn assert_cannot_load(server: &Server, client: &Client, code: &str, words: &str) {
    let con = &mut client.get_connection().unwrap();
    let members = || batch((old::length("secret"), Cmd::get("k")));
    let (in_batch, neighbour) = members().invoke(con).unwrap();
    neighbour.unwrap();
    let gets = server.calls("get");
    let atomic = members().atomic().invoke(con).unwrap_err();
    assert_eq!(server.calls("get"), gets);
    for error in [old::length("secret").invoke(con).unwrap_err(), in_batch.unwrap_err(), atomic] {
        assert_eq!((error.kind(), error.code()), (ErrorKind::Server, Some(code)), "{error}");
        assert_says(&error, "script `length`");
        assert_says(&error, words);
        assert!(!error.to_string().contains("secret"), "{error}");
    }
    assert_eq!(old::LIBRARY.load().invoke(con).unwrap_err().code(), Some(code));
}

#[test]
fn where_loading_is_impossible_the_error_says_what_to_do() {
    on_each_server(|server| {
        server.run::<()>("ACL SETUSER app on >pass ~* +@all -function");
        let app = Client::open(server.url().replace("//", "//app:pass@")).unwrap();
        assert_cannot_load(
            server,
            &app,
            "NOPERM",
            "run `old::LIBRARY.load()` as a user who has it",
        );

        server.run::<()>("CONFIG SET maxmemory 1");
        let error = old::length("log").invoke(&mut server.connect()).unwrap_err();
        assert_eq!(error.code(), Some("OOM"));
        assert_says(&error, "cannot be loaded");
        assert_says(&error, "raise `maxmemory`");
        server.run::<()>("CONFIG SET maxmemory 0");

        server.run::<()>("CONFIG SET repl-diskless-sync-delay 0");
        let port = server.port.to_string();
        let replica = Server::start_with(&server.program, &["--replicaof", "127.0.0.1", &port]);
        let is_up = || replica.run::<String>("INFO replication").contains("master_link_status:up");
        wait_until("the replica is in sync", is_up);
        assert_cannot_load(&replica, &replica.client(), "READONLY", "from its primary");

        // The deploy step mends both.
        old::LIBRARY.load().invoke(&mut server.connect()).unwrap();
        let app = &mut app.get_connection().unwrap();
        batch([old::append("log", 1)]).atomic().invoke(app).unwrap()[0].as_ref().unwrap();
        let length = || old::length("log").invoke(&mut replica.connect());
        wait_until("the replica has it", || length().is_ok_and(|length| length == 1));
    });
    if let Some(program) = Program::of(Release::Redis6_2) {
        let server = Server::start(&program);
        assert_cannot_load(&server, &server.client(), "ERR", "came with Redis 7.0");
    }
}
