//! Says what was declared and what came.

use std::any::type_name;
use std::fmt::{self, Write};

use redis::Value;

use super::preview::{Outline, echoes, preview};

/// The most bytes of any one text in a message.
const TEXT_LIMIT: usize = 300;
const SHOWN_STEPS: usize = 12;

/// A reply does not have the shape that a [`FromReply`](super::FromReply) type needs.
///
/// A call turns it into an [`Error`](crate::Error) that also shows the reply.
#[derive(Clone, Debug)]
pub struct ReplyError {
    expected: String,
    reason: Option<Reason>,
    /// Where in the reply, innermost step first.
    path: Vec<Step>,
    /// What stands there, if that is a part of the reply and not the whole.
    found: Option<Outline>,
    /// The message must not show the reply's contents.
    is_concealed: bool,
}

#[derive(Clone, Debug)]
struct Reason {
    text: String,
    /// It was worded by the user's code or another crate, so it may quote an argument.
    is_foreign: bool,
}

/// One step of the way into a reply: `[2]` or `.name`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    Index(usize),
    Field(&'static str),
    /// An entry of a map. Its key is data, and is not shown.
    #[cfg(any(feature = "json", feature = "msgpack"))]
    Entry,
}

impl ReplyError {
    /// The reply is not `what`, for example `"a percentage"`.
    #[must_use]
    pub fn expected(what: impl Into<String>) -> Self {
        Self {
            expected: shorten(what.into()),
            reason: None,
            path: Vec::new(),
            found: None,
            is_concealed: false,
        }
    }

    /// Adds why the reply is not what was expected, such as a parser's error.
    ///
    /// A long reason is cut short, and a call leaves out one that quotes its arguments.
    #[must_use]
    pub fn because(self, reason: impl fmt::Display) -> Self {
        self.with_reason(reason, true)
    }

    /// Adds a reason that is known to quote no value.
    pub(crate) fn noting(self, reason: impl fmt::Display) -> Self {
        self.with_reason(reason, false)
    }

    /// Adds why a pattern's `hole` did not decode.
    pub(super) fn in_hole(mut self, hole: &str, inner: &Self) -> Self {
        self.is_concealed = inner.is_concealed;
        let is_foreign = inner.reason.as_ref().is_some_and(|reason| reason.is_foreign);
        self.with_reason(format_args!("`{hole}`: {inner}"), is_foreign)
    }

    fn with_reason(mut self, reason: impl fmt::Display, is_foreign: bool) -> Self {
        self.reason = Some(Reason { text: shorten(reason.to_string()), is_foreign });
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

    /// A field of type `T` is not in the reply.
    #[cold]
    pub(super) fn absent<T>() -> Self {
        Self::of::<T>().noting("the reply has no such field")
    }

    /// Records that the error came from decoding `part`, unless a part inside it is already known.
    #[cold]
    pub(super) fn found(mut self, part: &Value) -> Self {
        if self.path.is_empty() {
            self.found = Some(Outline::of(part));
        }
        self
    }

    /// Adds the step that leads to the place from the value around it.
    pub(crate) fn at(mut self, step: Step) -> Self {
        self.path.push(step);
        self
    }

    /// Keeps all of the reply's contents out of the message.
    pub(crate) fn concealed(mut self) -> Self {
        self.is_concealed = true;
        self
    }

    /// The full message. Scripts often echo what they were `sent`, so such text is left out.
    #[cold]
    pub(crate) fn explain(mut self, reply: &Value, sent: &[&[u8]]) -> String {
        let is_safe = |why: &Reason| !(why.is_foreign && echoes(why.text.as_bytes(), sent));
        let reason = self.reason.take().filter(is_safe);
        let mut message = match (self.is_concealed, self.found) {
            // The whole reply's outline would be taken for that of the place.
            (true, _) if !self.path.is_empty() => self.to_string(),
            (true, _) => format!("{self}, but the reply is {}", Outline::of(reply)),
            (false, Some(_)) => format!("{self} in {}", preview(reply, sent)),
            (false, None) => format!("{self}, but the reply is {}", preview(reply, sent)),
        };
        if let Some(reason) = reason {
            _ = write!(message, " ({})", reason.text);
        }
        message
    }
}

impl fmt::Display for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}", self.expected)?;
        if !self.path.is_empty() {
            f.write_str(if self.path.len() > SHOWN_STEPS { " at …" } else { " at " })?;
            self.path.iter().take(SHOWN_STEPS).rev().try_for_each(|step| step.fmt(f))?;
        }
        self.found.iter().try_for_each(|found| write!(f, ", but found {found}"))?;
        self.reason.iter().try_for_each(|reason| write!(f, " ({})", reason.text))
    }
}

impl std::error::Error for ReplyError {}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // Counted from 1, as in the script.
            Self::Index(index) => write!(f, "[{}]", index + 1),
            Self::Field(name) => write!(f, ".{name}"),
            #[cfg(any(feature = "json", feature = "msgpack"))]
            Self::Entry => f.write_str("[…]"),
        }
    }
}

/// Cuts a text that is too long for a message.
pub(crate) fn shorten(text: String) -> String {
    match text.char_indices().find(|&(at, _)| at >= TEXT_LIMIT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// The names in backticks, separated by commas.
pub(crate) fn quoted(names: &[&str]) -> String {
    format!("`{}`", names.join("`, `"))
}
