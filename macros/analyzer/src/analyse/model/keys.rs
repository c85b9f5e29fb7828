//! What a command does to its keys.

use crate::analyse::call::{CommandCall, KeyUse};
use crate::analyse::domain::{Certain, KeyState};
use crate::analyse::facts::Reach;
use crate::analyse::state::State;
use crate::server::commands::CommandSpec;
use crate::server::effects::{Effect, KeyChange};
use crate::server::operands::{OperandPlace, Traits};

/// Applies the command to its keys, and returns how it found them.
pub(crate) fn touch<'a>(state: &mut State<'a>, call: &CommandCall<'a>) -> Vec<KeyUse> {
    let Some(command) = call.command() else {
        state.lost_keys = true;
        return Vec::new();
    };
    let sets_expiry = command.operands.iter().any(|&(place, operand)| {
        let is_left_out =
            matches!(place, OperandPlace::AfterOption(token, _) if !mentions(call, token));
        operand.traits.contains(Traits::EXPIRY) && !is_left_out
    });
    let (effects, mut positions) = (effects(call, command), call.key_positions().0);
    positions.extend(["STORE", "STOREDIST"].iter().filter_map(|it| Some(call.option(it)? + 1)));
    let mut uses = Vec::new();
    for position in positions {
        let effect = effects[usize::from(!uses.is_empty())];
        let Some(&(word, _)) = call.words.get(position) else {
            state.lost_keys |= effect.change.is_some();
            break;
        };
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

/// Whether the option is given. In `MSETEX`, options follow pairs of any length, and `call.options` misses them.
fn mentions(call: &CommandCall<'_>, token: &str) -> bool {
    let is_it = |at| call.text(at).is_some_and(|word| word.eq_ignore_ascii_case(token.as_bytes()));
    call.has_option(token) || (call.is("MSETEX") && (0..call.words.len()).any(is_it))
}

/// The command's effects on its first key and on the others, under its options.
fn effects(call: &CommandCall<'_>, command: &CommandSpec) -> [Effect; 2] {
    let mut effects = command.effects;
    // A computed word could be any option.
    let is_open = !call.has_only_known_options();
    for (token, with_option) in &command.effects_with {
        let is_given = mentions(call, token);
        for ((effect, &option), plain) in effects.iter_mut().zip(with_option).zip(command.effects) {
            if is_given {
                *effect = effect.with(option, plain);
            } else if is_open {
                effect.creates = effect.creates.or(option.creates);
                // If the option would change the key in another way, it is not known which way applies.
                if option.change != plain.change && effect.change == plain.change {
                    effect.change = None;
                }
            }
        }
    }
    effects
}

fn after(mut state: KeyState, call: &CommandCall<'_>, key: &KeyUse) -> KeyState {
    let (at, Effect { needs, creates, change }) = (call.expr, key.effect);
    match change {
        Some(KeyChange::Removes) => return KeyState::default(),
        Some(KeyChange::MayRemove) => {
            let certain = state.certain & Certain::EXISTS;
            return KeyState { certain, write: state.write, ..KeyState::default() };
        }
        Some(KeyChange::Replaces) => {
            return KeyState { certain: Certain::EXISTS, ..KeyState::default() };
        }
        Some(KeyChange::Overwrites) if !key.sets_expiry => {
            (state.overwrite, state.expiry) = (Some(at), None);
            state.certain = (state.certain | Certain::OVERWRITTEN) - Certain::EXPIRES;
        }
        _ => {}
    }
    let is_made = change != Some(KeyChange::Spares)
        || (state.is(Certain::WAS_MISSING) && state.write.is_none());
    if let Some(key_type) =
        needs.or(creates.filter(|_| is_made)).filter(|_| call.reach == Reach::Live)
    {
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
