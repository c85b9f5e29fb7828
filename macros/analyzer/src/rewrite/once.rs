//! The edits for the option `once`: the script becomes a function, which a wrapper calls.

use std::time::Duration;

use super::{Layout, below_shebang};
use crate::load::Edit;
use crate::parse::ast::Chunk;

/// The function opens on the script's own first line, so that every line keeps its number.
pub(super) fn edits(
    text: &str,
    chunk: &Chunk<'_>,
    lifetime: Duration,
    layout: Layout,
) -> Vec<Edit> {
    let start = below_shebang(text);
    // In Lua 5.1, `function(...)` costs a local named `arg`, and a table on every call.
    let opening = match layout {
        Layout::Usual if text[start..].contains("...") => "local body = function(...) ",
        Layout::Usual => "local body = function() ",
        // This spelling nests one level less.
        Layout::Tight if chunk.top_level_vararg.is_some() => "local function body(...) ",
        Layout::Tight => "local function body() ",
    };
    let closing = format!("\nend\nlocal lifetime = '{}'\n", lifetime.as_millis());
    vec![Edit::insert(start, opening), Edit::insert(text.len(), closing)]
}
