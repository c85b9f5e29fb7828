//! An error has the same kind, code and place on every server.

use std::error::Error as _;

use redis::RedisError;
use redis_script::ErrorKind::{Connection, Lua, Reply, Server};
use redis_script::redis_script;
use test_servers::on_each_server;

use crate::{any_server, assert_says};

#[redis_script("runtime/lua/failures.lua", allow(key_type))]
fn fail();

const MAIN: &str = "runtime/lua/failures.lua";
const SECRET: &str = "hunter2";

#[test]
fn kinds_codes_and_lines_agree() {
    let cases = [
        ("command", Lua, "WRONGTYPE", Some((MAIN, 8)), "Operation against a key"),
        (
            "included",
            Lua,
            "WRONGTYPE",
            Some(("runtime/lua/includes/push.lua", 4)),
            "Operation against",
        ),
        ("value", Lua, "ERR", Some((MAIN, 10)), "value is not an integer"),
        ("arithmetic", Lua, "ERR", Some((MAIN, 11)), "attempt to perform arithmetic"),
        ("global", Lua, "ERR", Some((MAIN, 12)), "Script attempted to access nonexistent"),
        ("raised", Lua, "ERR", Some((MAIN, 13)), "BOOM now"),
        ("library", Lua, "ERR", Some((MAIN, 14)), "Expected object key"),
        ("unknown", Lua, "ERR", Some((MAIN, 15)), "Unknown"),
        ("returned", Server, "FULL", None, "the queue"),
        ("word", Server, "FULL", None, ""),
        ("table", Server, "FULL", None, "the queue"),
        ("caught", Server, "WRONGTYPE", None, "Operation against a key"),
        ("nested", Server, "FULL", None, "the queue"),
    ];
    on_each_server(|server| {
        for client in [server.client(), server.resp3_client()] {
            for (how, kind, code, place, start) in cases {
                let error = fail("k", how, SECRET)
                    .invoke(&mut client.get_connection().unwrap())
                    .unwrap_err();
                let found = (error.kind(), error.code(), error.file().zip(error.line()));
                assert_eq!(found, (kind, Some(code), place), "{how}: {:?}", error.source());
                assert!(error.message().starts_with(start), "{how}: {}", error.message());
                assert_eq!(RedisError::from(error).code(), Some(code), "{how}");
            }
        }
        // No rollback.
        assert_eq!(server.run::<String>("GET k"), SECRET);
    });
}

#[test]
fn an_error_reads_well_and_keeps_its_source() {
    let error = fail("k", "command", SECRET).invoke(&mut any_server().connect()).unwrap_err();
    let text = "script `fail` at runtime/lua/failures.lua:8: WRONGTYPE Operation against a key holding the wrong kind of value";
    assert_eq!(error.to_string(), text);
    assert_eq!(
        error.source().unwrap().downcast_ref::<RedisError>().unwrap().code(),
        Some("WRONGTYPE")
    );
    assert_says(&RedisError::from(error), text);
}

#[test]
fn no_argument_is_printed_even_when_the_script_echoes_it() {
    let call = fail("k", "echo", SECRET);
    let error = call.invoke(&mut any_server().connect()).unwrap_err();
    assert_eq!(error.kind(), Reply);
    assert_says(&error, "expected `u32`, but the reply is <a string of 7 bytes>");
    assert!(!format!("{call:?} {error:?} {error}").contains(SECRET));
}

#[test]
fn a_broken_connection_stays_an_io_error() {
    let mut server = any_server();
    let mut con = server.connect();
    server.stop();
    let error = fail("k", "command", SECRET).invoke(&mut con).unwrap_err();
    assert_eq!((error.kind(), error.code(), error.script()), (Connection, None, Some("fail")));
    assert!(RedisError::from(error).is_connection_dropped());
}

const RAISES: u32 = line!() + 3;
#[redis_script(allow(warnings))]
fn raise(how: &str, user: &str) {
    "if ARGV[1] == 'error' then error('unknown user ' .. ARGV[2]) end
    if ARGV[1] == 'assert' then assert(false, 'unknown user ' .. ARGV[2]) end
    if ARGV[1] == 'table' then error({err = 'NOUSER ' .. ARGV[2]}) end
    if ARGV[1] == 'level' then error('who is ' .. ARGV[2], 0) end
    return {err = 'NOUSER ' .. ARGV[2]}"
}

const RAISES_ONCE: u32 = line!() + 3;
#[redis_script(once, allow(warnings))]
fn raise_once(#[key] key: &str, user: &str) {
    "error('unknown user ' .. ARGV[1])"
}

#[test]
fn a_raised_text_with_a_line_break_or_a_nul_keeps_its_kind_and_line() {
    on_each_server(|server| {
        for user in ["a\r\n+x\r\n+y", "a\0b", "a\nb"] {
            for (line, how) in (RAISES..).zip(["error", "assert", "table", "level"]) {
                let error = raise(how, user).invoke(&mut server.connect()).unwrap_err();
                assert_eq!(error.kind(), Lua, "{how}: {error}");
                // Redis 6.2 loses a table's text, and its line with it.
                assert!(error.line() == Some(line) || (how == "table" && !server.has_shebangs()));
            }
            assert_eq!(
                raise("return", user).invoke(&mut server.connect()).unwrap_err().kind(),
                Server
            );

            let (call, con) = (raise_once("k", user), &mut server.connect());
            for error in [call.invoke(con).unwrap_err(), call.invoke(con).unwrap_err()] {
                assert_eq!((error.kind(), error.line()), (Lua, Some(RAISES_ONCE)), "{error}");
            }
            assert_eq!(
                crate::append("log", 1).invoke(con).map(drop).map_err(|it| it.kind()),
                Ok(())
            );
        }
    });
}

/// The manual says to drop such a connection.
#[test]
fn redis_sends_the_rest_of_a_raised_text_as_further_replies() {
    let server = any_server();
    let con = &mut server.connect();
    raise("error", "a\r\n:7\r\n+").invoke(con).unwrap_err();
    assert_eq!(crate::append("log", 1).invoke(con).unwrap(), 7);
}
