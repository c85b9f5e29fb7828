//! What a call does when the server lacks its library.

use std::borrow::Cow;

use super::load::{self, LoadedBy};
use super::refusal::{NOT_FOUND, has_no_functions, missing_and_refused};
use crate::client::{Failure, Link, Reply};
use crate::command::Command;
use crate::primaries::primaries_for;
use crate::script::Function;

/// How often a call loads its library. Once may not do: another client can delete it again, and a replica
/// can lag.
const ATTEMPTS: usize = 32;

/// Whether the server says that it has no such function.
#[inline]
pub(crate) fn is_missing(command: &Command, reply: &Reply) -> bool {
    reply
        .as_ref()
        .is_err_and(|failure| failure.text() == Some(NOT_FOUND) && command.function().is_some())
}

/// Loads the library after the `miss` of `command`, and sends the command again.
pub(crate) async fn recover(command: &Command, mut miss: Reply, link: &mut impl Link) -> Reply {
    let Some(function) = command.function() else { return miss };
    let has_fixed_names = function.library.suffix.is_none();
    let may_have_run = has_fixed_names && may_say_not_found(function, command);
    let is_cluster = link.is_cluster().await?;
    for attempt in 0..ATTEMPTS {
        // After a second miss, the call may be going to another node than the load did.
        let key = command.routing_key().filter(|_| attempt != 1);
        let loaded = load::if_absent(function.library, key, link).await;
        let is_one_node = key.is_some() || !is_cluster;
        match loaded {
            // After a timeout, the load's late reply could be taken for the call's.
            Err(failure) if may_have_run || (failure.is_connection() && is_one_node) => {
                return Err(missing_and_refused(command, failure));
            }
            // The server has another version, which `fixed_names` does not replace.
            Ok(LoadedBy::Before) if may_have_run || (has_fixed_names && attempt > 1) => break,
            _ => {}
        }
        // The call goes again even if the load was refused: another client may have loaded the library.
        let is_replica_behind = attempt > 0 && is_cluster;
        let again = if is_replica_behind { command.for_primary() } else { Cow::Borrowed(command) };
        miss = link.send(&again).await;
        if may_have_run || !is_missing(command, &miss) {
            break;
        }
        loaded.map_err(|failure| missing_and_refused(command, failure))?;
    }
    miss
}

/// Whether a function that writes could itself return `Function not found`, which looks like a miss.
/// Only under `fixed_names`: a versioned library changes such a reply.
fn may_say_not_found(function: &Function, command: &Command) -> bool {
    let words = b"Function not found";
    let has_words = |arg: &[u8]| arg.windows(words.len()).any(|part| part == words);
    command.runs().is_some_and(|script| !script.read_only)
        && (function.quotes_not_found || command.args().any(has_words))
}

/// Loads the library of `command` where `key` is, if it is missing there, and runs none of its functions.
pub(crate) async fn make_sure(
    command: &Command,
    key: Option<&[u8]>,
    link: &mut impl Link,
) -> Result<(), Failure> {
    for key in primaries_for(key, link).await? {
        probe(command, key.as_deref(), link).await?;
    }
    Ok(())
}

async fn probe(command: &Command, key: Option<&[u8]>, link: &mut impl Link) -> Result<(), Failure> {
    let Some(probe) = &command.probe(key) else { return Ok(()) };
    let mut reply = link.send(probe).await;
    if is_missing(probe, &reply) {
        reply = recover(probe, reply, link).await;
    }
    let is_absent = is_missing(probe, &reply);
    match reply {
        // Another refusal, as by an ACL that allows only some functions, does not mean that it is missing.
        Err(failure) if is_absent || failure.text().is_none_or(has_no_functions) => Err(failure),
        _ => Ok(()),
    }
}
