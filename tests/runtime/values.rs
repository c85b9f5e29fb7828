//! What a failed decoding may print, and what happens to values on their way through Lua.

use std::collections::BTreeMap;
use std::fmt::Debug;

use redis::Value;
use redis_script::{Arg, ErrorKind, FromReply, Json, Lenient, MsgPack, ReplyError, redis_script};
use serde::{Deserialize, Serialize};
use test_servers::on_each_server;

use crate::{any_server, assert_says, run};

const SECRET: &str = "hunter2";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Order {
    #[serde(default)]
    id: u32,
    size: Option<Size>,
    host: Option<std::net::IpAddr>,
    #[serde(default)]
    notes: BTreeMap<String, u8>,
    #[serde(default)]
    parts: Vec<Order>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Size {
    Small,
    Custom { sides: BTreeMap<u8, u8> },
}

/// Its error quotes the reply, as hand-written ones often do.
#[derive(Debug)]
struct Quoting;

impl FromReply for Quoting {
    fn from_reply(reply: &Value) -> Result<Self, ReplyError> {
        let text = String::from_reply(reply)?;
        Err(ReplyError::expected("a token").because(format!("{text:?} is not one")))
    }
}

macro_rules! replying {
    ($($name:ident -> $reply:ty;)*) => {$(
        #[redis_script("runtime/lua/run.lua", allow(unused, numargs))]
        fn $name(code: &str, value: impl Arg) -> $reply;
    )*};
}

replying! {
    json -> Json<Order>;
    msgpack -> MsgPack<Order>;
    lenient -> Lenient<u32>;
    quoting -> Quoting;
    byte -> u8;
    text -> String;
}

#[track_caller]
fn mismatch(result: redis_script::Result<impl Debug>) -> String {
    let error = result.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Reply, "{error}");
    let message = error.message().to_owned();
    assert!(message.len() < 1000, "the message has {} bytes", message.len());
    assert!(!message.contains(SECRET), "{message}");
    message
}

#[test]
fn a_format_names_the_place_and_the_type_but_no_value() {
    let server = any_server();
    let con = &mut server.connect();
    // No argument holds the value, so it is not merely hidden as an echo.
    server.run::<()>(&format!("SET secret {SECRET}"));
    let cases = [
        ("{parts = {{id = 1}, {id = s}}}", "(expected u32 at .parts[2].id)"),
        ("{notes = {[s] = 256}}", "(expected u8 at .notes[…])"),
        ("{size = s}", "(expected one of `Small`, `Custom` at .size)"),
        ("{[s] = 1}", "(expected only the fields `id`, `size`,"),
        ("{host = s}", "at .host)"),
        ("s", "(expected struct Order)"),
    ];
    for (table, expected) in cases {
        let code =
            |encode| format!("local s = redis.call('GET', 'secret') return {encode}({table})");
        assert_says(&mismatch(json(&code("cjson.encode"), 0).invoke(con)), expected);
        assert_says(&mismatch(msgpack(&code("cmsgpack.pack"), 0).invoke(con)), expected);
    }
    assert_eq!(
        mismatch(json("return '{\\n' .. redis.call('GET', 'secret')", 0).invoke(con)),
        "expected `Json<Order>`, but the reply is a string of 9 bytes (key must be a string at line 2 column 1)"
    );
}

#[test]
fn no_message_quotes_an_argument_or_grows_with_it() {
    let server = any_server();
    let con = &mut server.connect();
    for value in [SECRET.to_owned(), format!("\"{SECRET}\n"), SECRET.repeat(150_000)] {
        mismatch(json("return cjson.encode({id = ARGV[2]})", &value).invoke(con));
        mismatch(msgpack("return cmsgpack.pack({id = ARGV[2]})", &value).invoke(con));
        mismatch(lenient("return ARGV[2]", &value).invoke(con));
        mismatch(quoting("return ARGV[2]", &value).invoke(con));
        mismatch(byte("return ARGV[2]:sub(1, 8)", &value).invoke(con));
    }
    let number = mismatch(byte("return tonumber(ARGV[2])", 4_929_123).invoke(con));
    assert_eq!(number, "expected `u8`, but the reply is <an integer>");
    let wide =
        "local t = ('\\0'):rep(40) for _ = 1, 3 do t = {t, t, t, t, t, t, t, t} end return t";
    mismatch(byte(wide, 0).invoke(con));
    mismatch(quoting("return ('x'):rep(1e6)", 0).invoke(con));

    // What is no argument still shows.
    assert_says(&mismatch(quoting("return 'y'", SECRET).invoke(con)), "'y' (\"y\" is not one)");
}

#[test]
fn an_empty_table_is_an_empty_map_or_array() {
    let size = Some(Size::Custom { sides: BTreeMap::new() });
    let order = Order { size, parts: vec![Order::default()], ..Order::default() };
    on_each_server(|server| {
        let con = &mut server.connect();
        let call = msgpack("return cmsgpack.pack(cmsgpack.unpack(ARGV[2]))", MsgPack(&order));
        assert_eq!(call.invoke(con).unwrap().0, order);
        let call = json("return cjson.encode(cjson.decode(ARGV[2]))", Json(&order));
        assert_eq!(call.invoke(con).unwrap().0, order);

        // A struct whose fields are all nil is an empty table too.
        let reply = run("return cmsgpack.pack({})").invoke(con).unwrap();
        assert_eq!(MsgPack::from_reply(&reply).ok(), Some(MsgPack(Empty { note: None })));
    });
}

#[derive(Debug, PartialEq, Deserialize)]
struct Empty {
    note: Option<u8>,
}

#[test]
fn numbers_change_as_the_manual_says() {
    on_each_server(|server| {
        let con = &mut server.connect();
        let mut gives = |code: &str, value: &str| text(code, value).invoke(con).unwrap();
        let (as_argument, joined) =
            ("return redis.call('ECHO', tonumber(ARGV[2]))", "return '' .. tonumber(ARGV[2])");
        assert_eq!(gives(as_argument, "1700000000123456"), "1700000000123456");
        assert_eq!(gives(as_argument, "0.30000000000000004"), "0.30000000000000004");
        assert_eq!(gives(joined, "1700000000123456"), "1.7000000001235e+15");
        let encoded = "return cjson.encode(tonumber(ARGV[2]))";
        assert_eq!(gives(encoded, "1700000000123456"), "1.7000000001235e+15");
        let formatted = "return string.format('%d', tonumber(ARGV[2]))";
        assert_eq!(gives(formatted, "1700000000123456"), "1700000000123456");
        assert_eq!(gives(as_argument, "9007199254740993"), "9007199254740992");
        assert_eq!(gives("return ARGV[2]", "9007199254740993"), "9007199254740993");

        let call = text("return ARGV[2]", Json([f64::NAN, f64::INFINITY]));
        assert_eq!(call.invoke(con).unwrap(), "[null,null]");
    });
}
