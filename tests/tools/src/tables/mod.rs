//! Generates the product's data files from real servers.

mod commands;
mod grammar;
mod keys;
mod sandbox;

use std::path::PathBuf;

use serde_json::Value as Json;
use test_servers::{Program, Release, Server};

const GENERATED: &str = "# Generated from real servers by `cargo run --bin tables`.\n";

/// Each file's path and text, unless a supported server is missing.
pub fn generate() -> Option<[(PathBuf, String); 3]> {
    let programs: Vec<_> = Release::ALL.into_iter().map(Program::of).collect::<Option<_>>()?;
    let servers: Vec<_> = programs.iter().map(Server::start).collect();
    let root = crate::workspace();
    let commands = commands::collect(&servers);
    Some([
        (root.join("macros/analyzer/src/server/commands.txt"), commands::table(&commands)),
        (root.join("macros/analyzer/src/server/sandbox.txt"), sandbox::table(&servers)),
        (root.join("runtime/src/batch/keys.txt"), keys::table(&commands)),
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

fn spell((major, minor): (u32, u32)) -> String {
    format!("{major}.{minor}")
}
