//! What the replies to a transaction prove.
//!
//! `EXECABORT` alone does not show that nothing ran. A user who may send neither `MULTI` nor `EXEC`
//! gets it too, after the members have run one by one. And a client that sends a transaction again, because
//! its reply was lost, reports only the last attempt.

use redis::Value;

use super::link::lift_error;
use super::{Command, Failure, Reply};
use crate::{Error, ErrorKind};

/// Only an `EXEC` that is inside a transaction gives this.
const DISCARDED: &str = "EXECABORT Transaction discarded because of previous errors";

const NOTHING_RAN: &str = "nothing ran, because ";

/// The members' results, from the replies to `MULTI`, to each member and to `EXEC`.
///
/// The replies are of a client's own type: `read` converts one, and `items` takes an array apart.
///
/// # Errors
/// When the transaction did not run, or not as one.
pub fn results<V>(
    commands: &[Command],
    mut replies: Vec<V>,
    read: impl Fn(V) -> Reply,
    items: impl Fn(V) -> Result<Vec<V>, V>,
) -> Result<Vec<Reply>, Failure> {
    let read = |reply| lift_error(read(reply));
    let exec = replies.pop().map(items);
    let mut queued = replies.into_iter().map(read);
    // A connection with a client-side cache hands over only the reply to `EXEC`.
    let is_opened =
        queued.next().transpose().map_err(|refusal| Failure::known(not_atomic(refusal)))?.is_some();
    let refusal = match exec.map(|exec| exec.map_err(read)) {
        Some(Ok(items)) => return Ok(items.into_iter().map(read).collect()),
        Some(Err(Ok(Value::Nil))) => return Err(Failure::aborted()),
        Some(Err(Err(refusal))) if is_opened => refusal,
        Some(Err(Err(failure))) => return Err(failure),
        _ => return Err(Failure::known(Error::reply("expected an array from EXEC"))),
    };
    let member = queued.enumerate().find_map(|(index, reply)| Some((index, reply.err()?)));
    Err(Failure::known(match member {
        Some((index, why)) => aborted(&describe(commands, index), &why, refusal.into_source()),
        None if refusal.code() == Some("EXECABORT") => discarded(refusal),
        None => refusal.into_error(None),
    }))
}

/// How often the client has sent a transaction.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Attempts {
    One,
    Unknown,
}

/// The error of an atomic batch.
pub(crate) fn error(commands: &[Command], failure: Failure, attempts: Attempts) -> Error {
    let error = of_last_attempt(commands, failure);
    // A `WATCH` does not outlive its connection, so only a first attempt can be aborted by one.
    match error.message().strip_prefix(NOTHING_RAN).filter(|_| attempts == Attempts::Unknown) {
        Some(refusal) if error.kind() == ErrorKind::Aborted => {
            let message = format!(
                "{refusal} (this client resends a transaction whose reply is lost, so an earlier \
                 attempt may have run)"
            );
            error.with_kind(ErrorKind::Server).with_message(message)
        }
        _ => error,
    }
}

/// Some clients give only the first of a transaction's errors, and do not say which command it answered.
fn of_last_attempt(commands: &[Command], failure: Failure) -> Error {
    let Some(text) = failure.text() else { return failure.into_error(None) };
    if text.starts_with(DISCARDED) {
        return discarded(failure);
    }
    let is_denied = |name| text.contains("NOPERM") && text.contains(name);
    if is_denied("'multi'") || is_denied("'exec'") || text.starts_with("ERR EXEC without MULTI") {
        return not_atomic(failure);
    }
    let script = commands.iter().filter_map(Command::runs).find(|one| text.contains(one.handle()));
    let error = failure.into_error(script);
    let message =
        format!("{} (the client gives only this error; members may have run)", error.message());
    error.with_message(message.trim_start())
}

/// A member, as messages call it.
pub(crate) fn describe(commands: &[Command], index: usize) -> String {
    let name = commands.get(index).map(|command| match command.name() {
        Some(name) => name.into(),
        None => String::from_utf8_lossy(command.words().next().unwrap_or_default()),
    });
    format!("member {} (`{}`)", index + 1, name.unwrap_or_default())
}

fn discarded(refusal: Failure) -> Error {
    aborted("the transaction", &refusal.clone(), refusal.into_source())
}

fn aborted(what: &str, why: &Failure, source: Option<crate::error::ClientError>) -> Error {
    // The text may go on to quote the arguments.
    let why = why.text().and_then(|text| text.split(", with args").next()).unwrap_or_default();
    let message = format!("{NOTHING_RAN}the server refused {what}: {why}");
    Error::new(ErrorKind::Aborted, message).with_code("EXECABORT").with_source(source)
}

fn not_atomic(refusal: Failure) -> Error {
    let text = refusal.text().unwrap_or_default();
    let text = text.split_once("because of: ").map_or(text, |(_, cause)| cause);
    let (code, why) = text.split_once(' ').unwrap_or((text, ""));
    let message = format!(
        "the server refused the transaction, so its members may have run one by one: {why}; an \
         atomic batch needs `+multi +exec`"
    );
    Error::new(ErrorKind::NotAtomic, message).with_code(code).with_source(refusal.into_source())
}
