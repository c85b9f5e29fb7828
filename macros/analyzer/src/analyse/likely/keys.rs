//! What one run has done to a key so far.

use super::number::UNPACKABLE;
use super::{Estimate, Id, Number, Risks, Role};
use crate::analyse::{Analyser, CommandCall, Reach};
use crate::parse::ast::ExprId;
use crate::server::effects::{Effect, KeyChange, KeyType};
use crate::server::operands::Traits;

/// Each `ExprId` is a command that ran on some path to here.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct KeyState {
    /// Its type, and the command that needed or made that.
    pub(crate) holds: Option<(KeyType, ExprId)>,
    /// Set an expiry that still stands.
    pub(crate) expiry: Option<ExprId>,
    /// Set an expiry while nothing said that the key exists.
    pub(crate) early_expiry: Option<ExprId>,
    /// Left the key without an expiry, whatever it had before.
    pub(crate) overwrite: Option<ExprId>,
    /// On some path, a command has made sure that it exists.
    pub(super) is_written: bool,
    pub(crate) certain: Certain,
}

bitflags::bitflags! {
    /// What holds on every path to here.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub(crate) struct Certain: u8 {
        /// `holds`
        const TYPE = 1;
        /// `overwrite`
        const OVERWRITE = 1 << 1;
        const EXISTS = 1 << 2;
        /// A test, and not a write, has shown that.
        const FOUND = 1 << 7;
        /// The script found it missing, though it may have made it since.
        const WAS_MISSING = 1 << 3;
        const REMOVED = 1 << 4;
        /// It has been trimmed or measured, so all of it fits `unpack`.
        const SHORT = 1 << 5;
        /// `expiry`
        const EXPIRY = 1 << 6;
    }
}

/// One key of one command.
pub(crate) struct KeyUse {
    pub(crate) position: usize,
    pub(crate) id: Id,
    pub(crate) effect: Effect,
    /// The command sets when it expires.
    pub(crate) sets_expiry: bool,
    pub(crate) before: KeyState,
}

impl KeyState {
    pub(super) fn join(&self, other: &Self) -> Self {
        let mut certain = self.certain & other.certain;
        let holds = match (self.holds, other.holds) {
            (Some((one, _)), Some((another, _))) if one != another => None,
            (one, another) => one.or(another),
        };
        certain.set(Certain::TYPE, certain.contains(Certain::TYPE) && holds.is_some());
        Self {
            holds,
            expiry: self.expiry.or(other.expiry),
            early_expiry: self.early_expiry.or(other.early_expiry),
            overwrite: self.overwrite.or(other.overwrite),
            is_written: self.is_written || other.is_written,
            certain,
        }
    }

    fn after(mut self, call: &CommandCall<'_>, key: &KeyUse) -> Self {
        let (at, Effect { needs, creates, change }) = (call.expr, key.effect);
        match change {
            Some(KeyChange::Removes) => {
                return Self { certain: Certain::REMOVED, ..Self::default() };
            }
            Some(KeyChange::Replaces) => {
                return Self { certain: Certain::EXISTS, ..Self::default() };
            }
            Some(KeyChange::Overwrites) if !key.sets_expiry => {
                (self.overwrite, self.expiry) = (Some(at), None);
                self.certain = (self.certain | Certain::OVERWRITE) - Certain::EXPIRY;
            }
            _ => {}
        }
        if let Some(key_type) = needs.or(creates).filter(|_| call.reach == Reach::Live) {
            self.holds =
                self.holds.filter(|&(known, _)| known == key_type).or(Some((key_type, at)));
            self.certain |= Certain::TYPE;
        }
        if creates.is_some() {
            self.certain = (self.certain | Certain::EXISTS) - Certain::REMOVED - Certain::SHORT;
            (self.early_expiry, self.is_written) = (None, true);
        }
        if key.sets_expiry || call.is("PERSIST") {
            (self.overwrite, self.expiry) = (None, key.sets_expiry.then_some(at));
            self.certain -= Certain::OVERWRITE;
            self.certain.set(Certain::EXPIRY, key.sets_expiry);
            self.early_expiry = self.expiry.filter(|_| !self.certain.contains(Certain::EXISTS));
        }
        if call.is("LTRIM") || call.is("XTRIM") || call.is("ZREMRANGEBYRANK") {
            self.certain |= Certain::SHORT;
        }
        self
    }
}

impl<'a> Analyser<'a> {
    /// Applies a command to its keys, and returns how it found them.
    pub(super) fn touch_keys(&mut self, call: &CommandCall<'a>) -> Vec<KeyUse> {
        let Some(command) = call.command() else {
            self.likely.lost_keys = true;
            return Vec::new();
        };
        let sets_expiry = call.operands.iter().any(|(_, it)| it.traits.contains(Traits::EXPIRY));
        // `SET` keeps the expiry with these, and may with words that are not known.
        let may_keep_expiry = command.name == "SET"
            && (!call.has_only_known_options()
                || call.has_option("KEEPTTL")
                || call.has_option("NX"));
        let mut uses = Vec::new();
        for position in call.key_positions().0 {
            let mut effect = command.effects[usize::from(!uses.is_empty())];
            let Some((word, _)) = call.words.get(position) else {
                self.likely.lost_keys |= effect.change.is_some();
                break;
            };
            effect.change = effect.change.filter(|_| !may_keep_expiry);
            let id = word.estimate.id;
            let state = self.env.notes.get(id).key;
            // Two branches may exclude each other in a way that is not followed.
            let is_sure = |part| state.certain.contains(part) || self.likely.nesting == 0;
            let before = KeyState {
                holds: state.holds.filter(|_| is_sure(Certain::TYPE) && !self.likely.lost_keys),
                expiry: state.expiry.filter(|_| is_sure(Certain::EXPIRY)),
                ..state
            };
            let key = KeyUse { position, id, effect, sets_expiry, before };
            let after = state.after(call, &key);
            if after != state {
                self.env.notes.change(id, |note| note.key = after);
            }
            // `DEL KEYS[i]` may be of any key.
            self.likely.lost_keys |=
                effect.change == Some(KeyChange::Removes) && !self.likely.loops.is_empty();
            uses.push(key);
        }
        uses
    }

    pub(super) fn learn_existence(&mut self, key: Id, exists: bool) {
        let known = if exists { Certain::EXISTS | Certain::FOUND } else { Certain::WAS_MISSING };
        if key != Id::NONE && !self.env.notes.get(key).key.certain.contains(known) {
            self.env.notes.change(key, |note| note.key.certain |= known);
        }
    }

    /// Takes in that `value`, which may be a key's size or its `TTL`, is `number`.
    pub(super) fn learn_size(&mut self, value: &Estimate, number: &Number) {
        if value.key == Id::NONE {
            return;
        }
        let is_size = matches!(value.role, Role::Length(_));
        if (number.low > 0.0 && value.number.low <= 0.0)
            || (value.has(Risks::NO_EXPIRY) && number.low >= -1.0)
        {
            self.learn_existence(value.key, true);
        } else if (is_size || value.role == Role::Defaulted) && number.high <= 0.0 {
            self.learn_existence(value.key, false);
        }
        if is_size && number.high <= UNPACKABLE {
            self.env.notes.change(value.key, |note| note.key.certain |= Certain::SHORT);
        }
    }
}
