//! Decides which instruction of one dump became which of the next. A log does not say, so this
//! goes from the surest signs to the weakest.

use std::collections::VecDeque;
use std::hash::Hash;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};

use super::listing::Listed;

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub old: usize,
    pub new: usize,
    pub has_moved: bool,
}

/// An instruction that is in no pair was removed or introduced.
pub(super) fn pairs<'t>(old: &[Listed<'t>], new: &[Listed<'t>]) -> Vec<Pair> {
    let essences = |side| -> Vec<&str> { <[Listed]>::iter(side).map(|it| &*it.essence).collect() };
    let anchors = equal_pairs(&essences(old), &essences(new));
    let mut matcher = Matcher {
        old,
        new,
        pairs: Vec::new(),
        taken: [vec![false; old.len()], vec![false; new.len()]],
    };
    anchors.iter().for_each(|&(old, new)| matcher.pair(old, new, false));

    let whole = || (0..old.len(), 0..new.len());
    let virtual_result = |it: &Listed<'t>| it.result.filter(|name| name.starts_with('%'));
    matcher.by_key(whole(), true, |it| Some(it.essence.clone()));
    matcher.by_key(whole(), false, |it| {
        (!it.slot_index.is_empty()).then_some((it.slot_index, it.opcode))
    });
    matcher.by_key(whole(), false, |it| Some((virtual_result(it)?, it.opcode)));
    matcher.by_key(whole(), false, virtual_result);

    // What is left can be matched only between the same two unchanged instructions.
    let mut start = (0, 0);
    for end in anchors.into_iter().chain([(old.len(), new.len())]) {
        let gap = || (start.0..end.0, start.1..end.1);
        if start.0 < end.0 && start.1 < end.1 {
            matcher.by_opcode(gap());
            matcher.by_key(gap(), false, |it| it.result);
            if let (&[old], &[new]) = (&matcher.free(0, gap().0)[..], &matcher.free(1, gap().1)[..])
            {
                matcher.pair(old, new, false);
            }
        }
        start = (end.0 + 1, end.1 + 1);
    }
    matcher.pairs
}

type Ranges = (std::ops::Range<usize>, std::ops::Range<usize>);

struct Matcher<'l, 't> {
    old: &'l [Listed<'t>],
    new: &'l [Listed<'t>],
    pairs: Vec<Pair>,
    /// For the old side and the new one.
    taken: [Vec<bool>; 2],
}

impl<'t> Matcher<'_, 't> {
    fn pair(&mut self, old: usize, new: usize, has_moved: bool) {
        (self.taken[0][old], self.taken[1][new]) = (true, true);
        self.pairs.push(Pair { old, new, has_moved });
    }

    fn free(&self, side: usize, range: std::ops::Range<usize>) -> Vec<usize> {
        range.filter(|&index| !self.taken[side][index]).collect()
    }

    /// Pairs those with equal keys, in order.
    fn by_key<K: Eq + Hash>(
        &mut self,
        (olds, news): Ranges,
        has_moved: bool,
        key: impl Fn(&Listed<'t>) -> Option<K>,
    ) {
        let mut waiting = FxHashMap::<K, VecDeque<usize>>::default();
        for new in self.free(1, news) {
            if let Some(key) = key(&self.new[new]) {
                waiting.entry(key).or_default().push_back(new);
            }
        }
        for old in self.free(0, olds) {
            if let Some(new) =
                key(&self.old[old]).and_then(|key| waiting.get_mut(&key)?.pop_front())
            {
                self.pair(old, new, has_moved);
            }
        }
    }

    fn by_opcode(&mut self, (olds, news): Ranges) {
        let (olds, news) = (self.free(0, olds), self.free(1, news));
        let opcodes = |side: &[Listed<'t>], indices: &[usize]| -> Vec<&'t str> {
            indices.iter().map(|&index| side[index].opcode).collect()
        };
        for (old, new) in equal_pairs(&opcodes(self.old, &olds), &opcodes(self.new, &news)) {
            self.pair(olds[old], news[new], false);
        }
    }
}

/// The indices of the items that a diff keeps, in order.
pub(super) fn equal_pairs<T: Hash + Ord>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    // Past the deadline the diff is still right, but keeps less.
    let deadline = Instant::now() + Duration::from_millis(500);
    let operations = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(deadline));
    let kept = operations.into_iter().filter(|operation| matches!(operation, DiffOp::Equal { .. }));
    kept.flat_map(|operation| operation.old_range().zip(operation.new_range())).collect()
}
