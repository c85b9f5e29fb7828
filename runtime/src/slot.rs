//! Cluster hash slots, as the server computes them.

use std::sync::LazyLock;

use crate::{Error, ErrorKind};

const SLOTS: u16 = 16384;

pub(crate) fn slot(key: &[u8]) -> u16 {
    crc16::State::<crc16::XMODEM>::calculate(hashed_part(key)) % SLOTS
}

#[cfg(feature = "once")]
pub(crate) fn has_tag(key: &[u8]) -> bool {
    hashed_part(key).len() < key.len()
}

/// The text between the first `{` and the next `}` or, if there is none, the whole key.
fn hashed_part(key: &[u8]) -> &[u8] {
    if let Some(open) = key.iter().position(|&byte| byte == b'{')
        && let Some(length @ 1..) = key[open + 1..].iter().position(|&byte| byte == b'}')
    {
        return &key[open + 1..][..length];
    }
    key
}

/// The position and slot of two keys that cannot go to one node.
#[derive(Clone, Copy)]
pub(crate) struct Clash([(usize, u16); 2]);

impl Clash {
    /// Finds the first key whose slot is not the first key's.
    pub(crate) fn find<'a>(keys: impl IntoIterator<Item = &'a [u8]>) -> Option<Self> {
        let mut keys = keys.into_iter().enumerate();
        let (_, first) = keys.next()?;
        let tag = hashed_part(first);
        // Equal tags are the usual case, and need no checksum.
        keys.find(|(_, key)| hashed_part(key) != tag && slot(key) != slot(first))
            .map(|(position, key)| Self([(0, slot(first)), (position, slot(key))]))
    }

    /// `name` says what the caller knows the key at a position as.
    pub(crate) fn into_error(self, name: impl Fn(usize) -> String) -> Error {
        let [first, second] = self.0.map(|(at, slot)| format!("{} is in slot {slot}", name(at)));
        let message = format!(
            "the keys are in different cluster slots: {first}, but {second}; \
             give them the same non-empty {{hash tag}}"
        );
        Error::new(ErrorKind::CrossSlot, message).with_code("CROSSSLOT")
    }
}

/// A key in `target`, which makes a cluster client send a script to that slot's node.
pub(crate) fn key_in(target: u16) -> [u8; 2] {
    // CRC-16 maps two-byte keys one to one onto checksums, so every slot has four of them.
    let mut keys = (0..=u16::MAX).map(u16::to_be_bytes);
    keys.find(|key| slot(key) == target % SLOTS).unwrap_or_default()
}

/// Appends four characters from `@` to `O` that put `name`, which has no hash tag, in slot `target`.
pub(crate) fn steer(name: &mut Vec<u8>, target: u16) {
    fn nibbles(number: u16) -> [u8; 4] {
        [12, 8, 4, 0].map(|shift| (number >> shift).to_le_bytes()[0] & 0xf)
    }

    // CRC-16 is linear: flipping bits of a name flips the same bits of its slot, whatever the name.
    // This maps each change of slot to the least flip that makes it.
    static FLIPS: LazyLock<Vec<u16>> = LazyLock::new(|| {
        let mut flips = vec![0; usize::from(SLOTS)];
        for flip in (0..=u16::MAX).rev() {
            flips[usize::from(slot(&nibbles(flip)))] = flip;
        }
        flips
    });

    let start = name.len();
    name.extend_from_slice(b"@@@@");
    let flip = nibbles(FLIPS[usize::from(slot(name) ^ target)]);
    name[start..].iter_mut().zip(flip).for_each(|(byte, bits)| *byte |= bits);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slot_has_a_two_byte_key() {
        let reached: std::collections::HashSet<_> =
            (0..=u16::MAX).map(|key| slot(&key.to_be_bytes())).collect();
        assert_eq!(reached.len(), usize::from(SLOTS));
        assert_eq!(slot(&key_in(5461)), 5461);
    }

    #[test]
    fn a_name_can_be_steered_into_every_slot() {
        for (target, name) in (0..SLOTS).zip(["", "app:", "{", "{}x}"].into_iter().cycle()) {
            let mut name = name.as_bytes().to_vec();
            steer(&mut name, target);
            assert_eq!(slot(&name), target);
        }
    }
}
