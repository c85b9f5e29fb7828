//! What a command needs of a key and does to it. `effects.txt` describes its own format.

/// A type of key, as `TYPE` names it.
pub(crate) type KeyType = &'static str;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effect {
    /// On a key of another type it fails with `WRONGTYPE`.
    pub(crate) needs: Option<KeyType>,
    /// It makes a missing key.
    pub(crate) creates: Option<KeyType>,
    pub(crate) change: Option<KeyChange>,
}

/// What becomes of a key that exists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KeyChange {
    /// It gets a new value, and loses its expiry.
    Overwrites,
    Removes,
    /// Another key takes its place, of any type.
    Replaces,
}

/// Reads the effects on the first key and on the others.
pub(super) fn parse(text: &'static str) -> Option<[Effect; 2]> {
    let (first, others) = text.split_once(' ').unwrap_or((text, text));
    Some([parse_one(first)?, parse_one(others)?])
}

fn parse_one(text: &'static str) -> Option<Effect> {
    let mut effect = Effect::default();
    for word in text.split(',') {
        match word.split_once('-').unwrap_or((word, "")) {
            ("needs", key_type) => effect.needs = Some(key_type),
            ("creates", key_type) => effect.creates = Some(key_type),
            ("overwrites", _) => effect.change = Some(KeyChange::Overwrites),
            ("removes", _) => effect.change = Some(KeyChange::Removes),
            ("replaces", _) => effect.change = Some(KeyChange::Replaces),
            ("none", _) => {}
            _ => return None,
        }
    }
    Some(effect)
}
