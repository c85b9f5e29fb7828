//! Plain and atomic batches on one server.

use redis_script::client::Transport;
use redis_script::{ErrorKind, Value, batch};

use crate::{append, command, evaluate, everywhere};

#[redis_script::redis_script]
fn set(#[key] text: &str) -> () {
    "return redis.call('SET', KEYS[1], 1)"
}

#[test]
fn each_member_of_a_plain_batch_has_its_own_result() {
    everywhere(|_, _, con| {
        let members = (
            append("log", 1),
            command("SET text 1"),
            append("text", 1),
            evaluate("return {ok = 'fine'}"),
            append("log", 2),
        );
        let (first, set, wrong, status, last) = con.run(batch(members)).unwrap();
        assert_eq!((first.unwrap(), set.unwrap(), last.unwrap()), (1, Value::Okay, 2));
        assert_eq!(status.unwrap(), Value::SimpleString("fine".into()));
        let wrong = wrong.unwrap_err();
        assert_eq!((wrong.kind(), wrong.code()), (ErrorKind::Lua, Some("WRONGTYPE")));

        let calls: Vec<_> = (0..200).map(|entry| append("long", entry)).collect();
        assert!(con.run(batch(calls)).unwrap().into_iter().map(Result::unwrap).eq(1..=200));
    });
}

#[test]
fn an_atomic_batch_is_a_transaction() {
    everywhere(|server, _, con| {
        let members = (append("log", 1), command("LLEN log"), evaluate("return {'a', {1}}"));
        let (first, length, nested) = con.run(batch(members).atomic()).unwrap();
        assert_eq!((first.unwrap(), length.unwrap()), (1, Value::Int(1)));
        let expected = vec![Value::BulkString("a".into()), Value::Array(vec![Value::Int(1)])];
        assert_eq!(nested.unwrap(), Value::Array(expected));
        assert_eq!(["multi", "exec"].map(|name| server.calls(name)), [1, 1]);

        let (only,) = con.run(batch((evaluate("return {7}"),)).atomic()).unwrap();
        assert_eq!(only.unwrap(), Value::Array(vec![Value::Int(7)]));
        con.run(batch((set("text"),)).atomic()).unwrap().0.unwrap();
        assert!(con.run(batch(Vec::<redis_script::Call<u64>>::new()).atomic()).unwrap().is_empty());
    });
}

/// The manual lists the clients that give a transaction's first error in place of its results.
fn keeps_results(client: &str) -> bool {
    !["redis 0.21", "redis 0.25", "fred", "rustis"].iter().any(|name| client.starts_with(name))
}

#[test]
fn a_failed_member_of_a_transaction_is_not_called_aborted() {
    everywhere(|server, client, con| {
        let members = (command("SET text 1"), append("log", 1), append("text", 1));
        let error = match con.run(batch(members).atomic()) {
            Ok((_, length, wrong)) => {
                assert!(keeps_results(client.name) && length.unwrap() == 1);
                wrong.unwrap_err()
            }
            Err(error) => {
                assert!(!keeps_results(client.name) && error.message().contains("may have run"));
                error
            }
        };
        assert_eq!((error.kind(), error.code()), (ErrorKind::Lua, Some("WRONGTYPE")));
        assert_eq!(server.run::<u8>("LLEN log"), 1);
    });
}

#[test]
fn a_refused_member_stops_a_transaction() {
    everywhere(|server, client, con| {
        let error = con.run(batch((append("log", 1), command("GET"))).atomic()).unwrap_err();
        // `fred` may have sent it twice, and the others give only the first error.
        let kind = if keeps_results(client.name) { ErrorKind::Aborted } else { ErrorKind::Server };
        assert_eq!(error.kind(), kind, "{error}");
        assert_eq!(server.run::<u8>("LLEN log"), 0);
        assert_eq!(con.run(append("log", 1)).unwrap(), 1);
    });
}

#[test]
fn a_changed_key_aborts_a_transaction() {
    everywhere(|server, client, con| {
        let watch = con.run(batch((command("WATCH log"), append("other", 1))));
        if client.name == "fred pool" {
            assert_eq!(watch.unwrap_err().kind(), ErrorKind::Argument);
            return assert_eq!(server.calls("watch") + server.calls("eval"), 0);
        }
        watch.unwrap().0.unwrap();
        server.run::<()>("RPUSH log other");
        let error = con.run(batch((append("log", 1),)).atomic()).unwrap_err();
        assert_eq!((error.kind(), server.run("LLEN log")), (ErrorKind::Aborted, 1));
    });
}
