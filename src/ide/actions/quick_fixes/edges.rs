//! Mends a function's `successors:` lists and PHIs together, after a block was split or a branch
//! was changed by hand. The branches are taken to be right.
//!
//! It is safe when new blocks were put into old paths, since every path then keeps its values and
//! its probability. Where a branch leads somewhere new, it is a guess.

use std::ops::Range;

use index_vec::IndexVec;

use super::{Fix, phis};
use crate::analysis::{Grouped, exits};
use crate::base::{Span, TextEdit};
use crate::db;
use crate::ide::FunctionView;
use crate::ide::actions::{block_lists, is_entered_without_branch, lines};
use crate::model::{BlockId, GenericOpcode as Op, Instr, InstrId, RegOperand};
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
    function.blocks.indices().for_each(|block| mender.mend_successors(block));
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
        || listed.any(|it| !is_entered_without_branch(&function.blocks[it.block]));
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
                .filter(|to| is_entered_without_branch(&blocks[*to]) && !targets.contains(to));
            targets.extend(others.collect::<Vec<_>>());
            targets
        };
        let successors: IndexVec<BlockId, Vec<_>> = blocks.indices().map(actual).collect();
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
                items.push(spell(missing.remove(detour.unwrap_or(0)), successor.weight));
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

    /// Nothing if a new input is needed and cannot be written.
    fn mend_phi(&mut self, phi: Instr<'_>, fresh: &mut Range<u32>) -> Option<()> {
        let (view, function) = (self.view, self.view.function);
        let predecessors = &self.predecessors[phi.block];
        let inputs = Input::all(view, phi.id);
        let input_from = |block| inputs.iter().find(|input| input.block == block);
        let is_stale = |input: &Input<'_>| predecessors.binary_search(&input.block).is_err();
        let mut named: Vec<_> = inputs.iter().map(|input| input.block).collect();
        named.sort_unstable();
        let missing = predecessors.iter().filter(|from| named.binary_search(from).is_err());
        if 2 * inputs.len() + 1 != phi.operands().len()
            || (missing.clone().next().is_none() && !inputs.iter().any(is_stale))
        {
            return Some(());
        }

        let mut pairs: Vec<_> = (inputs.iter())
            .map(|input| (!is_stale(input)).then(|| format!("{}, {}", input.value, input.label)))
            .collect();
        for &from in missing {
            let label = function.block_name(from);
            let before = |&block: &BlockId| only(&self.predecessors[block]);
            let mut chain = std::iter::successors(Some(from), before).take(LONGEST_CHAIN);
            let origin = chain.find_map(|block| inputs.iter().position(|it| it.block == block));
            if let Some(index) = origin.filter(|&index| pairs[index].is_none()) {
                pairs[index] = Some(format!("{}, {label}", inputs[index].value));
                self.has_moved_edge = true;
                continue;
            }
            // A branch that now skips a block brings the value that came through that block.
            let mut skipped = function.blocks[from].successors.iter();
            let value = skipped.find_map(|it| value_before(view, input_from(it.block)?, from));
            let value = match value.or(origin.map(|index| inputs[index].value)) {
                Some(value) => value.into(),
                None => {
                    let name = format!("%{}", fresh.next()?);
                    self.edits.push(phis::define_undefined(view, phi, &name, from)?);
                    name
                }
            };
            pairs.push(Some(format!("{value}, {label}")));
            (self.changes, self.is_safe) = (self.changes + 1, false);
        }
        let removed = pairs.iter().filter(|pair| pair.is_none()).count();
        (self.changes, self.is_safe) = (self.changes + removed, self.is_safe && removed == 0);

        let spans = view.map.instrs[phi.id];
        let last = phi.operand_ids.last().filter(|_| !inputs.is_empty());
        let end = last.map_or(spans.opcode.end, |last| view.map.operands[last].whole.end);
        let line = format!(
            "{} {}{}",
            &view.text[spans.whole.to(spans.opcode)],
            pairs.into_iter().flatten().collect::<Vec<_>>().join(", "),
            &view.text[Span { start: end, ..spans.whole }],
        );
        self.edits.push(lines::replace_instr(view.text, spans.whole, &[line.trim_end().into()]));
        Some(())
    }
}

/// One of a PHI's pairs.
struct Input<'s> {
    block: BlockId,
    /// The instruction that defines the value.
    def: Option<Instr<'s>>,
    /// As written.
    value: &'s str,
    label: &'s str,
}

impl<'s> Input<'s> {
    fn all(view: FunctionView<'s>, phi: InstrId) -> Vec<Input<'s>> {
        let phi = view.function.instr(phi);
        let written = |index| &view.text[view.locate(phi.place(index))];
        let input = |(index, value, block): (usize, RegOperand, _)| Input {
            block,
            def: value.vreg().and_then(|vreg| view.function.only_def(vreg)),
            value: written(index),
            label: written(index + 1),
        };
        phi.phi_inputs().map(input).collect()
    }
}

/// The value of `input` when its block is entered from `from`, unless that block computes it.
fn value_before<'s>(view: FunctionView<'s>, input: &Input<'s>, from: BlockId) -> Option<&'s str> {
    match input.def? {
        def if def.block != input.block => Some(input.value),
        def if def.is_phi() => {
            Some(Input::all(view, def.id).iter().find(|it| it.block == from)?.value)
        }
        _ => None,
    }
}

fn only(blocks: &[BlockId]) -> Option<BlockId> {
    blocks.first().copied().filter(|_| blocks.len() == 1)
}
