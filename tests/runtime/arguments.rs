//! What reaches `KEYS` and `ARGV`, and what is refused before sending.

use std::collections::{BTreeMap, HashMap};
use std::process::Command;

use redis::{RedisWrite, ToRedisArgs, ToSingleRedisArg};
use redis_script::{Call, ErrorKind, Json, MsgPack, redis_script};
use test_servers::on_each_server;

use crate::{any_server, assert_says, echo};

#[redis_script("runtime/lua/templates.lua")]
fn templates();

#[redis_script("runtime/lua/unpack.lua")]
fn push_all();

#[redis_script("runtime/lua/echo.lua")]
pub fn one(value: impl redis_script::Arg) -> (String, Vec<u8>);

#[redis_script("runtime/lua/echo.lua")]
fn mixed(first: u8, #[key] key: &str, #[args] fields: &BTreeMap<&str, i8>) -> Vec<String>;

#[derive(Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
struct Order {
    id: u32,
    tags: Vec<String>,
    notes: BTreeMap<u8, Vec<u8>>,
    parts: Option<Vec<Order>>,
}

#[redis_script("runtime/lua/run.lua", allow(unused, numargs))]
fn json(code: &str, order: Json<&Order>) -> Json<Order>;

#[redis_script("runtime/lua/run.lua", allow(unused, numargs))]
fn msgpack(code: &str, order: MsgPack<&Order>) -> MsgPack<(u32, Vec<String>)>;

/// The call fails with `part` in its message, and nothing reaches the server.
#[track_caller]
pub fn assert_refused<R: redis_script::FromReply + std::fmt::Debug>(call: &Call<R>, part: &str) {
    let server = any_server();
    let error = call.invoke(&mut server.connect()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Argument);
    assert_says(&error, part);
    assert_eq!(server.calls("evalsha") + server.calls("eval"), 0);
}

#[test]
fn every_form_fills_its_own_positions() {
    let server = any_server();
    let sent = |call: Call<Vec<String>>| call.invoke(&mut server.connect()).unwrap().join("|");
    assert_eq!(
        sent(templates(7, "t", [("k", 1), ("l", 2)], true, Some(-5), Some("x"), Some(1.5))),
        "7 keys|user:7:{t}|a <b> 7|settings|k|1|l|2|7|1|-5|x|1.5"
    );
    let by_name = templates::Params {
        user: 8,
        r#type: "<user>",
        more: Vec::<(String, u8)>::new(),
        flag: false,
        limit: None,
        first_extra: None,
        second_extra: None,
    };
    assert_eq!(sent(by_name.call()), "3 keys|user:8:{<user>}|a <b> 8|settings|8|0|");
    assert_eq!(sent(mixed(1, "k", &[("a", -1), ("b", 2)].into())), "1 keys|k|1|a|-1|b|2");
}

#[test]
fn any_bytes_of_any_length_arrive_unchanged() {
    let (server, mut rng) = (any_server(), fastrand::Rng::with_seed(1));
    let mut con = server.connect();
    for _ in 0..300 {
        let mut value = |_| {
            let length = rng.choice([0, 1, 9, 10, 11, 99, 100, 1000, 10_000]).unwrap();
            (0..length).map(|_| rng.choice(*b"\r\n$*0\0\xff").unwrap()).collect::<Vec<_>>()
        };
        let values: Vec<_> = (0..14).map(&mut value).collect();
        let values: Vec<_> = values[rng.usize(..=14)..].iter().map(Vec::as_slice).collect();
        let (keys, args) = values.split_at(rng.usize(..=values.len()));
        let reply = echo(keys, args).invoke(&mut con).unwrap();
        assert_eq!(reply[0], format!("{} keys", keys.len()).as_bytes());
        assert_eq!(reply[1..], values);
    }
}

#[test]
fn nothing_shifts() {
    struct Liar;

    impl ToRedisArgs for Liar {
        fn write_redis_args<W: RedisWrite + ?Sized>(&self, out: &mut W) {
            out.write_arg(b"a");
            out.write_arg(b"b");
        }
    }

    impl ToSingleRedisArg for Liar {}

    assert_refused(&one(Liar), "`value` cannot be sent: it wrote 2 arguments");
    assert_refused(
        &templates(7, "t", [("k", 1)], true, None, None, Some(1.5)),
        "`second_extra` is `Some` after `first_extra` is `None`",
    );
}

#[test]
fn a_list_is_limited_only_where_it_is_unpacked() {
    on_each_server(|server| {
        assert_eq!(push_all("list", 0..7900).invoke(&mut server.connect()).unwrap(), 7900);
    });
    assert_refused(&push_all("list", 0..7901), "`items` has 7901 values");
    let reply = echo(&[], &vec![&b"x"[..]; 20_000]).invoke(&mut any_server().connect());
    assert_eq!(reply.unwrap().len(), 20_001);
}

#[test]
fn json_and_msgpack_go_through_lua_and_back() {
    let (server, parts) = (any_server(), Some(vec![Order::default()]));
    let order = Order { id: 7, tags: vec![], notes: [(200, vec![])].into(), parts };
    let code = "return cjson.encode(cjson.decode(ARGV[2]))";
    assert_eq!(json(code, Json(&order)).invoke(&mut server.connect()).unwrap().0, order);

    let code =
        "local order = cmsgpack.unpack(ARGV[2]) return cmsgpack.pack({order.id, order.tags})";
    assert_eq!(
        msgpack(code, MsgPack(&order)).invoke(&mut server.connect()).unwrap().0,
        (7, vec![])
    );

    assert_refused(&one(Json(HashMap::from([((1, 2), 3)]))), "does not serialise");
}

#[test]
fn the_shell_line_makes_the_same_call() {
    let hostile: [&[u8]; 10] = [
        b"plain",
        b"",
        b"a b",
        b"it's \"$(echo x)\" `echo y` \\ *",
        "é;|&>x".as_bytes(),
        b",",
        b"-n",
        b"--eval",
        b"line\nbreak",
        b"\0\xff",
    ];
    on_each_server(|server| {
        for value in hostile {
            for call in
                [echo(&[value], &[b"x"]), echo(&[b"k"], &[value, b"x"]), echo(&[], &[value])]
            {
                let cli = format!("'{}' -p {} --raw", server.program.cli().display(), server.port);
                let line = call.to_redis_cli().unwrap().replacen("redis-cli", &cli, 1);
                let mut shell = Command::new("sh");
                let output =
                    shell.args(["-c", &line]).current_dir(env!("CARGO_MANIFEST_DIR")).output();
                let mut expected = call.invoke(&mut server.connect()).unwrap().join(&b'\n');
                expected.push(b'\n');
                assert_eq!(output.unwrap().stdout, expected, "{line}");
            }
        }
    });
    let line = echo(&[b"k"], &[b"a b"]).to_redis_cli().unwrap();
    assert_eq!(line, "redis-cli --eval runtime/lua/echo.lua k , 'a b'");
}
