//! Checks of the keys that commands get.

pub(super) mod aliased_key;
pub(super) mod cross_slot;
pub(super) mod key_as_number;
pub(super) mod key_as_value;
pub(super) mod key_type;
pub(super) mod lost_expiry;
pub(super) mod same_key;
pub(super) mod same_member;
pub(super) mod undeclared_key;

use crate::CheckSet;
use crate::analyse::CommandCall;

/// The set for a finding about the key at `position`. In `XREAD STREAMS a streams 0 0`, the first set took the stream
/// named `streams` for the keyword and missed both keys, so findings about them belong to the second.
fn set_of(call: &CommandCall<'_>, position: usize) -> CheckSet {
    let is_keyword = |at| call.text(at).is_some_and(|word| word.eq_ignore_ascii_case(b"streams"));
    let is_hidden =
        (call.is("XREAD") || call.is("XREADGROUP")) && (position..call.words.len()).any(is_keyword);
    if is_hidden { CheckSet::Second } else { CheckSet::First }
}
