//! Shows a reply in an error, briefly and without the call's arguments.

use std::collections::HashSet;
use std::fmt::{self, Write};

use redis::Value;

use super::View;

const SHOWN_BYTES: usize = 40;
const SHOWN_ITEMS: usize = 8;
const SHOWN_DEPTH: usize = 3;
/// No further item is begun once a preview is this long.
const PREVIEW_LIMIT: usize = 160;

/// A text that shares this many bytes in a row with an argument counts as quoting it.
const SHARED_RUN: usize = 7;
/// Anything shorter, such as `1`, is inside many texts by chance, so it counts only if it is the whole text.
const TELLING_LENGTH: usize = 4;

/// What sort of value a reply is, without its contents.
#[derive(Clone, Copy, Debug)]
pub(super) enum Outline {
    Nil,
    Integer,
    Text { bytes: usize },
    Array { items: usize },
    Other,
}

impl Outline {
    pub(super) fn of(reply: &Value) -> Self {
        match View::of(reply) {
            View::Nil => Self::Nil,
            View::Int(_) => Self::Integer,
            View::Text(text) => Self::Text { bytes: text.len() },
            View::Array(items) => Self::Array { items: items.len() },
            View::Other => Self::Other,
        }
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        match *self {
            Self::Nil => f.write_str("nil"),
            Self::Integer => f.write_str("an integer"),
            Self::Text { bytes } => write!(f, "a string of {bytes} byte{}", plural(bytes)),
            Self::Array { items } => write!(f, "an array of {items} item{}", plural(items)),
            Self::Other => f.write_str("no value"),
        }
    }
}

/// The start of a reply, written as Lua. What quotes a `sent` key or argument is shown only as its outline.
pub(super) fn preview(reply: &Value, sent: &[&[u8]]) -> String {
    let mut out = String::new();
    _ = write_lua(&mut out, reply, sent, 0);
    out
}

fn write_lua(out: &mut String, reply: &Value, sent: &[&[u8]], depth: usize) -> fmt::Result {
    match View::of(reply) {
        View::Nil => out.write_str("nil"),
        View::Int(int) if !echoes(int.to_string().as_bytes(), sent) => write!(out, "{int}"),
        View::Text(text) if text.len() <= SHOWN_BYTES && !echoes(&text, sent) => {
            write!(out, "'{}'", text.escape_ascii())
        }
        View::Array(items) if depth < SHOWN_DEPTH => {
            out.push('{');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                if index == SHOWN_ITEMS || out.len() > PREVIEW_LIMIT {
                    write!(out, "<{} more>", items.len() - index)?;
                    break;
                }
                write_lua(out, item, sent, depth + 1)?;
            }
            out.write_char('}')
        }
        _ => write!(out, "<{}>", Outline::of(reply)),
    }
}

/// Whether a short `text` holds a `sent` value or a part of one. It reads each value once.
pub(super) fn echoes(text: &[u8], sent: &[&[u8]]) -> bool {
    if text.len() < TELLING_LENGTH {
        return !text.is_empty() && sent.contains(&text);
    }
    let run = SHARED_RUN.min(text.len());
    let runs: HashSet<_> = text.windows(run).collect();
    sent.iter().any(|&value| match value.len() {
        ..TELLING_LENGTH => false,
        length if length < run => text.windows(length).any(|part| part == value),
        _ => value.windows(run).any(|part| runs.contains(part)),
    })
}
