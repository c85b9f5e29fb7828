//! Arguments, replies and the script cache.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use redis_script::client::Transport;
use redis_script::{ErrorKind, FromReply, Value, redis_script};

use crate::clients::Connected;
use crate::{append, evaluate, everywhere, length};

#[redis_script(allow(key_as_value))]
fn echo(#[keys] keys: &[&[u8]], #[args] args: &[&[u8]]) -> (Vec<Vec<u8>>, Vec<Vec<u8>>) {
    "return {KEYS, ARGV}"
}

#[track_caller]
fn assert_gives<T: FromReply + Debug + PartialEq>(
    con: &mut dyn Connected,
    lua: &str,
    expected: &T,
) {
    let reply = con.run(evaluate(&format!("return {lua}"))).unwrap();
    assert_eq!(T::from_reply(&reply).as_ref().ok(), Some(expected), "{lua} gave {reply:?}");
}

#[test]
fn every_shape_decodes_alike() {
    everywhere(|server, _, con| {
        assert_gives(con, "nil", &Value::Nil);
        assert_gives(con, "-2^53", &Value::Int(-(1 << 53)));
        assert_gives(con, "''", &Value::BulkString(vec![]));
        assert_gives(con, "'OK'", &Value::BulkString("OK".into()));
        assert_gives(con, "'QUEUED'", &Value::BulkString("QUEUED".into()));
        assert_gives(con, "{ok = 'OK'}", &Value::Okay);
        assert_gives(con, "{ok = 'fine'}", &Value::SimpleString("fine".into()));
        assert_gives(con, "{}", &Value::Array(vec![]));
        assert_gives(con, "{1, {'a', false}, {ok = 'OK'}}", &(1, ("a".to_owned(), None::<u8>), ()));
        assert_gives(con, "{true, false}", &(true, false));
        assert_gives(con, "redis.setresp(3) or {true, false}", &(true, false));
        assert_gives(con, "{{double = 1.5}, {double = -1 / 0}}", &(1.5, f64::NEG_INFINITY));
        assert_gives(
            con,
            "{map = {a = 1, b = 2}}",
            &BTreeMap::from([("a".to_owned(), 1), ("b".to_owned(), 2)]),
        );
        assert_gives(con, "{set = {[1] = true, [2] = true}}", &BTreeSet::from([1, 2]));
        if server.has_shebangs() {
            assert_gives(con, "{big_number = '-36893488147419103232'}", &-(1_i128 << 65));
            let verbatim = "{verbatim_string = {format = 'txt', string = 'hello'}}";
            assert_gives(con, verbatim, &"hello".to_owned());
        }
    });
}

#[test]
fn the_manual_shows_the_rustis_transport_that_is_tested() {
    assert!(include_str!("../../../docs/clients.md").contains(include_str!("clients/rustis.rs")));
}

#[test]
fn bytes_arrive_unchanged() {
    let (all, large): (Vec<u8>, _) = ((0..=255).collect(), vec![0xff; 100_000]);
    let (keys, args) = ([&all[..], b"", b"\r\n"], [&large[..], b"", b"true", &all]);
    everywhere(|_, _, con| {
        let (seen_keys, seen_args) = con.run(echo(&keys, &args)).unwrap();
        assert!(seen_keys == keys && seen_args == args);
    });
}

#[test]
fn the_body_is_sent_only_to_an_empty_cache() {
    everywhere(|server, _, con| {
        let call = append("log", 1);
        assert_eq!([(); 3].map(|()| con.run(&call).unwrap()), [1, 2, 3]);
        assert_eq!(["evalsha", "eval"].map(|name| server.calls(name)), [3, 1]);

        server.run::<()>("SCRIPT FLUSH");
        con.run(append::load()).unwrap();
        assert_eq!((con.run(call).unwrap(), server.calls("eval")), (4, 1));
    });
}

#[test]
fn a_no_writes_script_is_sent_as_one() {
    everywhere(|server, _, con| {
        let reply = con.run(length("log"));
        if server.has_shebangs() {
            assert_eq!(reply.unwrap(), 0);
            assert_eq!(["evalsha_ro", "eval_ro"].map(|name| server.calls(name)), [1, 1]);
        } else {
            assert_eq!(reply.unwrap_err().kind(), ErrorKind::Server);
        }
    });
}
