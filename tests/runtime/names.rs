//! `KEYS.lock` and `ARGV.ttl` on real servers.

use std::process::Command;

use redis_script::redis_script;
use test_servers::on_each_server;

use crate::{any_server, assert_says};

#[redis_script("runtime/lua/named.lua", checks = 3)]
fn named();

#[redis_script("runtime/lua/named.lua")]
fn pinned(end: Option<u32>, more: &[&str], limit: u32, user: u64, tenant: &String);

#[redis_script("runtime/lua/subtract_named.lua")]
fn subtract(take: i32, from: i32);

#[redis_script(once)]
fn count_once(#[key] counter: &str, step: u32, #[args] ids: &[u32]) -> (u32, usize, Vec<u32>) {
    "return {redis.call('INCRBY', KEYS.counter, ARGV.step), #ARGV, ARGV.ids}"
}

#[redis_script]
fn same_table(_first: u8, #[args] ids: &[u32]) -> (bool, usize, u32) {
    "return {ARGV.ids == ARGV.ids, #ARGV.ids, ARGV.ids[#ARGV.ids] or 0}"
}

#[redis_script("runtime/lua/library/named.lua")]
mod versioned {}

#[redis_script("runtime/lua/library/named.lua", fixed_names)]
mod fixed {
    pub fn fill(rest: &[u32], first: &str, list: &str);
}

#[test]
fn each_name_gets_its_value_whatever_the_order_of_a_pinned_signature() {
    on_each_server(|server| {
        let con = &mut server.connect();
        let reply = named("acme", 7, ["a", "b"], 5, Some(9)).invoke(con).unwrap();
        assert_eq!((&*reply.key, &*reply.limit), ("acme:hits:7", "5"));
        assert_eq!((reply.more.concat(), reply.last.as_deref()), ("ab".to_owned(), Some("9")));
        let reply = pinned(None, &[], 5, 7, &"acme".to_owned()).invoke(con).unwrap();
        assert_eq!((&*reply.key, reply.more.len(), reply.last), ("acme:hits:7", 0, None));
        assert_eq!(pinned::keys::hits(&"acme".to_owned(), 7).to_string(), "acme:hits:7");
        assert_eq!(subtract(1, 10).invoke(con).unwrap(), 9);
    });
}

#[test]
fn a_list_is_one_table_of_any_length() {
    let server = any_server();
    let con = &mut server.connect();
    assert_eq!(same_table(0, &[]).invoke(con).unwrap(), (true, 0, 0));
    let many: Vec<_> = (1..=20_000).collect();
    assert_eq!(same_table(0, &many).invoke(con).unwrap(), (true, 20_000, 20_000));
}

#[test]
fn a_list_does_not_see_what_once_appends() {
    on_each_server(|server| {
        let call = count_once("n", 2, &[7, 8]).token("t");
        for _ in 0..2 {
            assert_eq!(call.invoke(&mut server.connect()).unwrap(), (2, 3, vec![7, 8]));
        }
    });
}

#[test]
fn an_error_names_the_users_own_line() {
    on_each_server(|server| {
        let error = named("acme", 7, ["a"], 0, None).invoke(&mut server.connect()).unwrap_err();
        assert_says(&error, "includes/limit.lua:3");
    });
}

#[test]
fn a_librarys_callbacks_have_names() {
    on_each_server(|server| {
        if server.has_shebangs() {
            let con = &mut server.connect();
            assert_eq!(versioned::fill("a", "x", [1, 2]).invoke(con).unwrap(), ["x", "1", "2"]);
            assert_eq!(fixed::fill(&[3], "y", "b").invoke(con).unwrap(), ["y", "3"]);
        }
    });
}

#[test]
fn the_shell_line_runs_although_the_file_alone_would_not() {
    let server = any_server();
    let cli = format!("'{}' -p {} --raw", server.program.cli().display(), server.port);
    let line = subtract(1, 10).to_redis_cli().unwrap().replacen("redis-cli", &cli, 1);
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", &line]).current_dir(env!("CARGO_MANIFEST_DIR")).output();
    assert_eq!(output.unwrap().stdout, b"9\n", "{line}");
}
