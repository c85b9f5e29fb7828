//! Tells a script's own errors from those of the server, of its commands and of Lua.

use super::server::{Raised, split_position};
use crate::script::{Raise, RaisedForm, Script};

/// How the errors start that Lua and its libraries can give on any line, also on one that raises.
#[rustfmt::skip]
const LUA_ERRORS: [&str; 11] = [
    "attempt to ", "Attempt to ", "Script attempted ", "bad argument #", "stack overflow", "table index is ",
    "'for' ", "too many results ", "malformed pattern ", "Expected value but ", "Cannot serialise ",
];

/// The text of an error that a script returned or raised.
pub struct OwnError<'a> {
    text: &'a str,
    /// Without an `ERR` that the server may have put before it.
    undressed: Option<&'a str>,
}

impl<'a> OwnError<'a> {
    /// Reads the error `reply` to a call of `script`.
    ///
    /// A raised error counts only if its line has an `error` or `assert` that could give this text. A
    /// returned one cannot be told from the server's own, so the build refuses cases such as `OOM …`.
    pub(crate) fn of(reply: &'a str, script: &Script) -> Option<Self> {
        let Some(raised) = Raised::of(reply, Some(script)) else {
            return Some(Self::as_table(reply));
        };
        script.raises_at(raised.line?).find_map(|raise| Self::raised_by(raise, &raised))
    }

    /// The first case whose words are the whole text, or begin it and are followed by a space.
    pub fn first_of<T, const N: usize>(&self, cases: [(&str, T); N]) -> Option<T> {
        let starts_with = |words| {
            let mut rests = self.readings().filter_map(|text| text.strip_prefix(words));
            rests.any(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        cases.into_iter().find_map(|(words, case)| starts_with(words).then_some(case))
    }

    fn raised_by(raise: &Raise, &Raised { error, has_code, .. }: &Raised<'a>) -> Option<Self> {
        let string = error.strip_prefix("ERR ").filter(|_| has_code).unwrap_or(error);
        let own = match (split_position(string), raise.form) {
            // Redis 6.2 writes a position with `@` before its refusal of a command.
            _ if error.starts_with('@') => return None,
            ((Some(_), mut text), _) => {
                // An error that was caught and raised again has a position for each time.
                while let (Some(_), rest) = split_position(text) {
                    text = rest;
                }
                Self { text, undressed: None }
            }
            (_, RaisedForm::Positioned) => return None,
            (_, RaisedForm::WithLevel) => Self { text: string, undressed: None },
            (_, RaisedForm::MaybeTable) => Self::as_table(error),
        };
        let fits = match raise.start {
            "" => !LUA_ERRORS.iter().any(|start| own.text.starts_with(start)),
            start => own.readings().any(|text| text.starts_with(start)),
        };
        fits.then_some(own)
    }

    fn as_table(error: &'a str) -> Self {
        // Only Redis 6.2 keeps the dash of `error_reply('-CODE text')`.
        let text = error.strip_prefix('-').unwrap_or(error);
        // Later servers put `ERR` before an `error_reply` of one word.
        Self { text, undressed: text.strip_prefix("ERR ").filter(|rest| !rest.contains(' ')) }
    }

    fn readings(&self) -> impl Iterator<Item = &'a str> {
        std::iter::once(self.text).chain(self.undressed)
    }
}
