//! A serde error that keeps what was expected and where, and drops what was found.

use std::fmt;

use serde::de::{Error, Expected, Unexpected};

use crate::reply::{ReplyError, Step, quoted};

#[derive(Debug)]
pub(super) struct Misfit(ReplyError);

impl Misfit {
    fn expected(what: impl fmt::Display) -> Self {
        Self(ReplyError::expected(what.to_string()))
    }

    pub(super) fn at(self, step: Step) -> Self {
        Self(self.0.at(step))
    }
}

impl Error for Misfit {
    // The message is dropped, because it may quote the value.
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::expected("a value that its type accepts")
    }

    fn invalid_type(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::expected(expected)
    }

    fn invalid_value(_: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::expected(expected)
    }

    fn invalid_length(_: usize, expected: &dyn Expected) -> Self {
        Self::expected(expected)
    }

    fn unknown_variant(_: &str, variants: &'static [&'static str]) -> Self {
        Self::expected(format_args!("one of {}", quoted(variants)))
    }

    fn unknown_field(_: &str, fields: &'static [&'static str]) -> Self {
        Self::expected(format_args!("only the fields {}", quoted(fields)))
    }

    fn missing_field(field: &'static str) -> Self {
        Self::expected(format_args!("the field `{field}`"))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::expected(format_args!("the field `{field}` only once"))
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Misfit {}
