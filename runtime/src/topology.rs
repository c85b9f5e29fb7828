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

/// For each primary, a key that routes a command there.
pub(crate) async fn key_of_each_primary(link: &mut impl Link) -> Result<Vec<[u8; 2]>, Failure> {
    let primaries = slots_by_primary(link).await?;
    Ok(primaries.iter().map(|slots| key_in(*slots[0].start())).collect())
}
