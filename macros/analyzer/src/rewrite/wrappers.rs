//! The edits that make a script a function, which a wrapper calls: for `once`, and for `fred`.

use std::time::Duration;

use super::{Layout, below_shebang, code_lines};
use crate::load::Edit;
use crate::parse::ast::Chunk;

/// The edits for the option `once`.
pub(super) fn once(text: &str, chunk: &Chunk<'_>, lifetime: Duration, layout: Layout) -> Vec<Edit> {
    let opening = match layout {
        Layout::Usual => opening(text),
        // This spelling nests one level less.
        Layout::Tight if chunk.top_level_vararg.is_some() => "local function body(...) ",
        Layout::Tight => "local function body() ",
    };
    let locals = format!("local lifetime, name = '{}', 'once'", lifetime.as_millis());
    around(text, opening, &locals, include_str!("once.lua")).into()
}

/// The first and the last edit of a boxed script. `sha1` is its hash without them.
pub(super) fn boxed(text: &str, sha1: &str) -> [Edit; 2] {
    around(text, opening(text), &format!("local name = '{sha1}'"), include_str!("boxed.lua"))
}

/// In Lua 5.1, `function(...)` costs a local named `arg`, and a table on every call.
fn opening(text: &str) -> &'static str {
    if text.contains("...") { "local body = function(...) " } else { "local body = function() " }
}

/// The function opens on the script's own first line, so that every line keeps its number.
fn around(text: &str, opening: &str, locals: &str, wrapper: &str) -> [Edit; 2] {
    let wrapper = wrapper.replace("$RUN_BODY", include_str!("run_body.lua"));
    let closing: Vec<_> = ["\nend", locals].into_iter().chain(code_lines(&wrapper)).collect();
    [Edit::insert(below_shebang(text), opening), Edit::insert(text.len(), closing.join("\n"))]
}
