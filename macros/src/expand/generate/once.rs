//! The text that is sent for a script with the option `once`.

use std::time::Duration;

const WRAPPER: &str = include_str!("once.lua");

/// Makes the script a function, opened on its own first line so that every line keeps its number.
pub(super) fn wrap(script: &str, lifetime: Duration) -> String {
    let shebang = script.split_inclusive('\n').next().filter(|line| line.starts_with("#!"));
    let (shebang, body) = script.split_at(shebang.map_or(0, str::len));
    let lifetime = lifetime.as_millis();
    // Lua 5.1 gives a function with `...` a table on every call, unless the function uses the dots.
    let dots = if body.contains("...") { "..." } else { "" };
    let mut text = format!(
        "{shebang}local body = function({dots}) {body}\nend\nlocal lifetime = '{lifetime}'\n"
    );
    // Every `EVAL` carries this text, so the wrapper goes without its comments and indentation.
    let lines = WRAPPER.lines().map(str::trim);
    text.extend(
        lines
            .filter(|line| !line.is_empty() && !line.starts_with("--"))
            .flat_map(|line| [line, "\n"]),
    );
    text
}
