//! The crate's one error type.

mod own;
mod server;

use std::sync::Arc;
use std::{fmt, io};

use redis::{RedisError, ServerErrorKind};

pub use own::OwnError;
pub(crate) use server::server_error;

use crate::script::{Raise, Script};

/// The result of everything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
///
/// It names the script and, when Lua failed, the file and line. It adds no argument values to what
/// the server said. `?` converts it into a [`RedisError`].
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    code: Option<String>,
    script: Option<&'static str>,
    position: Option<(&'static str, u32)>,
    source: Option<ClientError>,
}

/// A client's own error. Few of those can be cloned, hence the `Arc`.
pub(crate) type ClientError = Arc<Box<dyn std::error::Error + Send + Sync>>;

/// The kind of an [`Error`], which also says whether the script ran.
///
/// A cluster client sends a command again when its reply is lost, and reports only the last attempt. So
/// there, a script may have run in full before it gave a [`Lua`](Self::Lua) or a [`Server`](Self::Server)
/// error. The option `once` makes that harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or a batch cannot be sent. Nothing was sent.
    Argument,
    /// The keys are in more than one cluster slot. Nothing ran.
    CrossSlot,
    /// The script raised an error, or one of its commands failed. Its earlier writes stay.
    Lua,
    /// An error reply: the server refused the call, or the script returned an error.
    Server,
    /// The script ran, and its reply is not of the declared shape.
    Reply,
    /// The connection failed. The script may or may not have run.
    Connection,
    /// The server discarded an atomic batch: a watched key changed, or it refused a member. Nothing ran.
    ///
    /// Where the client may have sent the batch twice, a refused member is a [`Server`](Self::Server) error.
    Aborted,
    /// An [`update`](crate::cas::Cas::update) met a conflict on every attempt.
    ///
    /// It wrote nothing, unless a cluster client sent a write twice, which then conflicted with itself.
    Contended,
    /// The servers changed under a [`Cursor`](crate::scan::Cursor); the scan must start again.
    StaleCursor,
    /// A text is not a [`Digest`](crate::cas::Digest) or a [`Cursor`](crate::scan::Cursor).
    Parse,
    /// The server refused an atomic batch's `MULTI`, so the members may have run one by one.
    NotAtomic,
    /// A `once` call's token was used with other arguments, or with another script or version of it.
    /// This call has not run since that use.
    TokenReused,
    /// A `once` call has run once, but its reply was not kept.
    ReplyLost,
}

impl Error {
    /// What went wrong.
    #[must_use]
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The server's or the script's own error code, such as `WRONGTYPE`.
    ///
    /// Servers word errors differently, but the code is the same on all of them.
    #[must_use]
    pub fn code(&self) -> Option<&str> {
        self.0.code.as_deref()
    }

    /// What happened, without the script's name, the position or the code.
    #[must_use]
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The name of the script's function.
    #[must_use]
    pub fn script(&self) -> Option<&str> {
        self.0.script
    }

    /// The Lua file that failed, which may be an included one.
    #[must_use]
    pub fn file(&self) -> Option<&str> {
        self.0.position.map(|(file, _)| file)
    }

    /// The line of [`file`](Self::file) that failed, counted from 1.
    #[must_use]
    pub fn line(&self) -> Option<u32> {
        self.0.position.map(|(_, line)| line)
    }

    /// The `redis` 1.x error behind this one. With any client, its own error is the `source()`.
    #[must_use]
    pub fn redis_error(&self) -> Option<&RedisError> {
        self.0.source.as_ref()?.downcast_ref()
    }

    /// The client's own error, unless a clone of this error shares it.
    pub(crate) fn into_source<E: std::error::Error + 'static>(self) -> Option<E> {
        Arc::into_inner(self.0.source?)?.downcast().ok().map(|source| *source)
    }

    pub(crate) fn script_name(&self) -> Option<&'static str> {
        self.0.script
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            message,
            code: None,
            script: None,
            position: None,
            source: None,
        }))
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Argument, message)
    }

    pub(crate) fn reply(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Reply, message)
    }

    pub(crate) fn in_script(mut self, script: &Script) -> Self {
        self.0.script = Some(script.name);
        self
    }

    pub(crate) fn raised_by(mut self, raise: &Raise) -> Self {
        self.0.position = Some((raise.file, *raise.lines.start()));
        self.with_kind(ErrorKind::Lua)
    }

    pub(crate) fn with_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind = kind;
        self
    }

    pub(crate) fn with_code(mut self, code: &str) -> Self {
        self.0.code = Some(code.to_owned());
        self
    }

    pub(crate) fn with_message(mut self, message: impl Into<String>) -> Self {
        self.0.message = message.into();
        self
    }

    pub(crate) fn with_source(mut self, source: Option<ClientError>) -> Self {
        self.0.source = source;
        self
    }

    /// The failure of a script that stands in for a command, as that command would have given it.
    pub(crate) fn into_plain(mut self) -> Self {
        (self.0.script, self.0.position) = (None, None);
        if self.0.kind == ErrorKind::Lua {
            self.0.kind = ErrorKind::Server;
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { message, code, script, position, .. } = &*self.0;
        match (script, position) {
            (Some(script), Some((file, line))) => {
                write!(f, "script `{script}` at {file}:{line}: ")?;
            }
            (Some(script), None) => write!(f, "script `{script}`: ")?,
            (None, _) => {}
        }
        match code {
            Some(code) if message.is_empty() => f.write_str(code),
            Some(code) => write!(f, "{code} {message}"),
            None => f.write_str(message),
        }
    }
}

// `main` and `unwrap` print this form, so it is the readable one.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&***self.0.source.as_ref()?)
    }
}

/// Keeps the code, and puts the script's name and position in the detail.
impl From<Error> for RedisError {
    fn from(error: Error) -> Self {
        use redis::ErrorKind as Redis;

        let (detail, source) = (error.to_string(), error.redis_error().cloned());
        let kind = match (error.kind(), source, error.0.code.clone()) {
            // Retry logic reads these: an I/O error's cause, a redirect's address.
            (ErrorKind::Connection | ErrorKind::Aborted, Some(source), _) => return source,
            (_, Some(source), _) if source.is_cluster_error() => return source,
            (_, Some(source), Some(code)) => match source.kind() {
                kind @ Redis::Server(_) if source.code() == Some(&code) => kind,
                _ if code == "ERR" => ServerErrorKind::ResponseError.into(),
                _ => return redis::make_extension_error(code, Some(detail)),
            },
            (ErrorKind::Connection, ..) => return io::Error::other(error).into(),
            (ErrorKind::CrossSlot, ..) => ServerErrorKind::CrossSlot.into(),
            (_, None, Some(code)) => return redis::make_extension_error(code, Some(detail)),
            (ErrorKind::Reply, ..) => Redis::UnexpectedReturnType,
            _ => Redis::Client,
        };
        Self::from((kind, "redis-script", detail))
    }
}
