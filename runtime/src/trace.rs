//! A span for each call, batch and operation. Dashboards depend on its fields, so they never change.

use crate::command::Command;

/// What a span is about. Nothing of a key or an argument goes into it.
#[cfg_attr(not(feature = "tracing"), expect(dead_code))]
pub(crate) enum Subject<'a> {
    Call(&'a Command),
    /// `PIPELINE` or `MULTI`, and the members.
    Batch(&'static str, &'a [Command]),
    /// One of `cas` or `scan`.
    Operation(&'static str),
}

/// Evaluates a `Result` in a span. Unless it is `blocking`, the expression may await.
#[cfg(feature = "tracing")]
macro_rules! traced {
    (blocking $subject:expr, $result:expr) => {{
        let span = $crate::trace::spans::open(&$subject);
        span.in_scope(|| $result)
            .inspect_err(|error| $crate::trace::spans::record_failure(&span, error))
    }};
    ($subject:expr, $result:expr) => {{
        let span = $crate::trace::spans::open(&$subject);
        $crate::trace::spans::inside(span, std::pin::pin!(async { $result })).await
    }};
}

#[cfg(not(feature = "tracing"))]
macro_rules! traced {
    (blocking $subject:expr, $result:expr) => {
        traced!($subject, $result)
    };
    ($subject:expr, $result:expr) => {{
        _ = $subject;
        $result
    }};
}

#[cfg(feature = "tracing")]
pub(crate) mod spans {
    use std::future::poll_fn;
    use std::pin::Pin;
    use std::task::Poll;

    use tracing::Span;
    use tracing::field::{Empty, debug, display};

    use super::{Command, Subject};
    use crate::{Error, Result};

    pub(crate) fn open(subject: &Subject<'_>) -> Span {
        let span = tracing::info_span!(
            target: "redis_script",
            "redis_script",
            otel.name = Empty,
            otel.kind = "client",
            otel.status_code = Empty,
            db.system.name = "redis",
            db.operation.name = Empty,
            db.operation.batch.size = Empty,
            db.stored_procedure.name = Empty,
            db.response.status_code = Empty,
            "error.type" = Empty,
        );
        if !span.is_disabled() {
            describe(&span, subject);
        }
        span
    }

    fn describe(span: &Span, subject: &Subject<'_>) {
        let (operation, script) = match *subject {
            Subject::Call(command) if command.is_load() => {
                ("SCRIPT LOAD", command.script().map(|script| script.name))
            }
            Subject::Call(command) => {
                let name = command.words().next().and_then(|name| str::from_utf8(name).ok());
                (name.unwrap_or_default(), command.name())
            }
            Subject::Batch(name, commands) => {
                span.record("db.operation.batch.size", commands.len());
                let script = commands.first().and_then(Command::name);
                let is_shared = commands.iter().all(|command| command.name() == script);
                (name, script.filter(|_| is_shared))
            }
            Subject::Operation(name) => (name, None),
        };
        span.record("db.operation.name", operation);
        span.record("db.stored_procedure.name", script);
        match script {
            Some(script) => span.record("otel.name", display(format_args!("{operation} {script}"))),
            None => span.record("otel.name", operation),
        };
    }

    /// The future is pinned by the caller, so that wrapping it copies nothing.
    #[inline]
    pub(crate) fn inside<T>(
        span: Span,
        mut future: Pin<&mut impl Future<Output = Result<T>>>,
    ) -> impl Future<Output = Result<T>> {
        poll_fn(move |context| {
            let poll = span.in_scope(|| future.as_mut().poll(context));
            if let Poll::Ready(Err(error)) = &poll {
                record_failure(&span, error);
            }
            poll
        })
    }

    #[cold]
    pub(crate) fn record_failure(span: &Span, error: &Error) {
        span.record("otel.status_code", "ERROR");
        span.record("error.type", debug(error.kind()));
        // A script may begin its error with a user's text. A code is in capitals.
        let is_code = |code: &&str| code.bytes().all(|byte| byte.is_ascii_uppercase());
        span.record("db.response.status_code", error.code().filter(is_code));
    }
}
