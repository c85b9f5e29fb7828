//! What follows a script with the option `once`.

/// Every `EVAL` carries this text, so it goes without its comments and indentation.
pub(super) fn wrapper() -> String {
    let lines = include_str!("once.lua").lines().map(str::trim);
    let code = lines.filter(|line| !line.is_empty() && !line.starts_with("--"));
    code.flat_map(|line| [line, "\n"]).collect()
}
