//! The pattern `{err = 'text'}`, and the texts that it cannot have.

use super::reader::LineReader;
use crate::Diagnostic;

/// The first words of the errors that a server sends without a reply from the script. A client cannot
/// tell them from an error that the script returned, so no `RETURN` case may start with them.
#[rustfmt::skip]
const NOT_THE_SCRIPTS: &[&str] = &[
    "ASK", "BUSY", "CLUSTERDOWN", "CROSSSLOT", "DENIED", "EXECABORT", "LOADING", "MASTERDOWN", "MISCONF",
    "MOVED", "NOAUTH", "NOPERM", "NOREPLICAS", "NOSCRIPT", "OOM", "READONLY", "REDIRECT", "TRYAGAIN",
    "REPLYLOST", "TOKENREUSED",
    "ERR Can not", "ERR Can't", "ERR Command not allowed", "ERR Error compiling", "ERR Error running",
    "ERR Function not found", "ERR Protocol error", "ERR max number of clients", "ERR unknown command",
    "ERR Script killed", "ERR Number of keys", "ERR reached lua stack", "ERR invalid multibulk", "ERR invalid bulk",
];

const FORM: &str =
    "write `RETURN Name = {err = 'text'}`, with the words that the error starts with";

/// Takes `{err =`, if that comes next.
pub(super) fn opens(reader: &mut LineReader<'_>) -> bool {
    let mut ahead = *reader;
    let opens = ahead.eat("{") && ahead.name() == Some("err") && ahead.eat("=");
    if opens {
        *reader = ahead;
    }
    opens
}

/// Takes the rest of the pattern, and gives its text.
pub(super) fn text(reader: &mut LineReader<'_>) -> Result<String, Diagnostic> {
    reader.skip_blanks();
    let start = *reader;
    let bytes = reader
        .string(FORM)?
        .ok_or_else(|| start.error("expected the error's text, in quotes", FORM))?;
    let span = reader.since(start.offset());
    reader.eat(",");
    if !reader.eat("}") {
        return Err(reader.error("expected `}`", FORM));
    }
    // Servers trim an error, drop its dash, and turn its line ends into spaces.
    let survives = |text: &String| {
        text.starts_with(|c| c != '-') && text.trim() == text && !text.contains(char::is_control)
    };
    let text = String::from_utf8(bytes).ok().filter(survives).ok_or_else(|| {
        Diagnostic::syntax(span, "no error reaches the client with this text")
            .help("write one line of UTF-8, with no `-` at its start and no space at either end")
    })?;
    let overlaps =
        |other: &&&str| starts_with_words(other, &text) || starts_with_words(&text, other);
    match NOT_THE_SCRIPTS.iter().find(overlaps) {
        Some(other) => {
            Err(Diagnostic::syntax(span, "this case could match an error that is not the script's")
                .note(format!("the server has errors of its own that start with `{other}`"))
                .help("start the script's error with other words"))
        }
        None => Ok(text),
    }
}

/// Whether `text` is `words`, or begins with them and a space.
pub(crate) fn starts_with_words(text: &str, words: &str) -> bool {
    text.strip_prefix(words).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
}

/// The error for `RETURN {err = …}`, which has no name, and for `{1, {err = …}}`.
pub(super) fn misplaced(at: LineReader<'_>) -> Diagnostic {
    at.error("an error must be a whole case, with a name", FORM)
}
