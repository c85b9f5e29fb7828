//! Replies that a client could take for something else: a published message, or a redirect.

use std::time::Duration;

use redis_script::client::{AsyncTransport, Fred, Transport};
use redis_script::{ErrorKind, FromReply, Value, batch, redis_script};
use test_servers::{Cluster, Program, Server};

use crate::clients::{Connected, Target, fred_pool};
use crate::{append, command, everywhere};

#[redis_script]
fn count_and_return(#[key] runs: &str, lua: &str) -> Value {
    "redis.call('INCR', KEYS[1]); return assert(loadstring('return ' .. ARGV[1]))()"
}

#[redis_script(once)]
fn echo_once(#[key] runs: &str, #[args] words: &[&str]) -> Vec<String> {
    "redis.call('INCR', KEYS[1]); return ARGV"
}

#[redis_script(allow(warnings))]
fn fail(#[key] runs: &str, how: &str, text: &[u8]) {
    "redis.call('INCR', KEYS[1])
    if ARGV[1] == 'raise' then error(ARGV[2]) end
    return {err = 'MINE ' .. ARGV[2]}"
}

const MESSAGES: [&[&str]; 7] = [
    &["message", "a", "b"],
    &["pmessage", "a", "b", "c"],
    &["smessage", "a", "b"],
    &["subscribe", "a", "1"],
    &["unsubscribe", "a", "0"],
    &["pubsub", "punsubscribe", "a", "0"],
    &["\0boxed", "a"],
];

fn each_reply_reaches_its_caller(con: &mut dyn Connected, node: &Server) {
    let returning = |lua: &str| count_and_return("{b}runs", lua);
    for words in MESSAGES {
        let table = format!("{{'{}'}}", words.join("', '").replace('\0', "\\0"));
        let (whole, nested) = (returning(&table), returning(&format!("{{{table}}}")));
        let (first, second) = con.run(batch((whole.clone(), nested.clone())).atomic()).unwrap();
        for reply in [con.run(whole), first] {
            assert_eq!(Vec::<String>::from_reply(&reply.unwrap()).unwrap(), words);
        }
        for reply in [con.run(nested), second] {
            assert_eq!(Vec::<Vec<String>>::from_reply(&reply.unwrap()).unwrap(), [words]);
        }
        assert_eq!(con.run(echo_once("{b}runs", words)).unwrap(), words);
    }
    let redirect = |kind| format!("{kind} 3300 127.0.0.1:{}", node.port);
    for text in [redirect("MOVED"), redirect("ASK"), "ASKING for help".to_owned()] {
        assert_eq!(
            con.run(returning(&format!("'{text}'"))).unwrap(),
            Value::BulkString(text.into())
        );
    }
    assert_eq!(node.run::<usize>("GET {b}runs"), 5 * MESSAGES.len() + 3);
}

#[test]
fn a_scripts_reply_is_never_taken_for_a_message_or_a_redirect() {
    everywhere(|server, _, con| each_reply_reaches_its_caller(con, server));
    let cluster = Cluster::start(&Program::newest());
    Target::Cluster(&cluster)
        .with_each_client(|_, con| each_reply_reaches_its_caller(con, &cluster.nodes[0]));
}

#[test]
fn on_fred_an_error_of_any_bytes_is_one_reply() {
    everywhere(|server, client, con| {
        if !client.name.starts_with("fred") {
            return;
        }
        for (how, text, kind, message) in [
            ("raise", &b"a\xff"[..], ErrorKind::Lua, "a\u{fffd}"),
            ("return", b"a\xff", ErrorKind::Server, "a\u{fffd}"),
            ("raise", b"a\r\n:7", ErrorKind::Lua, "a  :7"),
            ("return", "é".as_bytes(), ErrorKind::Server, "é"),
        ] {
            let error = con.run(fail("runs", how, text)).unwrap_err();
            assert_eq!((error.kind(), error.message()), (kind, message));
        }
        let atomic = con.run(batch((fail("runs", "raise", b"\xff"),)).atomic());
        assert_eq!(atomic.unwrap().0.unwrap_err().kind(), ErrorKind::Lua);
        assert_eq!((con.run(append("log", 1)).unwrap(), server.run("GET runs")), (1, 5));
    });
}

#[tokio::test]
async fn fred_follows_no_redirect_that_a_script_returns() {
    let cluster = Cluster::start(&Program::newest());
    let pool = fred_pool(Target::Cluster(&cluster), 1).await;
    let lua = format!("{{err = 'MOVED 3300 127.0.0.1:{}'}}", cluster.nodes[0].port);
    let error = Fred(&pool).run_async(count_and_return("{b}runs", &lua)).await.unwrap_err();
    assert_eq!((error.code(), cluster.nodes[0].run("GET {b}runs")), (Some("MOVED"), 1));
}

#[redis_script("conformance/echo.lua")]
mod library {}

/// The manual warns of this. An atomic batch is the way out that it names.
#[tokio::test]
async fn fred_drops_such_a_reply_of_a_function_or_a_plain_command() {
    let server = Server::start(&Program::newest());
    server.run::<()>("RPUSH list message a b");
    let (function, plain) = (library::echo(MESSAGES[0]), command("LRANGE list 0 -1"));
    let pool = fred_pool(Target::Resp2(&server), 2).await;
    let [one, other] = [0, 1].map(|index| Fred(&pool.clients()[index]));

    let (echoed, listed) = one.run_async(batch((function.clone(), &plain)).atomic()).await.unwrap();
    assert_eq!(echoed.unwrap(), MESSAGES[0]);
    assert_eq!(Vec::<String>::from_reply(&listed.unwrap()).unwrap(), MESSAGES[0]);

    // Each waits for ever for one more reply.
    let patience = Duration::from_millis(200);
    tokio::time::timeout(patience, one.run_async(function)).await.unwrap_err();
    tokio::time::timeout(patience, other.run_async(batch((plain,)))).await.unwrap_err();
}
