//! A batch as a transaction.

use super::cached::Cached;
use super::libraries;
use crate::client::{Failure, Link, Reply, transaction};
use crate::command::Command;
use crate::slot::Clash;
use crate::{Error, Result};

pub(super) async fn run(commands: &mut [Command], link: &mut impl Link) -> Result<Vec<Reply>> {
    if let Some(index) = commands.iter().position(|command| command.state_change().is_some()) {
        return Err(Error::argument(format!(
            "{} changes the connection's state, so it cannot be in an atomic batch; send it before \
             or after the batch",
            transaction::describe(commands, index)
        )));
    }
    // If the server refuses the member with the body, it runs none of the others.
    let mut cached = Cached::default();
    for command in &mut *commands {
        if command.runs().is_some_and(|script| !cached.contains(script)) {
            *command = command.with_body();
        }
        cached.record(command);
    }
    if link.is_cluster() {
        require_one_slot(commands)?;
        // A sync connection routes by the first command, and `EVAL_RO` may go to a replica.
        let only_reads = commands.iter().all(|one| one.runs().is_some_and(|one| one.read_only));
        match commands {
            [] => return unwatch(link).await,
            [first, ..] if !only_reads => *first = first.for_primary().into_owned(),
            _ => {}
        }
    }
    if let Some((_, error)) = libraries::missing(commands, link).await.into_iter().next() {
        return Err(error);
    }
    link.send_transaction(commands).await.map_err(|failure| transaction::error(commands, failure))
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
