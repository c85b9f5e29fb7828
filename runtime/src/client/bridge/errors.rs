//! Converts between this crate's errors and the `RedisError` of any version.

use std::error::Error as StdError;
use std::io;

use crate::client::Failure;
use crate::{Error, ErrorKind};

/// `parts` gives the error's `code()` and `detail()`.
pub fn failure<E: StdError + Send + Sync + 'static>(
    error: E,
    parts: fn(&E) -> (Option<&str>, Option<&str>),
) -> Failure {
    // Old versions give their own parser's errors the code `ERR`, and make up a missing detail.
    match parts(&error) {
        (Some(code), detail) if !error.to_string().starts_with("parse error") => {
            let detail = detail.filter(|&text| text != "Unknown extension error encountered");
            Failure::from_parts(code, detail).with_source(error)
        }
        _ => Failure::connection(error),
    }
}

/// The `RedisError` for an error. `misfit` and `other` are its kinds for a reply of the wrong type and
/// for any other error that no server sent.
pub fn own_error<E, K>(error: Error, kind_of: fn(&E) -> K, [misfit, other]: [K; 2]) -> E
where
    E: StdError + From<io::Error> + From<(K, &'static str, String)> + 'static,
{
    let (kind, detail) = (error.kind(), error.to_string());
    // Callers match on the code, and old versions cannot build an error with a code of our choice. So
    // the client's own error is returned, unless its code is just `ERR`: then the Lua line matters more.
    let is_lua_error = kind == ErrorKind::Lua && error.code() == Some("ERR");
    let own_kind = match error.into_source() {
        Some(source) if is_lua_error => kind_of(&source),
        Some(source) => return source,
        None if kind == ErrorKind::Connection => return io::Error::other(detail).into(),
        None if kind == ErrorKind::Reply => misfit,
        None => other,
    };
    E::from((own_kind, "redis-script", detail))
}
