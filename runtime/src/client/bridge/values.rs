//! The rare kinds of reply, as a [`Value`].

use std::fmt::Debug;

use redis::{Value, VerbatimFormat};

use super::cast;
use crate::Error;
use crate::client::{Failure, Reply};

/// From its digits, or from an integer type that prints them.
pub fn big_number(number: impl Debug + 'static) -> Reply {
    let digits = cast(number).unwrap_or_else(|number| {
        number.map(|number| format!("{number:?}").into_bytes()).unwrap_or_default()
    });
    // The variant's type depends on the `redis` crate's features, so its parser builds it.
    redis::parse_redis_value(&[b"(", &digits[..], b"\r\n"].concat()).map_err(Failure::from_redis)
}

/// From the three letters of its format, and its text.
pub fn verbatim(format: &str, text: String) -> Value {
    let format = match format {
        "txt" => VerbatimFormat::Text,
        "mkd" => VerbatimFormat::Markdown,
        other => VerbatimFormat::Unknown(other.to_owned()),
    };
    Value::VerbatimString { format, text }
}

/// For a kind that no script can return, such as a push message.
pub fn unknown() -> Reply {
    Err(Failure::known(Error::reply("the client gave a kind of reply that is not supported")))
}
