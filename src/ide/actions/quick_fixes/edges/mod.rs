//! Mends a function's `successors:` lists and PHIs together, after a block was split or a branch
//! was changed by hand. The branches are taken to be right.
//!
//! It is safe when new blocks were put into old paths, since every path then keeps its values and
//! its probability. Where a branch leads somewhere new, it is a guess.

mod phi_inputs;

use std::ops::Range;

use index_vec::IndexVec;

use super::Fix;
use crate::analysis::{Grouped, exits};
use crate::base::TextEdit;
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::{block_lists, branches_indirectly};
use crate::model::{BlockId, GenericOpcode as Op, Instr};
use crate::tables::InstrFlags;

/// How many new blocks in a row are followed, which keeps the work linear.
const LONGEST_CHAIN: usize = 16;

/// Nothing if one of the smaller fixes does the same.
pub(super) fn mend(view: FunctionView<'_>, fresh: &mut Range<u32>) -> Option<Fix> {
    let function = view.function;
    if !db::cfg(view.db, view.unit).is_complete {
        return None;
    }
    let mut mender = Mender::new(view);
    let with_lists =
        function.blocks.indices().filter(|&it| function.blocks[it].successors_are_written);
    with_lists.for_each(|block| mender.mend_successors(block));
    for phi in function.all_instrs().filter(|instr| instr.is_phi() && instr.is_resolved()) {
        mender.mend_phi(phi, fresh)?;
    }
    let title = "Update the successors and PHIs to match the branches";
    let Mender { edits, is_safe, has_moved_edge, changes, .. } = mender;
    (has_moved_edge || changes > 1).then(|| Fix::safe_if(is_safe, title, edits))
}

/// Where control goes from a block, apart from unwinding and inline asm's jumps. Nothing if its
/// terminators do not show that.
pub(super) fn branch_targets(view: FunctionView<'_>, block: BlockId) -> Option<Vec<BlockId>> {
    let function = view.function;
    let shapes = db::backend(view.db, view.unit).analysis.branches.as_ref();
    let terminators = function.bundles_in(block).filter(|it| it.bundle_is(InstrFlags::TERMINATOR));
    let is_generic = terminators.clone().all(|it| matches!(it.generic, Op::G_BR | Op::G_BRCOND));
    if !function.instrs_in(block).all(Instr::is_resolved)
        || !(is_generic || exits::analyze(function, block, shapes?).is_some())
    {
        return None;
    }
    let operands = terminators.flat_map(Instr::operands);
    let mut targets: Vec<_> = operands.filter_map(|operand| operand.block()).collect();
    let mut listed = function.blocks[block].successors.iter();
    // A block without branches or successors ends in a call that does not return.
    let continues = !targets.is_empty()
        || listed.any(|it| !function.blocks[it.block].is_entered_without_branch());
    let last = function.bundles_in(block).rfind(|instr| !instr.is_debug());
    if continues && !last.is_some_and(|last| last.bundle_is(InstrFlags::BARRIER)) {
        targets.extend(function.next_block(block));
    }
    targets.dedup();
    Some(targets)
}

struct Mender<'s> {
    view: FunctionView<'s>,
    /// As the branches have them.
    successors: IndexVec<BlockId, Vec<BlockId>>,
    predecessors: Grouped<BlockId, BlockId>,
    edits: Vec<TextEdit>,
    /// How many list entries and PHI inputs are added or removed.
    changes: usize,
    has_moved_edge: bool,
    is_safe: bool,
}

impl<'s> Mender<'s> {
    fn new(view: FunctionView<'s>) -> Mender<'s> {
        let (blocks, cfg) = (&view.function.blocks, db::cfg(view.db, view.unit));
        let actual = |block: BlockId| {
            let listed = cfg.successors[block].iter().copied();
            let targets =
                branch_targets(view, block).filter(|_| blocks[block].successors_are_written);
            let Some(mut targets) = targets else { return listed.collect() };
            let others = listed
                .filter(|to| blocks[*to].is_entered_without_branch() && !targets.contains(to));
            targets.extend(others.collect::<Vec<_>>());
            targets
        };
        let mut successors: IndexVec<BlockId, Vec<_>> = blocks.indices().map(actual).collect();
        // Nothing shows where an indirect branch leads, except the list that a split left behind.
        for (block, next) in blocks.indices().zip(blocks.indices().skip(1)) {
            let is_split = successors[block] == [next] && !cfg.has_edge(block, next);
            if is_split
                && !blocks[next].successors_are_written
                && branches_indirectly(view.function, next)
            {
                successors[next] = cfg.successors[block].to_vec();
            }
        }
        let edges: Vec<_> = (successors.iter_enumerated())
            .flat_map(|(from, all)| all.iter().map(move |&to| (to, from)))
            .collect();
        let predecessors = Grouped::new(blocks.len(), edges.iter().copied());
        Mender {
            view,
            successors,
            predecessors,
            edits: Vec::new(),
            changes: 0,
            has_moved_edge: false,
            is_safe: true,
        }
    }

    /// `first` and the blocks after it, for as long as each can only be entered from the one before.
    fn chain_from(&self, first: BlockId) -> impl Iterator<Item = BlockId> {
        let next = |&block: &BlockId| only(&self.successors[block]);
        let chain = std::iter::successors(Some(first), next).take(LONGEST_CHAIN);
        chain.take_while(|&block| self.predecessors[block].len() == 1)
    }

    fn mend_successors(&mut self, block: BlockId) {
        let (view, function) = (self.view, self.view.function);
        let cfg = db::cfg(view.db, view.unit);
        let (listed, actual) = (&function.blocks[block].successors, &self.successors[block]);
        let mut missing: Vec<_> =
            actual.iter().copied().filter(|&to| !cfg.has_edge(block, to)).collect();
        let is_stale = |to: BlockId| self.predecessors[to].binary_search(&block).is_err();
        if missing.is_empty() && !listed.iter().any(|it| is_stale(it.block)) {
            return;
        }
        let written = block_lists::written_successors(view, block);

        // After a split, the old list is that of the block's last part.
        let has_old_list = |&part: &BlockId| {
            let own = &self.successors[part];
            own.len() == cfg.successors[block].len()
                && own.iter().all(|&to| cfg.has_edge(block, to))
        };
        let split =
            only(actual).and_then(|next| Some((next, self.chain_from(next).find(has_old_list)?)));
        if let Some((next, last_part)) = split {
            let mut edits = block_lists::set_successors(view, block, &[function.block_name(next)]);
            if !function.blocks[last_part].successors_are_written {
                edits.extend(block_lists::set_successors(view, last_part, &written));
            }
            let parts =
                self.chain_from(next).take_while(|&part| part != last_part).chain([last_part]);
            edits.extend(parts.filter_map(|part| add_live_ins(view, part)));
            self.edits.extend(edits);
            self.has_moved_edge = true;
            return;
        }

        let (mut items, mut is_safe, mut has_moved_edge, mut changes) =
            (Vec::new(), true, false, 0);
        let spell = |to, weight: Option<u32>| {
            let weight = weight.map_or(String::new(), |weight| format!("({weight:#010x})"));
            function.block_name(to) + &weight
        };
        for (successor, text) in listed.iter().zip(written) {
            if !is_stale(successor.block) {
                items.push(text);
                continue;
            }
            let leads_there = |&to: &BlockId| {
                self.chain_from(to).any(|it| self.successors[it] == [successor.block])
            };
            let detour = missing.iter().position(leads_there);
            is_safe &= detour.is_some();
            if missing.is_empty() {
                changes += 1;
            } else {
                let to = missing.remove(detour.unwrap_or(0));
                self.edits.extend(detour.and_then(|_| add_live_ins(view, to)));
                items.push(spell(to, successor.weight));
                has_moved_edge = true;
            }
        }
        // A new edge gets an average share.
        let total: u64 = listed.iter().filter_map(|it| it.weight).map(u64::from).sum();
        let weight = (total > 0).then(|| (total / listed.len() as u64) as u32);
        self.is_safe &= is_safe && missing.is_empty();
        self.has_moved_edge |= has_moved_edge;
        self.changes += changes + missing.len();
        items.extend(missing.into_iter().map(|to| spell(to, weight)));
        self.edits.extend(block_lists::set_successors(view, block, &items));
    }
}

/// Gives a new block its `liveins:`, unless it has a list already.
fn add_live_ins(view: FunctionView<'_>, block: BlockId) -> Option<TextEdit> {
    let first = view.function.blocks[block].instrs.get(0)?;
    let live_ins = block_lists::live_ins_from(view, first).ok()?;
    (view.map.blocks[block].live_in_lists.is_empty() && !live_ins.is_empty()).then(|| {
        block_lists::add_header_line(view, block, &block_lists::list_line("liveins", &live_ins))
    })
}

fn only(blocks: &[BlockId]) -> Option<BlockId> {
    blocks.first().copied().filter(|_| blocks.len() == 1)
}
