//! Tells a Redis script from the other Lua in a project.

use crate::lex::lex;
use crate::load::{includes, lua_text};

/// Members that only Redis's own `redis` table has.
const MEMBERS: [&str; 7] =
    ["call", "pcall", "register_function", "error_reply", "status_reply", "sha1hex", "setresp"];

/// Whether a file has a `#!lua` line or an `@include`, or uses a global of Redis's without defining it.
#[must_use]
pub fn is_redis_script(bytes: &[u8]) -> bool {
    let text = &lua_text(bytes);
    let lexed = lex(text);
    let mut words: Vec<_> = lexed.tokens.iter().map(|token| &text[token.span.range()]).collect();
    if let Some(error) = lexed.error.and_then(|error| error.span()) {
        // The tokens after a mistake may be wrong, and a broken script must be reported: search the rest as text.
        let rest = &text[error.start..];
        if ["redis.call", "redis.pcall", "KEYS[", "ARGV["].iter().any(|sign| rest.contains(sign)) {
            return true;
        }
    }
    // Padded, so that each word has one before it and two after it.
    words.insert(0, "");
    words.extend([""; 2]);
    let uses = |global| {
        let mentions = || words.windows(4).filter(move |it| it[1] == global && it[0] != ".");
        // `local redis = require 'resty.redis'` is a client, but `local redis = redis` is the server's.
        let is_defined = mentions().any(|it| it[2] == "=" && it[3] != global);
        let is_table = matches!(global, "KEYS" | "ARGV");
        !is_defined && mentions().any(|it| is_table || (it[2] == "." && MEMBERS.contains(&it[3])))
    };
    text.starts_with("#!lua")
        || !includes(bytes).is_empty()
        || ["KEYS", "ARGV", "redis", "server"].into_iter().any(uses)
}
