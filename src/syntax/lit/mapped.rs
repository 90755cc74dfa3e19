//! Text put together from pieces of a file, which remembers where each byte was written.

use std::ops::Range;

use crate::base::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Mapped {
    pub text: String,
    /// One offset in the file for each byte.
    origins: Vec<u32>,
}

impl Mapped {
    /// `piece` must be a slice of `file`.
    pub fn of(piece: &str, file: &str) -> Mapped {
        let span = Span::of(piece, file);
        Mapped { text: piece.into(), origins: (span.start..span.end).collect() }
    }

    pub fn push(&mut self, other: &Mapped, range: Range<usize>) {
        self.text += &other.text[range.clone()];
        self.origins.extend(&other.origins[range]);
    }

    pub fn append(&mut self, other: &Mapped) {
        self.push(other, 0..other.text.len());
    }

    /// `piece` must be a slice of this text.
    pub fn slice(&self, piece: &str) -> Mapped {
        let mut slice = Mapped::default();
        slice.push(self, Span::of(piece, &self.text).range());
        slice
    }

    /// Adds text that was not written, in place of the ASCII character at `origin`.
    pub fn push_generated(&mut self, text: &str, origin: u32) {
        self.text += text;
        self.origins.resize(self.text.len(), origin);
    }

    pub fn pop(&mut self) {
        self.text.pop();
        self.origins.truncate(self.text.len());
    }

    /// Where `range` was written. Of pieces that lie apart, as a `DEFINE:` does from its use, this
    /// is the first.
    pub fn span(&self, range: Range<usize>) -> Span {
        let Some(&start) = self.origins[range.clone()].first() else {
            let before = range.start.checked_sub(1).map(|last| self.origins[last] + 1);
            return Span::empty_at(before.or(self.origins.first().copied()).unwrap_or_default());
        };
        let adjoining =
            self.origins[range].iter().zip(start..).take_while(|&(&at, next)| at == next);
        Span { start, end: start + adjoining.count() as u32 }
    }
}
