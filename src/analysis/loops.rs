//! The nest of cycles, irreducible ones included: the counterpart of LLVM's `CycleInfo`.
//!
//! A cycle is a largest strongly connected set of blocks. Its header is the block that a
//! depth-first walk meets first, and its children are the cycles that remain without the header.
//! This is Havlak's algorithm with Ramalingam's refinement, which is near linear on any graph.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};

use super::{Cfg, Grouped};
use crate::model::BlockId;

index_vec::define_index_type! {
    /// Inner cycles have lower ids than those around them.
    #[derive(Default)]
    pub(crate) struct CycleId = u32;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Loops {
    cycles: IndexVec<CycleId, Cycle>,
    innermost: IndexVec<BlockId, Option<CycleId>>,
    /// The reachable blocks. Those of each cycle are adjacent, and only an edge to a cycle's header
    /// from within it leads backwards.
    members: Vec<BlockId>,
    /// Where each of them is in `members`.
    positions: IndexVec<BlockId, u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Cycle {
    header: BlockId,
    parent: Option<CycleId>,
    depth: u32,
    is_reducible: bool,
    members: Range<u32>,
}

impl Loops {
    /// Unreachable blocks lie in no cycle.
    pub fn new(cfg: &Cfg, block_count: usize) -> Loops {
        let mut loops = Loops {
            cycles: IndexVec::default(),
            innermost: index_vec![None; block_count],
            members: Vec::new(),
            positions: index_vec![u32::MAX; block_count],
        };
        if block_count > 0 {
            let walk = Walk::new(cfg, block_count);
            loops.find_cycles(&walk);
            loops.lay_out_members(&walk);
            loops.find_side_entries(cfg, &walk);
        }
        loops
    }

    /// Inner cycles come before those around them.
    pub fn cycles(&self) -> impl DoubleEndedIterator<Item = CycleId> + ExactSizeIterator + use<> {
        self.cycles.indices()
    }

    pub fn innermost(&self, block: BlockId) -> Option<CycleId> {
        self.innermost[block]
    }

    /// The cycles that hold `block`, from the inside out.
    pub fn around(&self, block: BlockId) -> impl Iterator<Item = CycleId> {
        std::iter::successors(self.innermost(block), |&cycle| self.parent(cycle))
    }

    pub fn header(&self, cycle: CycleId) -> BlockId {
        self.cycles[cycle].header
    }

    pub fn headed_by(&self, block: BlockId) -> Option<CycleId> {
        self.innermost(block).filter(|&cycle| self.header(cycle) == block)
    }

    /// A key that sorts reachable blocks in the order of the flow, except that a header comes just
    /// after the rest of its cycle, where the next iteration meets it.
    pub fn rank(&self, block: BlockId) -> (u32, u32) {
        match self.headed_by(block) {
            Some(cycle) => (self.cycles[cycle].members.end - 1, u32::MAX - self.depth(cycle)),
            None => (self.positions[block], 0),
        }
    }

    pub fn parent(&self, cycle: CycleId) -> Option<CycleId> {
        self.cycles[cycle].parent
    }

    /// An outermost cycle has depth 1.
    pub fn depth(&self, cycle: CycleId) -> u32 {
        self.cycles[cycle].depth
    }

    /// Whether it can be entered only through its header.
    pub fn is_reducible(&self, cycle: CycleId) -> bool {
        self.cycles[cycle].is_reducible
    }

    /// Whether `block` is in it, at any depth.
    pub fn contains(&self, cycle: CycleId, block: BlockId) -> bool {
        self.cycles[cycle].members.contains(&self.positions[block])
    }

    /// Its blocks at every depth, the header first.
    pub fn blocks(&self, cycle: CycleId) -> &[BlockId] {
        let Range { start, end } = self.cycles[cycle].members;
        &self.members[start as usize..end as usize]
    }

    /// Tries each block as a header, the last found first, and shrinks each cycle to its header.
    fn find_cycles(&mut self, walk: &Walk) {
        let mut merged_into: IndexVec<BlockId, _> = self.innermost.indices().collect();
        let mut sources: IndexVec<BlockId, Vec<BlockId>> =
            index_vec![Vec::new(); merged_into.len()];
        for &header in walk.preorder.iter().rev() {
            for &(from, to) in &walk.edges_below[header] {
                sources[representative(&mut merged_into, to)].push(from);
            }
            let mut pending = std::mem::take(&mut sources[header]);
            if pending.is_empty() {
                continue;
            }
            let cycle = Cycle { header, parent: None, depth: 1, is_reducible: true, members: 0..0 };
            let cycle = self.cycles.push(cycle);
            self.innermost[header] = Some(cycle);
            while let Some(source) = pending.pop() {
                let block = representative(&mut merged_into, source);
                if block == header {
                    continue;
                }
                merged_into[block] = header;
                match self.innermost[block] {
                    Some(child) => self.cycles[child].parent = Some(cycle),
                    None => self.innermost[block] = Some(cycle),
                }
                pending.append(&mut sources[block]);
            }
        }
    }

    /// Takes the blocks in reverse postorder, and sets room aside for a cycle at its header.
    fn lay_out_members(&mut self, walk: &Walk) {
        let mut sizes: IndexVec<CycleId, u32> = index_vec![0; self.cycles.len()];
        self.innermost.iter().flatten().for_each(|&cycle| sizes[cycle] += 1);
        for cycle in self.cycles() {
            if let Some(parent) = self.parent(cycle) {
                sizes[parent] += sizes[cycle];
            }
        }
        self.members = vec![BlockId::ENTRY; walk.postorder.len()];
        let (mut next_outside, mut next_inside) = (0, index_vec![0; self.cycles.len()]);
        for &block in walk.postorder.iter().rev() {
            let headed = self.headed_by(block);
            let owner = headed.map_or(self.innermost(block), |cycle| self.parent(cycle));
            let next = owner.map_or(&mut next_outside, |owner| &mut next_inside[owner]);
            let position = *next;
            *next += headed.map_or(1, |cycle| sizes[cycle]);
            self.positions[block] = position;
            self.members[position as usize] = block;
            if let Some(cycle) = headed {
                next_inside[cycle] = position + 1;
                self.cycles[cycle].members = position..position + sizes[cycle];
                self.cycles[cycle].depth += owner.map_or(0, |parent| self.depth(parent));
            }
        }
    }

    /// A cycle is reducible if the predecessors of all its blocks but the header are its members.
    fn find_side_entries(&mut self, cfg: &Cfg, walk: &Walk) {
        let mut extremes: IndexVec<CycleId, _> = index_vec![(u32::MAX, 0); self.cycles.len()];
        let widen = |extremes: &mut (u32, u32), (least, most): (u32, u32)| {
            *extremes = (extremes.0.min(least), extremes.1.max(most));
        };
        for &block in &walk.preorder {
            let Some(cycle) = self.around(block).find(|&cycle| self.header(cycle) != block) else {
                continue;
            };
            for &from in cfg.predecessors[block].iter().filter(|&&from| cfg.is_reachable(from)) {
                widen(&mut extremes[cycle], (self.positions[from], self.positions[from]));
            }
        }
        for id in self.cycles() {
            let (cycle, (least, most)) = (&mut self.cycles[id], extremes[id]);
            cycle.is_reducible = cycle.members.start <= least && most < cycle.members.end;
            if let Some(parent) = cycle.parent {
                widen(&mut extremes[parent], (least, most));
            }
        }
    }
}

/// The header of the outermost cycle found so far around `block`, or `block` itself.
fn representative(merged_into: &mut IndexVec<BlockId, BlockId>, mut block: BlockId) -> BlockId {
    while merged_into[block] != block {
        merged_into[block] = merged_into[merged_into[block]];
        block = merged_into[block];
    }
    block
}

/// A depth-first walk that takes each block's last successor first. LLVM's does, and that decides
/// which entry of an irreducible cycle is its header.
struct Walk {
    preorder: Vec<BlockId>,
    postorder: Vec<BlockId>,
    /// Each edge, under the lowest block that the walk reached both its ends from. No cycle with a
    /// lower header can use it.
    edges_below: Grouped<BlockId, (BlockId, BlockId)>,
}

impl Walk {
    fn new(cfg: &Cfg, block_count: usize) -> Walk {
        let entry = BlockId::ENTRY;
        let mut numbers: IndexVec<BlockId, _> = index_vec![None; block_count];
        numbers[entry] = Some(0);
        let (mut preorder, mut postorder, mut edges) = (vec![entry], Vec::new(), Vec::new());
        let mut path = vec![(entry, cfg.successors[entry].iter())];
        while let Some((from, successors)) = path.last_mut() {
            let from = *from;
            let Some(&to) = successors.next_back() else {
                postorder.push(from);
                path.pop();
                continue;
            };
            if numbers[to].is_some() {
                let above = path.partition_point(|&(block, _)| numbers[block] <= numbers[to]);
                edges.push((path[above - 1].0, (from, to)));
            } else {
                numbers[to] = Some(preorder.len());
                preorder.push(to);
                edges.push((from, (from, to)));
                path.push((to, cfg.successors[to].iter()));
            }
        }
        Walk { preorder, postorder, edges_below: Grouped::new(block_count, edges.iter().copied()) }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::db::Settings;
    use crate::ide::Host;

    type Blocks = BTreeSet<BlockId>;

    fn analyse(successors: &[Vec<usize>]) -> (Cfg, Loops) {
        let mut text = String::from("---\nname: f\nbody: |\n");
        for (block, successors) in successors.iter().enumerate() {
            let list: Vec<_> = successors.iter().map(|to| format!("%bb.{to}")).collect();
            text += &format!("  bb.{block}:\n    successors: {}\n", list.join(", "));
        }
        let mut host = Host::new();
        let file = host.open(None, text, Settings::default());
        let cfg = Cfg::new(host.snapshot(file).functions().next().unwrap().function);
        let loops = Loops::new(&cfg, successors.len());
        (cfg, loops)
    }

    /// The largest strongly connected sets within `blocks`, straight from the definition.
    fn components(cfg: &Cfg, blocks: &Blocks) -> BTreeSet<Blocks> {
        let after = |start: BlockId| {
            let (mut seen, mut pending) = (Blocks::new(), vec![start]);
            while let Some(block) = pending.pop() {
                let next = cfg.successors[block].iter().filter(|to| blocks.contains(to));
                pending.extend(next.filter(|&&to| seen.insert(to)));
            }
            seen
        };
        let around =
            |&block| after(block).into_iter().filter(move |&to| after(to).contains(&block));
        blocks
            .iter()
            .map(|block| around(block).collect())
            .filter(|it: &Blocks| !it.is_empty())
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn the_nest_is_as_defined(
            successors in prop::collection::vec(prop::collection::vec(0..9usize, 1..4), 9)
        ) {
            let (cfg, loops) = analyse(&successors);
            let members = |cycle| loops.blocks(cycle).iter().copied().collect::<Blocks>();
            let children = |parent| -> BTreeSet<_> {
                loops.cycles().filter(|&cycle| loops.parent(cycle) == parent).map(members).collect()
            };
            let reachable: Blocks = cfg.reverse_postorder.iter().copied().collect();
            assert_eq!(children(None), components(&cfg, &reachable));
            for cycle in loops.cycles() {
                let mut body = members(cycle);
                assert!((0..9).map(BlockId::new).all(|it| loops.contains(cycle, it) == body.contains(&it)));
                assert!(body.remove(&loops.header(cycle)));
                assert_eq!(children(Some(cycle)), components(&cfg, &body));
                assert_eq!(loops.depth(cycle) as usize, loops.around(loops.header(cycle)).count());
                let mut sources = body.iter().flat_map(|&block| &cfg.predecessors[block]);
                let is_closed = sources.all(|&it| loops.contains(cycle, it) || !cfg.is_reachable(it));
                assert_eq!(loops.is_reducible(cycle), is_closed);
            }
        }
    }

    #[test]
    fn a_deep_nest_needs_no_deep_stack() {
        const DEPTH: usize = 20_000;
        let way_in = (0..DEPTH).map(|block| vec![block + 1]);
        let way_out = (0..DEPTH).map(|step| vec![DEPTH - 1 - step, DEPTH + step + 1]);
        let (_, loops) = analyse(&way_in.chain(way_out).chain([vec![]]).collect::<Vec<_>>());
        let innermost = loops.innermost(BlockId::new(DEPTH)).unwrap();
        assert_eq!(loops.depth(innermost) as usize, DEPTH);
        assert!(loops.cycles().all(|cycle| loops.is_reducible(cycle)));
    }
}
