//! A plain batch on one server.
//!
//! A call may leave out its script's body only if a `NOSCRIPT` cannot then break the order. An
//! earlier member with the body is not enough, since the server may refuse that member.

use super::cached::Cached;
use super::libraries;
use crate::call::{is_miss, supply};
use crate::client::{Failure, Link, Reply};
use crate::command::{Command, StateChange};
use crate::{Error, ErrorKind, Result, library};

/// When a pipeline would repeat more bytes of scripts than this, a second round trip is cheaper.
const REPEATED_BYTES: usize = 64 << 10;

/// A member with one of these errors has not run, so an earlier one can still be sent again in order.
const REFUSALS: [&str; 5] = ["NOPERM", "CROSSSLOT", "MOVED", "ASK", "TRYAGAIN"];

pub(super) async fn run(commands: &mut [Command], link: &mut impl Link) -> Result<Vec<Reply>> {
    let has_transaction = has_transaction(commands)?;
    let missing = libraries::missing(commands, link).await;
    let stops_all = |error: &Error| has_transaction || error.kind() == ErrorKind::Connection;
    if let Some((_, error)) = missing.iter().find(|(_, error)| stops_all(error)) {
        return Err(error.clone());
    }
    // Other tasks' commands must not land between a `MULTI` and its `EXEC`.
    let limit = if has_transaction { usize::MAX } else { REPEATED_BYTES };
    let mut replies = in_parts(commands, limit, link).await?;
    for (index, error) in missing {
        if library::is_missing(&commands[index], &replies[index]) {
            replies[index] = Err(Failure::known(error));
        }
    }
    Ok(replies)
}

async fn in_parts(
    commands: &mut [Command],
    limit: usize,
    link: &mut impl Link,
) -> Result<Vec<Reply>> {
    let (mut replies, mut cached) = (Vec::new(), Cached::default());
    while replies.len() < commands.len() {
        let rest = &mut commands[replies.len()..];
        let length = attach_bodies(rest, &cached, limit);
        let part = &rest[..length];
        match exchange(part, link).await {
            Ok(answered) if replies.is_empty() && length == commands.len() => return Ok(answered),
            Ok(answered) => {
                let sent = commands[replies.len()..].iter().zip(&answered);
                sent.filter(|(_, reply)| reply.is_ok()).for_each(|(one, _)| cached.record(one));
                replies.extend(answered);
            }
            Err(failure) if replies.is_empty() => return Err(failure.into_error(None)),
            Err(failure) => {
                replies.resize(replies.len() + length, Err(failure));
                replies.resize(commands.len(), Err(Failure::unsent("the connection had failed")));
            }
        }
    }
    Ok(replies)
}

/// Fails if the members would leave the connection inside a transaction.
fn has_transaction(commands: &[Command]) -> Result<bool> {
    let changes = commands.iter().filter_map(Command::state_change);
    match changes.rev().find(|&change| change != StateChange::Other) {
        Some(StateChange::OpensTransaction) => Err(Error::argument(
            "the batch opens a transaction with `MULTI` and never closes it; add `EXEC`, or use \
             `atomic()` instead",
        )),
        last => Ok(last.is_some() && commands.iter().any(Command::opens_transaction)),
    }
}

/// Gives a body to each call that needs one, and returns how many commands the pipeline takes.
fn attach_bodies(commands: &mut [Command], cached: &Cached, limit: usize) -> usize {
    // A run of calls of one script at the very end needs the body only once: if the server lacks the
    // script they all miss, nothing comes after them, and they can be sent again in order.
    let script_of = |command: &Command| command.runs().map(std::ptr::from_ref);
    let last = commands.last().and_then(script_of);
    let tail = commands.iter().rposition(|one| script_of(one) != last).map_or(0, |at| at + 1);

    let (mut attached, mut is_flushed, mut repeated) = (Cached::default(), false, 0);
    for (index, command) in commands.iter_mut().enumerate() {
        match command.runs() {
            Some(script) if cached.contains(script) && !is_flushed => {}
            Some(script) if attached.contains(script) && index >= tail => {}
            Some(script) => {
                let again = script.text().filter(|_| attached.contains(script));
                repeated += again.map_or(0, |text| text.lua.source.len());
                if repeated > limit {
                    return index;
                }
                *command = command.with_body();
                attached.record(command);
            }
            None => {
                is_flushed |= command.starts_with(&["SCRIPT", "FLUSH"]);
                attached.record(command);
            }
        }
    }
    commands.len()
}

/// Sends a pipeline. Calls that missed their script or their library go again if nothing after them ran.
async fn exchange(commands: &[Command], link: &mut impl Link) -> Result<Vec<Reply>, Failure> {
    let mut replies = link.send_pipeline(commands).await?;
    let is_refused = |reply: &Reply| {
        reply.as_ref().err().and_then(Failure::code).is_some_and(|code| REFUSALS.contains(&code))
    };
    let mut missed: Vec<_> = (0..commands.len())
        .rev()
        .filter(|&index| !is_refused(&replies[index]))
        .take_while(|&index| {
            let (command, reply) = (&commands[index], &replies[index]);
            is_miss(command, reply) || library::is_missing(command, reply)
        })
        .collect();
    missed.reverse();
    if missed.iter().any(|&index| commands[index].function().is_some()) {
        for index in missed {
            replies[index] = supply(&commands[index], replies[index].clone(), link).await;
            // The library cannot be loaded, or the connection broke. Later members must not run first.
            if replies[index].as_ref().is_err_and(|failure| failure.text().is_none()) {
                break;
            }
        }
    } else if !missed.is_empty() {
        let again: Vec<_> = missed.iter().map(|&index| commands[index].with_body()).collect();
        let late = link.send_pipeline(&again).await;
        let late = late.unwrap_or_else(|failure| vec![Err(failure); again.len()]);
        for (index, reply) in missed.into_iter().zip(late) {
            replies[index] = reply;
        }
    }
    Ok(replies)
}
