//! Finds the `--- @include "path"` lines of a file.

use std::ops::Range;
use std::path::Path;

use super::lua_text;
use crate::lex::{Comment, lex};

/// The paths that a file includes, relative to its folder.
#[must_use]
pub fn includes(bytes: &[u8]) -> Vec<String> {
    directives(&lua_text(bytes)).into_iter().filter_map(|(_, target)| target).collect()
}

/// Each directive's line, and its path unless it is malformed. Strings and block comments hold none.
pub(super) fn directives(text: &str) -> Vec<(Range<usize>, Option<String>)> {
    if !text.contains("@include") {
        return Vec::new();
    }
    let directive = |comment: &Comment| {
        let line_start = text[..comment.span.start].trim_end_matches([' ', '\t']);
        let body = text[comment.span.range()].strip_prefix("--")?;
        let rest = body
            .strip_prefix('-')
            .unwrap_or(body)
            .trim_start()
            .strip_prefix("@include")?
            .trim_start();
        // Without a quote it is prose, as in `-- @includes nothing`.
        let quote = rest.chars().next().filter(|&quote| quote == '"' || quote == '\'')?;
        let target = rest[1..].split_once(quote).and_then(|(path, after)| {
            let after = after.trim_start_matches([';', ' ', '\t']);
            (after.is_empty() || after.starts_with("--")).then(|| with_extension(path))
        });
        (line_start.is_empty() || line_start.ends_with('\n'))
            .then_some((line_start.len()..comment.span.end, target))
    };
    lex(text).comments.iter().filter_map(directive).collect()
}

fn with_extension(path: &str) -> String {
    let has_it = Path::new(path).extension().is_some_and(|extension| extension == "lua");
    if has_it { path.to_owned() } else { format!("{path}.lua") }
}
