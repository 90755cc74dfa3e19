//! Text put together from pieces of a file, which remembers where each byte was written.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::base::Span;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Mapped {
    pub text: String,
    /// They cover the text in order. Most words are one piece.
    pieces: SmallVec<[Piece; 2]>,
}

/// The bytes from `start` up to the next piece, which stand together in the file from `origin` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Piece {
    start: u32,
    origin: u32,
}

impl Piece {
    fn origin_of(self, index: usize) -> u32 {
        self.origin + (index as u32 - self.start)
    }
}

impl Mapped {
    /// `piece` must be a slice of `file`.
    pub fn of(piece: &str, file: &str) -> Mapped {
        let pieces = smallvec![Piece { start: 0, origin: Span::of(piece, file).start }];
        if piece.is_empty() { Mapped::default() } else { Mapped { text: piece.into(), pieces } }
    }

    pub fn push(&mut self, other: &Mapped, mut range: Range<usize>) {
        let mut end = self.text.len();
        self.text += &other.text[range.clone()];
        while !range.is_empty() {
            let written = other.span(range.clone());
            self.note_origin(end, written.start);
            end += written.len() as usize;
            range.start += written.len() as usize;
        }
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
        let start = self.text.len();
        self.text += text;
        (start..self.text.len()).for_each(|index| self.note_origin(index, origin));
    }

    pub fn pop(&mut self) {
        self.text.pop();
        self.pieces
            .truncate(self.pieces.partition_point(|it| (it.start as usize) < self.text.len()));
    }

    /// Where `range` was written. Of pieces that lie apart, as a `DEFINE:` does from its use, this
    /// is the first.
    pub fn span(&self, range: Range<usize>) -> Span {
        // An empty range stands after the byte before it.
        let index = range.start.saturating_sub(range.is_empty().into());
        let next = self.pieces.partition_point(|piece| piece.start as usize <= index);
        let Some(&piece) = self.pieces[..next].last() else { return Span::default() };
        let end = self.pieces.get(next).map_or(range.end, |it| range.end.min(it.start as usize));
        Span { start: piece.origin_of(range.start), end: piece.origin_of(end) }
    }

    fn note_origin(&mut self, index: usize, origin: u32) {
        if self.pieces.last().is_none_or(|last| last.origin_of(index) != origin) {
            self.pieces.push(Piece { start: index as u32, origin });
        }
    }
}
