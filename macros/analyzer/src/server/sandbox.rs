//! The globals and library members that a script sees. `sandbox.txt` describes its own format.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{Since, Version, rows};
use crate::kinds::Kinds;

#[derive(Debug, PartialEq)]
pub(crate) struct Builtin {
    /// `tonumber`, `redis.call`
    pub(crate) path: &'static str,
    pub(crate) kinds: Kinds,
    pub(crate) since: Since,
}

/// By library and then by name. The globals' library is the empty string.
static TABLE: LazyLock<HashMap<&str, HashMap<&[u8], Builtin>>> = LazyLock::new(|| {
    let mut table = HashMap::<_, HashMap<_, _>>::new();
    for builtin in rows(include_str!("sandbox.txt")).filter_map(parse) {
        let (library, name) = builtin.path.split_once('.').unwrap_or(("", builtin.path));
        table.entry(library).or_default().insert(name.as_bytes(), builtin);
    }
    table
});

fn parse(row: &'static str) -> Option<Builtin> {
    let mut words = row.split(' ');
    Some(Builtin {
        path: words.next()?,
        kinds: Kinds::of_type(words.next()?.as_bytes()),
        since: Since::parse(words.next()?)?,
    })
}

/// It exists only while a library is loaded, so the table does not have it.
pub(crate) static REGISTER_FUNCTION: LazyLock<Builtin> = LazyLock::new(|| Builtin {
    path: "redis.register_function",
    kinds: Kinds::FUNCTION,
    since: Since::redis(Version::OLDEST),
});

/// Whether `redis.name` exists while a library is loaded. Reading another member then raises.
pub(crate) fn is_member_at_load(name: &[u8]) -> bool {
    let starts: [&[u8]; 3] = [b"LOG_", b"REDIS_VERSION", b"VALKEY_VERSION"];
    let is_constant = starts.iter().any(|start| name.starts_with(start));
    matches!(name, b"register_function" | b"log" | b"SERVER_NAME")
        || (is_constant && member("redis", name).is_some())
}

/// Whether a script has it, and a library's function does not.
pub(crate) fn is_only_for_scripts(builtin: &Builtin) -> bool {
    builtin.since == Since::OnlyOldest
        || builtin.path.ends_with("__err__handler")
        || matches!(builtin.path, "redis.replicate_commands" | "redis.breakpoint" | "redis.debug")
}

pub(crate) fn global(name: &[u8]) -> Option<&'static Builtin> {
    member("", name)
}

pub(crate) fn member(library: &str, name: &[u8]) -> Option<&'static Builtin> {
    members(library)?.get(name)
}

pub(crate) fn names(library: &str) -> impl Iterator<Item = &'static str> {
    let builtins = members(library).into_iter().flat_map(HashMap::values);
    builtins.filter_map(|builtin| builtin.path.rsplit('.').next())
}

fn members(library: &str) -> Option<&'static HashMap<&'static [u8], Builtin>> {
    // Valkey's `server` is the same table as `redis`.
    TABLE.get(if library == "server" { "redis" } else { library })
}
