//! Sends one command, and turns its reply into the caller's result.

use redis::Value;

use crate::client::{Failure, Link, Reply};
use crate::command::Command;
use crate::error::OwnError;
use crate::reply::{FromReply, ReplyError, nested_error};
use crate::slot::Clash;
use crate::{Error, Result, library};

/// Sends the command and, if the server lacks its script or its library, supplies that.
#[inline]
pub(crate) async fn run<R: FromReply>(command: &Command, link: &mut impl Link) -> Result<R> {
    let mut reply = link.send(command).await;
    if reply.is_err() {
        reply = supply(command, reply, link).await;
    }
    conclude(command, reply)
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
        Ok(value) => value,
        Err(failure) => return own_case(command, &failure).ok_or_else(|| failed(command, failure)),
    };
    if let Some(error) = nested_error(&value) {
        return Err(failed(command, Failure::from_reply(error.clone())));
    }
    // `SCRIPT LOAD` answers with the hash, which the caller has already.
    let value = if command.is_load() { Value::Okay } else { value };
    R::from_owned_reply(value).map_err(|(why, value)| misfit(command, why, &value))
}

#[cold]
fn own_case<R: FromReply>(command: &Command, failure: &Failure) -> Option<R> {
    R::from_own_error(&OwnError::of(failure.text()?, command.runs()?)?)
}

#[cold]
pub(crate) fn failed(command: &Command, failure: Failure) -> Error {
    let advice = command.function().and_then(|it| library::explain(it.library, failure.text()?));
    match (failure.code() == Some("CROSSSLOT")).then(|| cross_slot(command)).flatten() {
        Some(detailed) => detailed.with_source(failure.into_source()),
        None => advice.into_iter().fold(failure.into_error(command.script()), Error::with_message),
    }
}

#[cold]
fn misfit(command: &Command, why: ReplyError, reply: &Value) -> Error {
    let sent: Vec<_> = command.keys().chain(command.args()).collect();
    let error = Error::reply(why.explain(reply, &sent));
    command.script().into_iter().fold(error, Error::in_script)
}

/// The error for a script's keys, if they are in more than one slot.
#[inline]
pub(crate) fn cross_slot(command: &Command) -> Option<Error> {
    let script = command.runs()?;
    Some(Clash::find(command.keys())?.into_error(|at| script.key_name(at)).in_script(script))
}
