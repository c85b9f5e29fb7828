//! Servers other than Redis and Valkey.

use redis_script::cas::{Cas, Expect, Outcome};
use redis_script::scan::Scan;
use redis_script::{Error, ErrorKind, Value, batch, redis_script};
use test_servers::{Program, Server};

use crate::{append, command};

#[redis_script("runtime/lua/failures.lua", allow(warnings))]
fn fail();

#[redis_script("runtime/lua/failures.lua", once, allow(warnings))]
fn fail_once();

#[redis_script(once)]
fn push(#[key] list: &str) -> (u64, bool, Option<u8>) {
    "return {redis.call('RPUSH', KEYS[1], 1), true, false}"
}

const SHEBANG_LINE: u32 = line!() + 3;
#[redis_script]
fn with_shebang(#[key] text: &str) -> Value {
    "#!lua flags=no-writes
    return redis.call('LLEN', KEYS[1])"
}

fn kvrocks() -> Option<Server> {
    Program::kvrocks().as_ref().map(Server::start)
}

#[test]
fn kvrocks_runs_scripts_batches_and_once() {
    let Some(server) = kvrocks() else { return };
    let con = &mut server.connect();
    assert_eq!(append("log", 1).invoke(con).unwrap(), 1);
    let members = || batch((append("log", 1), command("LLEN log"), append("log", 1)));
    assert_eq!(members().invoke(con).unwrap().2.unwrap(), 3);
    assert_eq!(members().atomic().invoke(con).unwrap().2.unwrap(), 5);

    let call = push("pushed");
    assert_eq!([(); 2].map(|()| call.invoke(con).unwrap()), [(1, true, None); 2]);
    assert_eq!(batch((call,)).atomic().invoke(con).unwrap().0.unwrap().0, 1);
    assert_eq!(server.run::<u8>("LLEN pushed"), 1);

    for cas in [Cas::new(), Cas::once()] {
        assert_eq!(cas.update("n", |old: Option<u8>| old.unwrap_or(0) + 1).invoke(con).unwrap(), 1);
        assert_eq!(cas.delete("n", Expect::value(1)).invoke(con).unwrap(), Outcome::Applied);
    }
    let pages = Scan::matching("lo*").pages(con).flat_map(|page| page.unwrap().keys);
    assert_eq!(pages.collect::<Vec<_>>(), [b"log"]);
}

#[redis_script(once, allow(warnings))]
fn refuse(#[key] key: &str, user: &str) {
    "return redis.error_reply('NOUSER ' .. ARGV[1])"
}

#[test]
fn kvrocks_keeps_its_protocol_and_its_replies_in_order() {
    let Some(server) = kvrocks() else { return };
    let con = &mut server.resp3_client().get_connection().unwrap();
    assert_eq!(refuse("k", "a\r\n:777").invoke(con).unwrap_err().message(), "a  :777");
    assert_eq!(Cas::new().set_many([("k", 1)]).invoke(con).unwrap(), Outcome::Applied);
    assert_eq!(command("HGETALL none").query(con), Ok(Value::Map(Vec::new())));
}

#[test]
fn kvrocks_gives_the_errors_that_redis_gives() {
    let Some(server) = kvrocks() else { return };
    let redis = crate::any_server();
    let parts = |error: Error| {
        let (code, file) = (error.code().map(String::from), error.file().map(String::from));
        (error.kind(), code, file, error.line())
    };
    let con = &mut server.connect();
    for how in
        "command included value arithmetic global raised library unknown returned word table caught"
            .split(' ')
    {
        let expected = parts(fail("k", how, "x").invoke(&mut redis.connect()).unwrap_err());
        let once = fail_once("k", how, "x");
        for result in [fail("k", how, "x").invoke(con), once.invoke(con), once.invoke(con)] {
            assert_eq!(parts(result.unwrap_err()), expected, "{how}");
        }
    }
    let error = with_shebang("k").invoke(con).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Lua, Some(SHEBANG_LINE + 1)));
}

/// The wrapper of `once`, on a server that has only what every host has.
#[test]
fn once_needs_nothing_that_a_host_may_lack() {
    let server = crate::any_server();
    let lacking = "local redis, rawget = {call = redis.call, pcall = redis.pcall, \
        set_repl = function() error('not supported') end}, \
        function(t, k) if t ~= _G then return rawget(t, k) end end; local __redis__err__handler; ";
    for _ in 0..2 {
        let mut eval = redis::cmd("EVAL");
        eval.arg(format!("{lacking}{}", push::SOURCE)).arg(&["2", "pushed", "marker", "claim"]);
        assert_eq!(eval.query(&mut server.connect()), Ok((1, true, None::<u8>)));
    }
}
