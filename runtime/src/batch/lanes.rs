//! A plain batch on an async cluster connection: slots side by side, each slot's calls in turn.
//!
//! Pipelines are no option here. When one reply is a redirect, the `redis` crate sends the whole
//! pipeline again, and with it the calls that have run.

use std::collections::BTreeMap;

use futures_util::{StreamExt, stream};
use redis::{RedisResult, Value};

use super::{BatchConnection, Replies, Sendable, keys};
use crate::slot::slot;

/// Enough to keep a cluster busy, and few enough that no call waits out its timeout in a queue.
const CONCURRENT_SLOTS: usize = 256;

pub(super) async fn run<C: BatchConnection>(members: &[Sendable<'_>], con: &C) -> Replies {
    let mut replies = Vec::with_capacity(members.len());
    for stage in stages(members) {
        let lanes = stream::iter(stage).map(|lane| in_turn(members, lane, con.clone()));
        replies.extend(lanes.buffer_unordered(CONCURRENT_SLOTS).concat().await);
    }
    replies.sort_unstable_by_key(|&(index, _)| index);
    replies.into_iter().map(|(_, reply)| reply).collect()
}

async fn in_turn(
    members: &[Sendable<'_>],
    lane: Vec<usize>,
    mut con: impl BatchConnection,
) -> Vec<(usize, RedisResult<Value>)> {
    let mut replies = Vec::with_capacity(lane.len());
    for index in lane {
        let (target, packed) = members[index];
        replies.push((index, target.send_async(&packed.to_cmd(), &mut con).await));
    }
    replies
}

/// The members' indices, by stage and then by slot. A member that has no one slot may touch any, so
/// it is a stage of its own.
fn stages(members: &[Sendable<'_>]) -> Vec<Vec<Vec<usize>>> {
    let mut stages = Vec::new();
    let mut lanes = BTreeMap::<u16, Vec<usize>>::new();
    for (index, &member) in members.iter().enumerate() {
        let mut slots = keys::of(member).into_iter().map(slot);
        match slots.next() {
            Some(first) if slots.all(|slot| slot == first) => {
                lanes.entry(first).or_default().push(index);
            }
            _ => stages
                .extend([std::mem::take(&mut lanes).into_values().collect(), vec![vec![index]]]),
        }
    }
    stages.push(lanes.into_values().collect());
    stages
}
