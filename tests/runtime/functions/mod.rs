//! Libraries of Redis Functions.

mod cluster;
mod declaring;
mod fixed_names;
mod loading;
mod protocols;
mod upgrade;
mod versions;

use redis_script::redis_script;
use test_servers::{Program, Server};

#[redis_script("runtime/lua/library/old.lua")]
pub mod old {}

#[redis_script("runtime/lua/library/new.lua")]
pub mod new {}

pub const NOT_FOUND: &str = "ERR Function not found";

fn on_each_server(mut test: impl FnMut(&mut Server)) {
    test_servers::on_each_server(|server| {
        if server.has_shebangs() {
            test(server);
        }
    });
}

/// The names of a server's libraries, sorted.
fn libraries(server: &Server) -> Vec<String> {
    let listing: Vec<Vec<redis::Value>> = server.run("FUNCTION LIST");
    let mut names: Vec<String> = listing
        .into_iter()
        .map(|entry| redis::from_redis_value(entry[1].clone()).unwrap())
        .collect();
    names.sort();
    names
}

fn log(server: &Server, key: &str) -> Vec<String> {
    server.run(&format!("LRANGE {key} 0 -1"))
}

/// The newest Redis and Valkey. Clusters take too long to start for every release.
fn both_families() -> impl Iterator<Item = Program> {
    use test_servers::Release::{Redis8_8, Valkey9_1};
    [Redis8_8, Valkey9_1].into_iter().filter_map(Program::of)
}
