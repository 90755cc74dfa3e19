use std::ops::Range;

use index_vec::Idx;

/// A run of consecutive ids. Unlike a [`Range`], it is `Copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct IdRange<I> {
    pub start: I,
    pub end: I,
}

impl<I: Idx> IdRange<I> {
    pub fn range(self) -> Range<I> {
        self.start..self.end
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = I> + ExactSizeIterator + Clone {
        (self.start.index()..self.end.index()).map(I::from_usize)
    }

    pub fn len(self) -> usize {
        self.end.index() - self.start.index()
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn get(self, position: usize) -> Option<I> {
        (position < self.len()).then(|| I::from_usize(self.start.index() + position))
    }

    pub fn last(self) -> Option<I> {
        self.iter().next_back()
    }
}
