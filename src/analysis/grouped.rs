use std::marker::PhantomData;
use std::ops::Index;

use index_vec::Idx;

/// A list of values for each id, all in one allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Grouped<I, T> {
    starts: Vec<u32>,
    values: Vec<T>,
    id: PhantomData<fn(I)>,
}

impl<I: Idx, T: Copy + Default> Grouped<I, T> {
    /// Groups `pairs`, whose ids are below `id_count`, keeping their order.
    pub fn new(id_count: usize, pairs: impl Iterator<Item = (I, T)> + Clone) -> Self {
        let mut starts = vec![0u32; id_count + 2];
        pairs.clone().for_each(|(id, _)| starts[id.index() + 2] += 1);
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        // Each group's cursor moves from its start to its end, which is the next group's start.
        let mut values = vec![T::default(); starts[id_count + 1] as usize];
        pairs.for_each(|(id, value)| {
            let cursor = &mut starts[id.index() + 1];
            values[*cursor as usize] = value;
            *cursor += 1;
        });
        Grouped { starts, values, id: PhantomData }
    }
}

impl<I: Idx, T> Index<I> for Grouped<I, T> {
    type Output = [T];

    fn index(&self, id: I) -> &[T] {
        &self.values[self.starts[id.index()] as usize..self.starts[id.index() + 1] as usize]
    }
}
