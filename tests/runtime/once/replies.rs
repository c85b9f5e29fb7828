//! A wrapped script's first and replayed replies are those of the plain script.

use fastrand::Rng;
use redis::{ConnectionLike, Value};
use redis_script::{Call, Error, ErrorKind, redis_script};
use test_servers::{Release, on_each_server};

use super::run;

/// A random Lua expression. A map or a set has at most `members` of them.
fn expression(random: &mut Rng, depth: u8, members: usize) -> String {
    #[rustfmt::skip]
    const LEAVES: [&str; 28] = [
        "nil", "true", "false", "0", "-1/(1/0)", "-7", "2.5", "-0.1", "2^53", "2^63", "-2^63", "1e300", "1/0", "0/0",
        "''", "'OK'", "'12'", "'\\0\\255\\r\\n'", "string.rep('x', 70000)", "cjson.null", "tostring", "{}",
        "{ok = 'fine'}", "{err = 'BAD thing'}", "{double = -1/(1/0)}", "{double = 0.1}", "{big_number = '123456789012345678901'}",
        "{verbatim_string = {format = 'txt', string = 'text', other = {}}}",
    ];
    let kind = if depth == 0 { 0 } else { random.u8(..9) };
    let leaf = LEAVES[random.usize(..LEAVES.len())];
    let mut each = |most: usize, form: &dyn Fn(usize, String) -> String| {
        let count = random.usize(..=most);
        let items = (0..count).map(|index| form(index, expression(random, depth - 1, members)));
        items.collect::<Vec<_>>().join(", ")
    };
    match kind {
        0..3 => leaf.to_owned(),
        3..5 => format!("{{{}}}", each(4, &|_, item| item)),
        5 => format!("{{map = {{{}}}}}", each(members, &|at, item| format!("[{{{at}}}] = {item}"))),
        6 => format!("{{set = {{{}}}}}", each(members, &|_, item| format!("[{{{item}}}] = 1"))),
        7 => {
            let names = ["double", "ok", "other", "big_number", "err"];
            format!("{{1, {}}}", each(5, &|at, item| format!("{} = {item}", names[at])))
        }
        _ => format!("setmetatable({{1}}, {{__index = {{{}}}}})", each(3, &|_, item| item)),
    }
}

/// The reply as text, with the members of maps and sets sorted: Lua gives them in any order.
fn spelled(value: &Value) -> String {
    let sorted = |mut members: Vec<String>| {
        members.sort();
        members
    };
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(spelled).collect::<Vec<_>>().join(" "))
        }
        Value::Set(items) => {
            format!("set({})", sorted(items.iter().map(spelled).collect()).join(" "))
        }
        Value::Map(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| spelled(key) + "=" + &spelled(value));
            format!("map({})", sorted(pairs.collect()).join(" "))
        }
        Value::BulkString(bytes) if bytes.len() > 100 => format!("{} bytes", bytes.len()),
        other => format!("{other:?}"),
    }
}

#[track_caller]
fn assert_agree(con: &mut redis::Connection, lua: &str) {
    let (mut pipeline, once) = (redis::pipe(), run(lua));
    for call in [&crate::run(lua), &once, &once] {
        call.add_to(&mut pipeline).unwrap();
    }
    let replies = con.req_packed_commands(&pipeline.get_packed_pipeline(), 0, 3).unwrap();
    let replies: Vec<_> = replies.iter().map(spelled).collect();
    assert_eq!(replies[1..], [replies[0].clone(), replies[0].clone()], "{lua}");
}

#[test]
fn plain_first_and_replayed_replies_agree() {
    on_each_server(|server| {
        // RESP2 flattens a map, so there it could not be sorted.
        for (client, members) in [(server.client(), 1), (server.resp3_client(), 3)] {
            let (con, random) =
                (&mut client.get_connection().unwrap(), &mut Rng::with_seed(members as u64));
            for _ in 0..400 {
                let protocol = random.u8(2..=3);
                // These would be no valid reply even from the plain script.
                let reply = expression(random, 3, members);
                let is_malformed = [
                    "big_number = ''",
                    "big_number = 'OK'",
                    "big_number = '\\",
                    "big_number = string",
                    "ok = '\\",
                    "err = '\\",
                ];
                if !is_malformed.iter().any(|part| reply.contains(part)) {
                    assert_agree(con, &format!("redis.setresp({protocol}); return {reply}"));
                }
            }
            assert_agree(con, "local t = {}; for i = 1, 60 do t = {i, t} end; return t");
            assert_agree(con, "local t = {}; for i = 1, 20000 do t[i] = i end; return t");
            assert_agree(con, "redis.setresp(3); redis.call('FLUSHDB'); return false");
        }
    });
}

#[test]
fn a_reply_too_deep_to_keep_is_given_only_once() {
    on_each_server(|server| {
        // The server stops at `ok`, so the first reply is a small one.
        let call = run("redis.call('INCR', 'runs'); local t = {ok = 'done'}; t[1] = t; return t");
        let con = &mut server.connect();
        assert_eq!(call.invoke(con).unwrap(), Value::SimpleString("done".into()));
        assert_eq!(call.invoke(con).unwrap_err().kind(), ErrorKind::ReplyLost);
        assert_eq!(server.run::<u8>("GET runs"), 1);
    });
}

#[redis_script("runtime/lua/raises.lua", allow(warnings))]
fn raises();

mod wrapped {
    #[redis_script::redis_script("runtime/lua/raises.lua", allow(warnings), once)]
    pub fn raises();
}

#[test]
fn an_error_is_replayed_as_the_plain_script_gives_it() {
    let parts = |error: &Error| (error.kind(), error.to_string());
    on_each_server(|server| {
        let con = &mut server.connect();
        for how in [
            "command",
            "included",
            "text",
            "bare",
            "table",
            "arithmetic",
            "global",
            "returned",
            "case",
        ] {
            server.empty();
            let mut reply = |call: &Call<_>| call.invoke(con).map_err(|error| parts(&error));
            let plain = reply(&raises("runs", how)).map(|case| format!("{case:?}"));
            assert_eq!(plain.is_ok(), how == "case", "{how}: {plain:?}");
            let once = wrapped::raises("runs", how);
            for _ in 0..2 {
                let replayed = once.invoke(con).map(|case| format!("{case:?}"));
                assert_eq!(replayed.map_err(|error| parts(&error)), plain, "{how}");
            }
            assert_eq!(server.run::<u8>("GET runs"), 2);
        }

        // This one crashes Redis 7.2 when it is not wrapped.
        let error = run("error({})").invoke(con).unwrap_err();
        assert_eq!(error.code(), Some("ERR"));
        assert!(server.is(Release::Redis6_2) || error.message().starts_with("unknown error"));
    });
}

#[test]
fn a_body_may_use_its_dots() {
    #[redis_script(once, allow(warnings))]
    fn dots() -> u8 {
        "return select('#', ...)"
    }

    assert_eq!(dots().invoke(&mut crate::any_server().connect()).unwrap(), 0);
}

#[test]
fn an_error_in_inline_lua_below_a_shebang_names_its_line() {
    const LINE: u32 = line!() + 5;
    #[redis_script(once)]
    fn broken(#[key] text: &str) -> u8 {
        "#!lua
        redis.call('SET', KEYS[1], 'text')
        return redis.call('INCR', KEYS[1])"
    }

    on_each_server(|server| {
        if server.has_shebangs() {
            let (call, con) = (broken("text"), &mut server.connect());
            assert_eq!([(); 2].map(|()| call.invoke(con).unwrap_err().line()), [Some(LINE); 2]);
        }
    });
}
