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

/// Two texts that share this many bytes in a row do not do so by chance.
const SHARED_RUN: usize = 7;
/// A shorter text is inside most others by chance.
const TELLING_LENGTH: usize = 4;

/// What sort of value a reply is.
pub(super) fn outline(reply: &Value) -> String {
    match View::of(reply) {
        View::Nil => "nil".to_owned(),
        View::Int(_) => "an integer".to_owned(),
        View::Text(text) => format!("a string of {} bytes", text.len()),
        View::Array(items) => format!("an array of {} items", items.len()),
        View::Other => "not a value".to_owned(),
    }
}

/// The start of a reply as Lua, without what echoes a `sent` value.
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
        _ => write!(out, "<{}>", outline(reply)),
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
