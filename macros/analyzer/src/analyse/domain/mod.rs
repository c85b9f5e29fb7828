//! What the analysis can know about a value or a key. Each concept is one small domain, in one file.

mod absence;
mod history;
mod identity;
mod key;
#[cfg(test)]
mod laws;
mod length;
mod list;
mod meaning;
mod number;
mod origin;
mod text;
mod value;

pub(crate) use absence::{Absence, Why};
pub(crate) use history::{Depends, History, Sources};
pub(crate) use identity::{Id, Inputs};
pub(crate) use key::{Certain, KeyState};
pub(crate) use length::Length;
pub(crate) use list::{Unpacked, Values};
pub(crate) use meaning::Meaning;
pub(crate) use number::{EXACT, Number, Risks, UNPACKABLE};
pub(crate) use origin::{Depth, Origin};
pub(crate) use text::Text;
pub(crate) use value::Value;

use crate::kinds::Kinds;
use crate::server::time::TimeMeasure;

/// A fact that can be combined where paths meet. `laws.rs` tests each implementation.
pub(crate) trait Domain: Copy + PartialEq {
    /// What is known of a value that came by either path. The order of the paths makes no difference.
    fn join(&self, other: &Self) -> Self;

    /// A join for loops: repeating it stops changing the result after a few steps.
    fn widen(&self, next: &Self) -> Self {
        self.join(next)
    }
}

/// How sure a fact is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    /// A name, a type or a habit suggests it. It can justify a warning.
    Probable,
    /// It holds in every run. It can justify an error, and decide which code runs.
    Proven,
}

/// Sets of possibilities, which add up where paths meet.
macro_rules! joined_by_union {
    ($($set:ty),*) => {$(
        impl Domain for $set {
            fn join(&self, other: &Self) -> Self {
                self.union(*other)
            }
        }
    )*};
}

joined_by_union!(Kinds, TimeMeasure, Sources, History, Depends, Inputs);

/// `one` if both paths agree on it, and otherwise `unknown`.
fn agreed<T: PartialEq>(one: T, other: &T, unknown: T) -> T {
    if one == *other { one } else { unknown }
}
