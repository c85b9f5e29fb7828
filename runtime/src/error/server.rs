//! Reads the code, the line and the message out of each server's wording.

use super::{Error, ErrorKind};
use crate::script::Script;

/// On Redis 6.2, a failed command and `error('TEXT', 0)` look alike. So only these first words count as a
/// code there. Any other gets `ERR`, as on later servers.
const COMMAND_CODES: [&str; 11] = [
    "ERR",
    "WRONGTYPE",
    "OOM",
    "READONLY",
    "MISCONF",
    "NOREPLICAS",
    "NOPERM",
    "NOGROUP",
    "BUSYGROUP",
    "BUSYKEY",
    "INVALIDOBJ",
];

/// Kvrocks puts this before a command's error inside a script, even before its code.
const KVROCKS_REFUSAL: &str = "Invalid argument: ";

/// The error for an error reply. `script` maps a line of the sent text back to its file.
pub(crate) fn server_error(text: &str, script: Option<&'static Script>) -> Error {
    let parts = Parts::of(text, script);
    let mut error = Error::new(parts.kind, parts.message).with_code(parts.code);
    error.0.position = script.zip(parts.line).map(|(script, line)| script.locate(line));
    error
}

/// An error that stopped a script, without the server's dressing.
pub(super) struct Raised<'a> {
    pub(super) line: Option<u32>,
    pub(super) error: &'a str,
    /// `error` starts with a code, which is `ERR` for a raised string. Redis 6.2 adds none.
    pub(super) has_code: bool,
}

impl<'a> Raised<'a> {
    pub(super) fn of(text: &'a str, script: Option<&Script>) -> Option<Self> {
        let whole = Self::on_6(text, script).or_else(|| Self::since_7(text));
        whole.or_else(|| Self::cut_short(text, script?))
    }

    /// `ERR Error running script (call to f_<sha>): @<chunk>:<line>: <error>`. Kvrocks has the same form.
    fn on_6(text: &'a str, script: Option<&Script>) -> Option<Self> {
        let starts = ["ERR Error running script (", "ERR running script ("];
        let (_, rest) = starts.iter().find_map(|it| text.strip_prefix(it))?.split_once("): ")?;
        let (_, error) = rest.split_once(' ')?;
        let line = split_position(rest).0.or(split_position(error).0);
        // Redis 6.2 takes no shebang, and Kvrocks does not count its line.
        let uncounted = u32::from(
            script.and_then(Script::text).is_some_and(|it| it.lua.source.starts_with("#!")),
        );
        let error = error.strip_prefix(KVROCKS_REFUSAL).unwrap_or(error);
        Some(Self { line: line.map(|line| line.saturating_add(uncounted)), error, has_code: false })
    }

    /// `ERR <chunk>:<line>: <start of the error>`, from a line that raises. Redis sends a CRLF in a raised
    /// text as it is, so the client takes the rest for the next reply.
    fn cut_short(text: &'a str, script: &Script) -> Option<Self> {
        let line = split_position(text.strip_prefix("ERR ")?).0?;
        script.raises_at(line).next().map(|_| Self {
            line: Some(line),
            error: text,
            has_code: true,
        })
    }

    /// `<error> script: <sha>, on @user_script:<line>.`, on Valkey without the hash. A library has
    /// the function's name, and `user_function`.
    fn since_7(text: &'a str) -> Option<Self> {
        let (rest, place) = text.strip_suffix('.')?.rsplit_once(" on @")?;
        let line = after_chunk(place)?.parse().ok();
        Some(Self { line, error: rest.rsplit_once(" script:")?.0, has_code: true })
    }
}

struct Parts<'a> {
    kind: ErrorKind,
    code: &'a str,
    line: Option<u32>,
    message: &'a str,
}

impl<'a> Parts<'a> {
    fn of(text: &'a str, script: Option<&Script>) -> Self {
        let Some(Raised { line, error, has_code }) = Raised::of(text, script) else {
            return Self::returned(text.strip_prefix(KVROCKS_REFUSAL).unwrap_or(text));
        };
        let (code, message) = if has_code {
            let (code, error) = split_code(error);
            (code, split_position(error).1)
        } else {
            let (inner_line, error) = split_position(error);
            match split_code(error.strip_prefix('-').unwrap_or(error)) {
                (code, message)
                    if COMMAND_CODES.contains(&code)
                        && (inner_line.is_none() || error.starts_with('-')) =>
                {
                    (code, message)
                }
                _ => ("ERR", error),
            }
        };
        Self { kind: ErrorKind::Lua, code, line, message }
    }

    fn returned(text: &'a str) -> Self {
        // Only Redis 6.2 keeps the dash of `error_reply('-CODE text')`, and the position in a
        // `redis.pcall` error.
        let (code, message) = match split_position(text.strip_prefix('-').unwrap_or(text)) {
            (Some(_), error) => error.strip_prefix('-').map_or(("ERR", error), split_code),
            // Later servers put `ERR` before an `error_reply` of one word.
            (None, text) => match text.strip_prefix("ERR ").unwrap_or(text) {
                word if word.contains(' ') => split_code(text),
                word if word.contains(char::is_lowercase) => ("ERR", word),
                word => (word, ""),
            },
        };
        let kind = match (code, message) {
            ("CROSSSLOT", _) => ErrorKind::CrossSlot,
            // The wrapper of `once` gives these.
            ("TOKENREUSED", "the token is that of another call") => ErrorKind::TokenReused,
            ("REPLYLOST", "the call has run, but its reply was not kept") => ErrorKind::ReplyLost,
            _ => ErrorKind::Server,
        };
        Self { kind, code, line: None, message }
    }
}

fn split_code(text: &str) -> (&str, &str) {
    text.split_once(' ').unwrap_or((text, ""))
}

/// Takes a leading `user_script:3: ` or `@user_script: 3: ` off.
pub(super) fn split_position(text: &str) -> (Option<u32>, &str) {
    let position = || {
        let rest = after_chunk(text.strip_prefix('@').unwrap_or(text))?;
        let (line, rest) = rest.split_once(':')?;
        Some((Some(line.trim().parse().ok()?), rest.trim_start()))
    };
    position().unwrap_or((None, text))
}

fn after_chunk(text: &str) -> Option<&str> {
    text.strip_prefix("user_script:").or_else(|| text.strip_prefix("user_function:"))
}
