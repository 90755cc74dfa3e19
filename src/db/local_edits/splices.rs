//! A list in which some runs of items are replaced by others.

use std::ops::Range;

use crate::base::Sorting;

#[derive(Clone, PartialEq, Eq, salsa::SalsaValue)]
pub(in crate::db) struct Splice<T> {
    pub replaced: Range<usize>,
    pub new: Vec<T>,
}

/// In order, with those that overlap made one.
pub(in crate::db) fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.order_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        last.end = if overlaps { last.end.max(next.end) } else { last.end };
        overlaps
    });
    ranges
}

/// The splices are in order, and do not overlap.
pub(in crate::db) fn spliced<'s, T: Copy + 's>(
    items: &[T],
    splices: impl IntoIterator<Item = &'s Splice<T>>,
) -> Vec<T> {
    let (mut result, mut copied) = (Vec::with_capacity(items.len() + 1), 0);
    for Splice { replaced, new } in splices {
        result.extend_from_slice(&items[copied..replaced.start]);
        result.extend_from_slice(new);
        copied = replaced.end;
    }
    result.extend_from_slice(&items[copied..]);
    result
}

/// The items at `indices` that remain, and all the new ones, in order. Each comes with its index
/// now and, unless it is new, the one that it had.
pub(in crate::db) fn spliced_indices<'s, T: 's>(
    indices: &[usize],
    splices: impl IntoIterator<Item = &'s Splice<T>>,
) -> Vec<(usize, Option<usize>)> {
    let (mut result, mut indices) = (Vec::new(), indices.iter().copied().peekable());
    let (mut added, mut removed) = (0, 0);
    for Splice { replaced, new } in splices {
        while let Some(index) = indices.next_if(|&index| index < replaced.end) {
            result.extend((index < replaced.start).then(|| (index + added - removed, Some(index))));
        }
        let start = replaced.start + added - removed;
        result.extend((start..start + new.len()).map(|index| (index, None)));
        (added, removed) = (added + new.len(), removed + replaced.len());
    }
    result.extend(indices.map(|index| (index + added - removed, Some(index))));
    result
}
