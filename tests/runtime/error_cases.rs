//! A script's own errors as cases of its reply.

use redis_script::{ErrorKind, Value, batch, redis_script};
use test_servers::on_each_server;

use crate::{any_server, assert_says, on_each_protocol};
use cases::Reply;

#[redis_script("runtime/lua/error_cases.lua")]
pub fn cases();

const WAYS: [&str; 7] = ["error_reply", "table", "error", "level 0", "level 2", "assert", "again"];

#[test]
fn a_returned_or_raised_error_is_its_case_on_every_server() {
    on_each_protocol(|con| {
        for how in WAYS {
            for (text, expected) in [
                ("lock lost", Some(Reply::Lost)),
                ("lock lost at 12:00", Some(Reply::Lost)),
                ("Gone", Some(Reply::Gone)),
                ("Gone for good", Some(Reply::Gone)),
                ("ERR too late", Some(Reply::Coded)),
                ("lock lost!", None),
                ("lock", None),
                ("the lock lost", None),
                ("ERR lock lost", None),
                ("gone", None),
                ("too late now", None),
            ] {
                assert_eq!(cases(how, text).invoke(con).ok(), expected, "{how}: {text}");
            }
        }
        assert_eq!(cases("value", "lock lost").invoke(con).unwrap(), Reply::Other);
    });
}

#[test]
fn only_redis_6_loses_a_raised_table() {
    on_each_server(|server| {
        let reply = cases("raised table", "lock lost").invoke(&mut server.connect());
        assert_eq!(reply.ok(), server.has_shebangs().then_some(Reply::Lost));
    });
}

#[test]
fn an_error_that_the_script_did_not_make_stays_an_error() {
    on_each_protocol(|con| {
        for (how, words) in [
            ("command", "WRONGTYPE"),
            ("alone", "WRONGTYPE"),
            ("rename", "no such key"),
            ("lua", "attempt to"),
        ] {
            let error = cases(how, "").invoke(con).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Lua);
            assert_says(&error, words);
        }
        assert_eq!(cases("passed on", "").invoke(con).unwrap(), Reply::WrongType);
        assert_eq!(cases("error", "no such key").invoke(con).unwrap(), Reply::Missing);
    });
}

#[test]
fn batches_give_the_cases_too() {
    on_each_protocol(|con| {
        let members = || batch(WAYS.map(|how| cases(how, "lock lost")));
        for replies in [members().invoke(con), members().atomic().invoke(con)] {
            let replies: Vec<_> = replies.unwrap().into_iter().map(Result::unwrap).collect();
            assert_eq!(replies, WAYS.map(|_| Reply::Lost));
        }
    });
}

#[redis_script("runtime/lua/error_cases.lua")]
fn as_prose(how: &str, text: &str);

#[redis_script("runtime/lua/error_cases.lua")]
fn asked_for(how: &str, text: &str) -> asked_for::Reply;

#[test]
fn beside_written_parameters_the_cases_count_only_when_asked_for() {
    let server = any_server();
    let con = &mut server.connect();
    assert_eq!(as_prose("value", "a").invoke(con).unwrap(), Value::BulkString(b"a".into()));
    assert_eq!(as_prose("table", "Gone").invoke(con).unwrap_err().kind(), ErrorKind::Server);
    assert_eq!(asked_for("table", "Gone").invoke(con).unwrap(), asked_for::Reply::Gone);
}
