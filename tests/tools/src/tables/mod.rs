//! Generates the product's data files from real servers.

mod accepted;
mod combinations;
mod commands;
mod effects;
mod examples;
mod grammar;
mod keys;
mod observed;
mod operands;
mod probe;
mod sandbox;

pub use accepted::accepted_calls;

use std::path::PathBuf;

use serde_json::Value as Json;
use test_servers::{Program, Release, Server};

const GENERATED: &str = "# Generated from real servers by `cargo run --bin tables`.\n";

/// Each file's path and text, unless a supported server is missing.
pub fn generate() -> Option<[(PathBuf, String); 6]> {
    let programs: Vec<_> =
        Release::FOR_TABLES.into_iter().map(Program::of).collect::<Option<_>>()?;
    let servers: Vec<_> = programs.iter().map(Server::start).collect();
    let probes: Vec<_> = servers.iter().map(probe::Probe::new).collect();
    let root = crate::workspace();
    let commands = commands::collect(&servers);
    Some([
        (root.join("macros/analyzer/src/server/commands.txt"), commands::table(&commands, &probes)),
        (root.join("macros/analyzer/src/server/operands.txt"), operands::table(&commands, &probes)),
        (
            root.join("macros/analyzer/src/server/combinations.txt"),
            combinations::table(&commands, &probes),
        ),
        (root.join("macros/analyzer/src/server/effects.txt"), effects::table(&commands, &probes)),
        (root.join("macros/analyzer/src/server/sandbox.txt"), sandbox::table(&servers)),
        (root.join("runtime/src/command/keys.txt"), keys::table(&commands)),
    ])
}

/// A command's reply as JSON, which is easier to walk than `redis::Value`.
fn ask(server: &Server, command: &str) -> Json {
    fn convert(value: redis::Value) -> Json {
        match value {
            redis::Value::Int(int) => int.into(),
            redis::Value::Array(items) | redis::Value::Set(items) => {
                items.into_iter().map(convert).collect()
            }
            redis::Value::Map(pairs) => pairs
                .into_iter()
                .map(|(key, value)| (text(&convert(key)).to_owned(), convert(value)))
                .collect(),
            other => redis::from_redis_value::<String>(other).map_or(Json::Null, Json::from),
        }
    }
    let mut con = server.resp3_client().get_connection().expect("the server is up");
    redis::Cmd::new()
        .arg(command.split(' ').collect::<Vec<_>>())
        .query(&mut con)
        .map_or(Json::Null, convert)
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

fn items(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn has_flag(flags: &Json, flag: &str) -> bool {
    items(flags).iter().any(|item| item == flag)
}

/// `7.4.0` as `(7, 4)`.
fn version(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// The first Redis that may have what `first` was the oldest server to show.
fn earliest(first: Release) -> (u32, u32) {
    match first {
        Release::Redis6_2 => (1, 0),
        Release::Redis7_0 => (7, 0),
        Release::Redis7_2 => (7, 2),
        Release::Redis7_4 => (7, 4),
        Release::Redis8_8 | Release::Valkey9_1 => (8, 0),
    }
}

fn spell((major, minor): (u32, u32)) -> String {
    format!("{major}.{minor}")
}
