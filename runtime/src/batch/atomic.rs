//! A batch as a transaction.

use super::cached::Cached;
use super::libraries;
use crate::client::transaction::{self, Attempts};
use crate::client::{Failure, Link, Reply, Topology};
use crate::command::Command;
use crate::slot::Clash;
use crate::{Error, Result};

pub(super) async fn on_server(
    commands: &mut [Command],
    link: &mut impl Link,
) -> Result<Vec<Reply>> {
    prepare(commands)?;
    send(commands, Attempts::One, link).await
}

pub(super) async fn on_cluster(
    commands: &mut [Command],
    link: &mut impl Link,
) -> Result<Vec<Reply>> {
    prepare(commands)?;
    if let Err(clash) = require_one_slot(commands) {
        // A wrapper that forwards only `is_cluster` may call one server a cluster, so ask before refusing.
        *link.topology() = Topology::Unknown;
        return match link.is_cluster().await {
            Ok(false) => send(commands, Attempts::One, link).await,
            _ => Err(clash),
        };
    }
    // A sync connection routes by the first command, and `EVAL_RO` may go to a replica.
    let only_reads = commands.iter().all(|one| one.runs().is_some_and(|one| one.read_only));
    match commands {
        [] => return unwatch(link).await,
        [first, ..] if !only_reads => *first = first.for_primary().into_owned(),
        _ => {}
    }
    send(commands, Attempts::Unknown, link).await
}

fn prepare(commands: &mut [Command]) -> Result<()> {
    if let Some(index) = commands.iter().position(|command| command.state_change().is_some()) {
        return Err(Error::argument(format!(
            "{} changes the connection's state, so it cannot be in an atomic batch; send it before \
             or after the batch",
            transaction::describe(commands, index)
        )));
    }
    // Only a script's first call needs the body: if the server refuses that one, it runs no member.
    let mut cached = Cached::default();
    for command in commands {
        if command.runs().is_some_and(|script| !cached.contains(script)) {
            *command = command.with_body();
        }
        cached.record(command);
    }
    Ok(())
}

async fn send(
    commands: &[Command],
    attempts: Attempts,
    link: &mut impl Link,
) -> Result<Vec<Reply>> {
    if let Some((_, error)) = libraries::missing(commands, link).await.into_iter().next() {
        return Err(error);
    }
    let replies = link.send_transaction(commands).await;
    replies.map_err(|failure| transaction::error(commands, failure, attempts))
}

/// An empty transaction ends a `WATCH`, but on a cluster it would reach only one of the nodes.
async fn unwatch(link: &mut impl Link) -> Result<Vec<Reply>> {
    let reply = link.send(&Command::plain(&redis::cmd("UNWATCH"))).await;
    let broken = reply.err().filter(Failure::is_connection);
    broken.map_or(Ok(Vec::new()), |failure| Err(failure.into_error(None)))
}

fn require_one_slot(commands: &[Command]) -> Result<()> {
    let mut all = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        all.extend(command.slot_keys().into_iter().enumerate().map(|(at, key)| (index, at, key)));
    }
    let name = |position: usize| {
        let (index, at, _) = all[position];
        let script = commands[index].runs();
        let key = script.map_or_else(|| format!("key {}", at + 1), |script| script.key_name(at));
        format!("{key} of {}", transaction::describe(commands, index))
    };
    Clash::find(all.iter().map(|&(.., key)| key))
        .map_or(Ok(()), |clash| Err(clash.into_error(name)))
}
