//! Generated functions and the runtime, against real servers.

mod acl;
mod arguments;
mod batches;
mod cas;
mod cluster;
mod connections;
mod derives;
mod error_cases;
mod errors;
mod faults;
mod functions;
mod hosts;
mod keys;
mod load;
mod methods;
mod names;
mod once;
mod proofs;
mod replies;
mod resends;
mod scan;
mod topology;
mod transactions;
mod values;
mod wrappers;

use redis_script::redis_script;
use test_servers::{Program, Server};

#[redis_script("runtime/lua/append.lua", cluster)]
fn append();

#[redis_script("runtime/lua/append_other.lua", cluster)]
fn append_other();

#[redis_script("runtime/lua/echo.lua")]
fn echo(#[keys] keys: &[&[u8]], #[args] args: &[&[u8]]) -> Vec<Vec<u8>>;

#[redis_script("runtime/lua/run.lua")]
fn run();

/// For what does not depend on the server's version.
fn any_server() -> Server {
    Server::start(&Program::newest())
}

/// A command whose words are separated by spaces.
fn command(words: &str) -> redis::Cmd {
    redis::Cmd::new().arg(words.split(' ').collect::<Vec<_>>()).clone()
}

#[track_caller]
fn assert_says(error: &impl ToString, part: &str) {
    let text = error.to_string();
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

fn on_each_protocol(mut test: impl FnMut(&mut redis::Connection)) {
    test_servers::on_each_server(|server| {
        test(&mut server.connect());
        test(&mut server.resp3_client().get_connection().unwrap());
    });
}

/// `None` expects the Lua expression to be refused as a `T`.
#[track_caller]
fn assert_decodes<T: redis_script::FromReply + std::fmt::Debug + PartialEq>(
    con: &mut redis::Connection,
    cases: &[(&str, Option<T>)],
) {
    for (lua, expected) in cases {
        let reply = run(&format!("return {lua}")).invoke(con).unwrap();
        assert_eq!(&T::from_reply(&reply).ok(), expected, "{lua}");
    }
}
