//! Builds a text from pieces of others, and remembers where each piece came from.
//!
//! Includes are joined this way, and so is every edit to the text that is sent.

use std::ops::Range;

use crate::Span;

/// The pieces of one text, in order. An `Origin` names the text that a piece was taken from.
#[derive(Debug)]
pub(super) struct Pieces<Origin>(Vec<Piece<Origin>>);

#[derive(Clone, Copy, Debug)]
struct Piece<Origin> {
    /// Where it starts in the joined text.
    start: usize,
    origin: Origin,
    /// Where it starts in its origin.
    offset: usize,
}

impl<Origin> Default for Pieces<Origin> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Origin: Copy> Pieces<Origin> {
    /// Adds `piece`, which stands at `offset` in `origin`, to the end of `text`. Returns its new place.
    pub(super) fn append(
        &mut self,
        text: &mut String,
        piece: &str,
        origin: Origin,
        offset: usize,
    ) -> Span {
        let start = text.len();
        // Even an empty text has a piece, so that a message can point into it.
        if !piece.is_empty() || self.0.is_empty() {
            self.0.push(Piece { start, origin, offset });
            text.push_str(piece);
        }
        Span::new(start, text.len())
    }

    /// Puts `piece`, which is the start of `origin`, before all others.
    pub(super) fn prepend(&mut self, text: &mut String, piece: &str, origin: Origin) {
        for later in &mut self.0 {
            later.start += piece.len();
        }
        self.0.insert(0, Piece { start: 0, origin, offset: 0 });
        text.insert_str(0, piece);
    }

    /// Where `span` came from. One that reaches into the next piece is cut off there.
    pub(super) fn trace(&self, span: Span) -> (Origin, Range<usize>) {
        let next = self.0.partition_point(|piece| piece.start <= span.start);
        let Piece { start, origin, offset } = self.0[next - 1];
        let end = self.0.get(next).map_or(span.end, |next| span.end.min(next.start));
        (origin, span.start - start + offset..end - start + offset)
    }
}
