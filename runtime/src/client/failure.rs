//! Why a client has no value for a command.

use std::error::Error as StdError;
use std::fmt;
use std::sync::Arc;

use redis::{RedisError, ServerError};

use crate::error::{ClientError, server_error};
use crate::script::Script;
use crate::{Error, ErrorKind};

/// What a client makes of one command.
pub type Reply = Result<redis::Value, Failure>;

/// Why a [`Transport`](super::Transport) has no value for a command.
///
/// Tell the server's error replies from everything else: this crate reads the former to notice an empty
/// script cache, and to find an error's code and Lua line. The caller sees an [`Error`].
#[derive(Clone)]
pub struct Failure(Box<FailureDetails>);

#[derive(Clone)]
struct FailureDetails {
    cause: Cause,
    source: Option<ClientError>,
}

#[derive(Clone, Debug)]
enum Cause {
    /// No reply came. The text is the client's.
    Connection(String),
    /// The text of an error reply.
    Server(String),
    /// An error that this crate made, ready for the caller.
    Known(Error),
}

impl Failure {
    /// The server answered with this error, such as `NOSCRIPT No matching script`.
    ///
    /// Pass the whole text as the server sent it, with its first word and nothing added.
    pub fn server(text: impl Into<String>) -> Self {
        Self::new(Cause::Server(text.into()))
    }

    /// The client has no answer from the server, so the command may or may not have run.
    pub fn connection(error: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        let error = error.into();
        Self::new(Cause::Connection(error.to_string())).with_source(error)
    }

    /// The server answered `EXEC` with nil: a watched key changed, and nothing ran.
    #[must_use]
    pub fn aborted() -> Self {
        Self::known(Error::new(ErrorKind::Aborted, "a watched key changed; nothing ran"))
    }

    /// Adds the client's own error, which becomes the [`Error`]'s `source()`.
    #[must_use]
    pub fn with_source(mut self, error: impl Into<Box<dyn StdError + Send + Sync>>) -> Self {
        self.0.source = Some(Arc::new(error.into()));
        self
    }

    fn new(cause: Cause) -> Self {
        Self(Box::new(FailureDetails { cause, source: None }))
    }

    pub(crate) fn known(error: Error) -> Self {
        Self::new(Cause::Known(error))
    }

    /// A batch's member that was held back after an earlier one's connection failed.
    pub(crate) fn unsent(because: &str) -> Self {
        Self::new(Cause::Connection(format!("not sent, because {because}")))
    }

    /// For the error of a `redis` crate, whose `code` and `detail` are a reply's first word and the rest.
    pub(crate) fn from_parts(code: &str, detail: Option<&str>) -> Self {
        Self::server(format!("{code} {}", detail.unwrap_or_default()).trim_end())
    }

    pub(crate) fn from_redis(error: RedisError) -> Self {
        match error.code() {
            Some(code) => Self::from_parts(code, error.detail()).with_source(error),
            None => Self::connection(error),
        }
    }

    #[cold]
    pub(crate) fn from_reply(error: ServerError) -> Self {
        Self::from_redis(error.into())
    }

    pub(crate) fn is_connection(&self) -> bool {
        matches!(self.0.cause, Cause::Connection(_))
    }

    /// The text of the server's error reply.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.0.cause {
            Cause::Server(text) => Some(text),
            Cause::Connection(_) | Cause::Known(_) => None,
        }
    }

    /// The first word of the server's error reply.
    pub(crate) fn code(&self) -> Option<&str> {
        self.text()?.split(' ').next()
    }

    pub(crate) fn into_source(self) -> Option<ClientError> {
        self.0.source
    }

    pub(crate) fn into_error(self, script: Option<&'static Script>) -> Error {
        let FailureDetails { cause, source } = *self.0;
        let error = match cause {
            Cause::Connection(message) => Error::new(ErrorKind::Connection, message),
            Cause::Server(text) => server_error(&text, script),
            Cause::Known(error) if source.is_none() => return error,
            Cause::Known(error) => error,
        };
        script.into_iter().fold(error.with_source(source), Error::in_script)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.cause.fmt(f)
    }
}
