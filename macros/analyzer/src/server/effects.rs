//! What a command needs of a key and does to it. `effects.txt` describes its own format.

bitflags::bitflags! {
    /// Types of key, by the names that `TYPE` gives them.
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    pub(crate) struct KeyTypes: u8 {
        const STRING = 1;
        const LIST = 1 << 1;
        const SET = 1 << 2;
        const ZSET = 1 << 3;
        const HASH = 1 << 4;
        const STREAM = 1 << 5;
    }
}

impl KeyTypes {
    /// The type's name for a message, if there is exactly one.
    pub(crate) fn name(self) -> Option<String> {
        let (name, _) = self.iter_names().find(|&(_, only)| only == self)?;
        Some(name.to_lowercase().replace("zset", "sorted set"))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Effect {
    /// On a key of another type it fails with `WRONGTYPE`.
    pub(crate) needs: Option<KeyTypes>,
    /// It makes a missing key.
    pub(crate) creates: Option<KeyTypes>,
    pub(crate) change: Option<KeyChange>,
}

/// What becomes of a key that exists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum KeyChange {
    /// It gets a new value, and loses its expiry.
    Overwrites,
    /// It stays as it is, of whatever type: the command only makes a key that is missing.
    Spares,
    Removes,
    /// It is removed if it has a certain value.
    MayRemove,
    /// Another key takes its place, of any type.
    Replaces,
}

impl Effect {
    /// Adds what an option does otherwise than the `plain` command.
    pub(crate) fn with(self, option: Self, plain: Self) -> Self {
        let is_changed = option.change != plain.change && self.change != Some(KeyChange::Spares);
        Self {
            needs: if option.needs == plain.needs { self.needs } else { option.needs },
            creates: self.creates.or(option.creates),
            change: if is_changed { option.change } else { self.change },
        }
    }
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
            ("needs", key_type) => {
                effect.needs = Some(KeyTypes::from_name(&key_type.to_uppercase())?);
            }
            ("creates", key_type) => {
                effect.creates = Some(KeyTypes::from_name(&key_type.to_uppercase())?);
            }
            ("overwrites", _) => effect.change = Some(KeyChange::Overwrites),
            ("removes", _) => effect.change = Some(KeyChange::Removes),
            ("spares", _) => effect.change = Some(KeyChange::Spares),
            ("may", "remove") => effect.change = Some(KeyChange::MayRemove),
            ("replaces", _) => effect.change = Some(KeyChange::Replaces),
            ("none", _) => {}
            _ => return None,
        }
    }
    Some(effect)
}
