//! The bytes of a string, as far as they are proven.

use super::{Domain, agreed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Text<'a> {
    Whole(&'a [u8]),
    /// The string starts with these, as `'user:' .. id` does.
    Start(&'a [u8]),
    Unknown,
}

impl Domain for Text<'_> {
    fn join(&self, other: &Self) -> Self {
        agreed(*self, other, Self::Unknown)
    }
}

impl<'a> Text<'a> {
    pub(crate) fn start(self) -> Option<&'a [u8]> {
        match self {
            Self::Whole(start) | Self::Start(start) => Some(start),
            Self::Unknown => None,
        }
    }
}
