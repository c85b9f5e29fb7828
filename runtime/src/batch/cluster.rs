//! A plain batch on a cluster: each slot's members in turn, and slots side by side.
//!
//! Pipelines are no option here. When one reply is a redirect, the `redis` crate sends the whole
//! pipeline again, and with it the calls that have run.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::call::{is_miss, supply};
use crate::client::{Failure, Link, Reply};
use crate::command::Command;
use crate::primaries::slots_by_primary;
use crate::slot::slot;
use crate::{Error, Result, library};

/// A member's place in the batch, and the slot of its keys if they have just one.
#[derive(Clone, Copy)]
struct MemberSlot {
    index: usize,
    slot: Option<u16>,
}

pub(super) async fn run(commands: &[Command], link: &mut impl Link) -> Result<Vec<Reply>> {
    if commands.iter().any(Command::opens_transaction) {
        return Err(Error::argument(
            "on a cluster, `MULTI` and the members after it would go to different nodes; use \
             `atomic()` instead",
        ));
    }
    let unsent = Failure::unsent("its node had failed to answer an earlier member");
    let mut replies = vec![Err(unsent); commands.len()];
    let mut down = DownSlots::default();
    let mut rounds = rounds(commands, link.concurrency()).into_iter();
    while let Some(round) = rounds.next() {
        let places: Vec<_> = round.into_iter().filter(|place| !down.contains(place.slot)).collect();
        let members: Vec<_> = places.iter().map(|place| &commands[place.index]).collect();
        for (place, reply) in places.into_iter().zip(send_round(&members, link).await) {
            if reply.as_ref().is_err_and(Failure::is_connection) && rounds.len() > 0 {
                down.add_node_of(place.slot, link).await;
            }
            replies[place.index] = reply;
        }
    }
    Ok(replies)
}

async fn send_round(commands: &[&Command], link: &mut impl Link) -> Vec<Reply> {
    let mut replies = link.send_unordered(commands).await;
    let missed: Vec<_> =
        (0..commands.len()).filter(|&index| is_miss(commands[index], &replies[index])).collect();
    let again: Vec<_> = missed.iter().map(|&index| commands[index].with_body()).collect();
    let again: Vec<_> = again.iter().collect();
    for (index, reply) in missed.into_iter().zip(link.send_unordered(&again).await) {
        replies[index] = reply;
    }
    for (command, reply) in commands.iter().zip(&mut replies) {
        if library::is_missing(command, reply) {
            *reply = supply(command, reply.clone(), link).await;
        }
    }
    replies
}

/// Groups the members into rounds, none of which has a slot twice. A member that has no one slot may
/// touch any, so it has a round to itself.
fn rounds(commands: &[Command], concurrency: usize) -> Vec<Vec<MemberSlot>> {
    let mut rounds: Vec<Vec<MemberSlot>> = Vec::new();
    let (mut first_open, mut next_of_slot) = (0, HashMap::new());
    for (index, command) in commands.iter().enumerate() {
        let mut slots = command.slot_keys().into_iter().map(slot);
        let slot = slots.next().filter(|&first| slots.all(|slot| slot == first));
        let round = if let Some(slot) = slot.filter(|_| concurrency > 1) {
            let next = next_of_slot.entry(slot).or_insert(0);
            *next = first_open.max(*next) + 1;
            *next - 1
        } else {
            first_open = rounds.len() + 1;
            rounds.len()
        };
        rounds.resize_with(rounds.len().max(round + 1), Vec::new);
        rounds[round].push(MemberSlot { index, slot });
    }
    rounds.iter().flat_map(|round| round.chunks(concurrency)).map(<[MemberSlot]>::to_vec).collect()
}

/// The slots whose node has failed to answer. Further members for them would each wait out a timeout.
#[derive(Default)]
struct DownSlots(Vec<RangeInclusive<u16>>);

impl DownSlots {
    fn contains(&self, slot: Option<u16>) -> bool {
        slot.is_some_and(|slot| self.0.iter().any(|slots| slots.contains(&slot)))
    }

    async fn add_node_of(&mut self, slot: Option<u16>, link: &mut impl Link) {
        let Some(slot) = slot.filter(|_| !self.contains(slot)) else { return };
        self.0.push(slot..=slot);
        let primaries = slots_by_primary(link).await.unwrap_or_default();
        let is_owner = |own: &Vec<RangeInclusive<u16>>| own.iter().any(|it| it.contains(&slot));
        self.0.extend(primaries.into_iter().filter(is_owner).flatten());
    }
}
