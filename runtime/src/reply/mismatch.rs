//! Says what was declared and what came.

use std::any::type_name;
use std::fmt::{self, Write};

use redis::Value;

use super::View;

const SHOWN_BYTES: usize = 40;
const SHOWN_ITEMS: usize = 8;
const SHOWN_DEPTH: usize = 3;

/// A reply does not have the shape that a [`FromReply`](super::FromReply) type needs.
///
/// A call turns it into an [`Error`](crate::Error) that also shows the reply.
#[derive(Clone, Debug)]
pub struct ReplyError {
    expected: String,
    reason: Option<String>,
    /// Where in the reply, innermost index first.
    path: Vec<usize>,
}

impl ReplyError {
    /// The reply is not `what`, for example `"a percentage"`.
    #[must_use]
    pub fn expected(what: impl Into<String>) -> Self {
        Self { expected: what.into(), reason: None, path: Vec::new() }
    }

    /// Adds why the reply is not what was expected, such as a parser's error.
    #[must_use]
    pub fn because(mut self, reason: impl fmt::Display) -> Self {
        self.reason = Some(reason.to_string());
        self
    }

    /// Expected a `T`, which is named without module paths.
    #[cold]
    pub(crate) fn of<T>() -> Self {
        let mut name = String::new();
        for part in type_name::<T>().split("::") {
            name.truncate(name.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len());
            name.push_str(part);
        }
        Self::expected(format!("`{name}`"))
    }

    pub(super) fn at(mut self, index: usize) -> Self {
        self.path.push(index);
        self
    }

    /// The full message. Scripts often echo what they were `sent`, so such text is left out.
    #[cold]
    pub(crate) fn explain(mut self, reply: &Value, sent: &[&[u8]]) -> String {
        let reason = self.reason.take().filter(|reason| !echoes(reason.as_bytes(), sent));
        let mut message = format!("{self}, but the reply is ");
        _ = preview(&mut message, reply, sent, 0);
        if let Some(reason) = reason {
            _ = write!(message, " ({reason})");
        }
        message
    }
}

impl fmt::Display for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}", self.expected)?;
        if !self.path.is_empty() {
            f.write_str(" at ")?;
            // Counted from 1, as in the script.
            self.path.iter().rev().try_for_each(|index| write!(f, "[{}]", index + 1))?;
        }
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))
    }
}

impl std::error::Error for ReplyError {}

fn echoes(text: &[u8], sent: &[&[u8]]) -> bool {
    // A very short value is inside most texts by chance.
    sent.iter().any(|&value| {
        value == text || (value.len() > 3 && text.windows(value.len()).any(|part| part == value))
    })
}

/// Writes the start of a reply as Lua.
fn preview(out: &mut String, reply: &Value, sent: &[&[u8]], depth: usize) -> fmt::Result {
    match View::of(reply) {
        View::Nil => out.write_str("nil"),
        View::Int(int) => write!(out, "{int}"),
        View::Text(text)
            if text.len() > SHOWN_BYTES || (!text.is_empty() && echoes(&text, sent)) =>
        {
            write!(out, "<a string of {} bytes>", text.len())
        }
        View::Text(text) => write!(out, "'{}'", text.escape_ascii()),
        View::Array(items) if depth == SHOWN_DEPTH => write!(out, "<{} items>", items.len()),
        View::Array(items) => {
            out.push('{');
            for (index, item) in items.iter().take(SHOWN_ITEMS).enumerate() {
                out.push_str(if index == 0 { "" } else { ", " });
                preview(out, item, sent, depth + 1)?;
            }
            if items.len() > SHOWN_ITEMS {
                write!(out, ", <{} more>", items.len() - SHOWN_ITEMS)?;
            }
            out.write_char('}')
        }
        View::Other => out.write_str("<not a value>"),
    }
}
