//! Which primary of a cluster has which slots.

use std::ops::RangeInclusive;

use redis::Value;

use crate::FromReply;
use crate::client::{Failure, Link};
use crate::command::Command;
use crate::slot::key_in;

/// The slots of each primary that has any.
pub(crate) async fn slots_by_primary(
    link: &mut impl Link,
) -> Result<Vec<Vec<RangeInclusive<u16>>>, Failure> {
    let listing = link.send(&Command::plain(redis::cmd("CLUSTER").arg("SLOTS"))).await?;
    let listing = Vec::<Vec<Value>>::from_reply(&listing).unwrap_or_default();
    let mut primaries = Vec::<(&Value, Vec<_>)>::new();
    // Each entry is a first slot, a last slot, the primary, and then the replicas.
    for [first, last, primary] in listing.iter().filter_map(|entry| entry.first_chunk()) {
        let (Ok(first), Ok(last)) = (u16::from_reply(first), u16::from_reply(last)) else {
            continue;
        };
        match primaries.iter_mut().find(|(known, _)| *known == primary) {
            Some((_, slots)) => slots.push(first..=last),
            None => primaries.push((primary, vec![first..=last])),
        }
    }
    Ok(primaries.into_iter().map(|(_, slots)| slots).collect())
}

/// The primaries that a command with this `key` may reach, each as a key that routes there. Without a
/// key that is all of them. One server needs no routing, so it is a single `None`.
pub(crate) async fn primaries_for(
    key: Option<&[u8]>,
    link: &mut impl Link,
) -> Result<Vec<Option<Vec<u8>>>, Failure> {
    if !link.is_cluster().await? {
        return Ok(vec![None]);
    }
    if let Some(key) = key {
        return Ok(vec![Some(key.to_vec())]);
    }
    match slots_by_primary(link).await {
        Ok(all) => Ok(all.iter().map(|slots| Some(key_in(*slots[0].start()).to_vec())).collect()),
        // A wrapper that forwards only `is_cluster` may call one server a cluster.
        Err(failure) if failure.code() == Some("ERR") => Ok(vec![None]),
        Err(failure) => Err(failure),
    }
}
