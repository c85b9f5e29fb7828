//! Sends one command, and turns its reply into the caller's result.

use std::cmp::Reverse;

use redis::Value;

use crate::client::{Failure, Link, Reply, lift_error};
use crate::command::Command;
use crate::error::OwnError;
use crate::reply::{FromReply, ReplyError, nested_error};
use crate::script::{Raise, RaisedForm};
use crate::slot::Clash;
use crate::{Error, ErrorKind, Result, library};

// What is generic over `R` is compiled again for each script's reply, so it is kept small.

/// Sends a call, or a step of an operation.
#[inline]
pub(crate) async fn run<R: FromReply>(command: &Command, link: &mut impl Link) -> Result<R> {
    let reply = link.send_raw(command).await;
    if !matches!(reply, Err(_) | Ok(Value::ServerError(_))) {
        return conclude(command, reply);
    }
    // A future is copied whole when it is moved, so the rare second step goes into a box.
    conclude(command, Box::pin(supply(command, lift_error(reply), link)).await)
}

/// If `reply` says that the server lacks the script or the library, the reply once it has that.
pub(crate) async fn supply(command: &Command, reply: Reply, link: &mut impl Link) -> Reply {
    if is_miss(command, &reply) {
        link.send(&command.with_body()).await
    } else if library::is_missing(command, &reply) {
        Box::pin(library::recover(command, reply, link)).await
    } else {
        reply
    }
}

/// Whether the server did not have the script, and so ran nothing.
#[inline]
pub(crate) fn is_miss(command: &Command, reply: &Reply) -> bool {
    reply.as_ref().is_err_and(|failure| failure.code() == Some("NOSCRIPT") && command.needs_cache())
}

#[inline]
pub(crate) fn conclude<R: FromReply>(command: &Command, reply: Reply) -> Result<R> {
    let value = match reply {
        // `SCRIPT LOAD` answers with the hash, which the caller has already.
        Ok(_) if command.is_load() => Value::Okay,
        Ok(value) => value,
        Err(failure) => {
            let case = R::from_own_error(own_error(command, &failure).as_ref());
            return case.ok_or_else(|| failed(command, failure));
        }
    };
    // An error inside an array fails the call, even if a `RETURN` line has its text.
    if let Some(error) = nested_error(&value) {
        return Err(failed(command, Failure::from_reply(error.clone())));
    }
    R::from_owned_reply(value).map_err(|refusal| misfit(command, refusal))
}

#[cold]
fn own_error<'a>(command: &Command, failure: &'a Failure) -> Option<OwnError<'a>> {
    OwnError::of(failure.text()?, command.runs()?)
}

#[cold]
pub(crate) fn failed(command: &Command, failure: Failure) -> Error {
    let advice = command.function().and_then(|it| library::explain(it.library, failure.text()?));
    if failure.code() == Some("CROSSSLOT") && command.runs().is_some() {
        return match cross_slot(command) {
            Some(detailed) => detailed.with_source(failure.into_source()),
            // The keys share a slot, so the script may have run and returned this.
            None => failure.into_error(command.script()).with_kind(ErrorKind::Server),
        };
    }
    let raise = failure.text().and_then(|text| cut_at_line_break(command, text));
    let error = advice.into_iter().fold(failure.into_error(command.script()), Error::with_message);
    raise.filter(|_| error.kind() == ErrorKind::Server).into_iter().fold(error, Error::raised_by)
}

/// The `error({err = …})` or `error(…, 0)` that gave `text`, if a CRLF in a key or an argument cut off
/// the end that says so. A returned error is never cut: the server turns its CRLF into spaces.
fn cut_at_line_break(command: &Command, text: &str) -> Option<&'static Raise> {
    let ends_text = |value: &[u8]| {
        let line_break = value.windows(2).position(|pair| pair == b"\r\n");
        line_break.is_some_and(|at| at > 0 && text.as_bytes().ends_with(&value[..at]))
    };
    let readings = [text, text.strip_prefix("ERR ").unwrap_or(text)];
    let fits = |raise: &&Raise| {
        !matches!(raise.form, RaisedForm::Positioned)
            && readings.iter().any(|text| text.starts_with(raise.start))
    };
    let raises = command.runs()?.raises.iter().filter(fits);
    raises
        .min_by_key(|raise| Reverse(raise.start.len()))
        .filter(|_| command.keys().chain(command.args()).any(ends_text))
}

#[cold]
fn misfit(command: &Command, (why, reply): (ReplyError, Value)) -> Error {
    let sent: Vec<_> = command.keys().chain(command.args()).collect();
    let error = Error::reply(why.explain(&reply, &sent));
    command.script().into_iter().fold(error, Error::in_script)
}

/// The error for a script's keys, if they are in more than one slot.
#[inline]
pub(crate) fn cross_slot(command: &Command) -> Option<Error> {
    let script = command.runs()?;
    Some(Clash::find(command.keys())?.into_error(|at| script.key_name(at)).in_script(script))
}
