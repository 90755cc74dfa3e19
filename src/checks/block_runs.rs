//! Shares the blocks of a long function among the cores, in runs of neighbours.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Context, Inputs, check_block};
use crate::analysis::{Cfg, OwnGraph};
use crate::model::{BlockId, Fault, Function, Reg};

/// From this many instructions on, more threads save more than they cost.
const MANY_INSTRS: usize = 4000;
const RUNS: usize = 8;

#[derive(Default)]
struct Found {
    faults: Vec<Fault>,
    /// The subjects of those that are reported once for the whole function.
    subjects: Vec<(&'static str, Reg)>,
}

/// The faults of each block and its instructions, in order. This thread does `other_work` meanwhile.
pub(super) fn check_beside(
    function: &Function,
    inputs: Inputs<'_>,
    cfg: &Cfg,
    other_work: impl FnOnce(),
) -> Vec<Fault> {
    let check = |blocks: Range<usize>| {
        let graph = OwnGraph::new(function, cfg);
        let mut ctx = Context::new(function, inputs, &graph);
        blocks.for_each(|index| check_block(&mut ctx, BlockId::from_usize(index)));
        Found { faults: ctx.faults, subjects: ctx.reported.into_keys().collect() }
    };
    let count = function.blocks.len();
    if function.instrs.len() < MANY_INSTRS {
        other_work();
        return check(0..count).faults;
    }
    let mut runs: [Found; RUNS] = Default::default();
    rayon_core::in_place_scope(|scope| {
        for (index, run) in runs.iter_mut().enumerate() {
            scope.spawn(move |_| *run = check(index * count / RUNS..(index + 1) * count / RUNS));
        }
        other_work();
    });
    let mut subjects = FxHashSet::default();
    match runs.iter().flat_map(|run| &run.subjects).all(|&subject| subjects.insert(subject)) {
        true => runs.into_iter().flat_map(|run| run.faults).collect(),
        // Two runs have each reported the same thing.
        false => check(0..count).faults,
    }
}
