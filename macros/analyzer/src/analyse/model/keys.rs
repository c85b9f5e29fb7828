//! What a command does to its keys.

use crate::analyse::call::{CommandCall, KeyUse};
use crate::analyse::domain::{Certain, KeyState};
use crate::analyse::facts::Reach;
use crate::analyse::state::State;
use crate::server::effects::{Effect, KeyChange};
use crate::server::operands::Traits;

/// Applies the command to its keys, and returns how it found them.
pub(crate) fn touch<'a>(state: &mut State<'a>, call: &CommandCall<'a>) -> Vec<KeyUse> {
    let Some(command) = call.command() else {
        state.lost_keys = true;
        return Vec::new();
    };
    let sets_expiry = call.operands.iter().any(|(_, it)| it.traits.contains(Traits::EXPIRY));
    // With `KEEPTTL` or `NX`, `SET` leaves an existing expiry alone. A computed word could be either.
    let may_keep_expiry = command.name == "SET"
        && (!call.has_only_known_options() || call.has_option("KEEPTTL") || call.has_option("NX"));
    let mut uses = Vec::new();
    for position in call.key_positions().0 {
        let mut effect = command.effects[usize::from(!uses.is_empty())];
        let Some(&(word, _)) = call.words.get(position) else {
            state.lost_keys |= effect.change.is_some();
            break;
        };
        effect.change = effect.change.filter(|_| !may_keep_expiry);
        let id = state.identified(word).id;
        let known = state.note(id).key;
        // Inside a branch, trust only what holds on every path. In `if a then … end if not a then … end`, the
        // second body never follows the first.
        let is_sure = |part| known.is(part) || state.nesting == 0;
        let before = KeyState {
            typed_by: known.typed_by.filter(|_| is_sure(Certain::TYPED) && !state.lost_keys),
            expiry: known.expiry.filter(|_| is_sure(Certain::EXPIRES)),
            ..known
        };
        let key = KeyUse { position, id, effect, sets_expiry, before };
        state.change(id, |note| note.key = after(known, call, &key));
        // In a loop, `DEL KEYS[i]` may remove any key.
        state.lost_keys |= effect.change == Some(KeyChange::Removes) && !state.loops.is_empty();
        uses.push(key);
    }
    uses
}

fn after(mut state: KeyState, call: &CommandCall<'_>, key: &KeyUse) -> KeyState {
    let (at, Effect { needs, creates, change }) = (call.expr, key.effect);
    match change {
        Some(KeyChange::Removes) => return KeyState::default(),
        Some(KeyChange::Replaces) => {
            return KeyState { certain: Certain::EXISTS, ..KeyState::default() };
        }
        Some(KeyChange::Overwrites) if !key.sets_expiry => {
            (state.overwrite, state.expiry) = (Some(at), None);
            state.certain = (state.certain | Certain::OVERWRITTEN) - Certain::EXPIRES;
        }
        _ => {}
    }
    if let Some(key_type) = needs.or(creates).filter(|_| call.reach == Reach::Live) {
        state.typed_by = state.typed_by.filter(|_| state.types == key_type).or(Some(at));
        (state.types, state.certain) = (key_type, state.certain | Certain::TYPED);
    }
    if creates.is_some() {
        state.certain = (state.certain | Certain::EXISTS) - Certain::SHORT;
        (state.early_expiry, state.write) = (None, Some(at));
    }
    if key.sets_expiry || call.is("PERSIST") {
        (state.overwrite, state.expiry) = (None, key.sets_expiry.then_some(at));
        state.certain -= Certain::OVERWRITTEN;
        state.certain.set(Certain::EXPIRES, key.sets_expiry);
        state.early_expiry = state.expiry.filter(|_| !state.is(Certain::EXISTS));
    }
    if call.is("LTRIM") || call.is("XTRIM") || call.is("ZREMRANGEBYRANK") {
        state.certain |= Certain::SHORT;
    }
    state
}
