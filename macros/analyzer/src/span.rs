//! A place in a script.

use std::ops::Range;

/// A range of bytes in the text that is checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The first byte.
    pub start: usize,
    /// One past the last byte.
    pub end: usize,
}

impl Span {
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub(crate) fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub(crate) fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// The span as an index into the text.
    #[must_use]
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }
}
