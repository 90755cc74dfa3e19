//! Sorting for the lists that are short or seldom sorted. Each call of the standard sorts compiles
//! to ten kilobytes of its own, which lengthens the build; these all share one.

use std::cmp::Ordering;

pub(crate) trait Sorting<T> {
    /// Like `sort_by`.
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Like `sort_by_key`.
    fn order_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    /// Like `sort`.
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Sorting<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let mut places = places(self.len(), &mut |one, other| compare(&self[one], &self[other]));
        for index in 0..places.len() {
            while let place = places[index]
                && place != index
            {
                self.swap(index, place);
                places.swap(index, place);
            }
        }
    }
}

/// Where each of `count` items belongs, or nothing if all are there already.
#[inline(never)]
fn places(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by(|&one, &other| compare(one, other));
    let mut places = vec![0; count];
    order.into_iter().enumerate().for_each(|(place, index)| places[index] = place);
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sorts_as_the_standard_stable_sort_does() {
        for count in 0..40 {
            let mut items: Vec<_> = (0..count).map(|index| (index * 7 % 5, index)).collect();
            let mut expected = items.clone();
            items.order_by_key(|item| item.0);
            expected.sort_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
