use std::sync::LazyLock;

use index_vec::{IndexVec, index_vec};

use super::Grouped;
use crate::model::{Block, BlockId, Function};

/// The control-flow graph, without repeated edges. It has only the edges that are certain.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cfg {
    pub successors: Grouped<BlockId, BlockId>,
    /// In ascending order.
    pub predecessors: Grouped<BlockId, BlockId>,
    /// The reachable blocks in the order that a depth-first walk finds them, each with the block
    /// that it was reached from. The entry is its own parent.
    pub preorder: Vec<(BlockId, BlockId)>,
    /// The reachable blocks, each before its successors except along back edges.
    pub reverse_postorder: Vec<BlockId>,
    is_reachable: IndexVec<BlockId, bool>,
    /// No block's edges are in doubt.
    pub is_complete: bool,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        Cfg::of_blocks(&function.blocks)
    }

    /// The graph of a function that is one block with no successors, as most in tests are.
    pub fn trivial(function: &Function) -> Option<&'static Cfg> {
        static SHARED: LazyLock<Cfg> = LazyLock::new(|| {
            Cfg::of_blocks(&index_vec![Block { edges_are_known: true, ..Block::default() }])
        });
        let [only] = &function.blocks.raw[..] else { return None };
        (only.successors.is_empty() && only.edges_are_known).then(|| &*SHARED)
    }

    fn of_blocks(blocks: &IndexVec<BlockId, Block>) -> Cfg {
        let count = blocks.len();
        let mut last_source = index_vec![None; count];
        let mut edges = Vec::with_capacity(2 * count);
        for (from, block) in blocks.iter_enumerated() {
            for successor in &block.successors {
                if last_source[successor.block].replace(from) != Some(from) {
                    edges.push((from, successor.block));
                }
            }
        }
        let mut cfg = Cfg {
            successors: Grouped::new(count, edges.iter().copied()),
            predecessors: Grouped::new(count, edges.iter().map(|&(from, to)| (to, from))),
            preorder: Vec::with_capacity(count),
            reverse_postorder: Vec::with_capacity(count),
            is_reachable: index_vec![false; count],
            is_complete: blocks.iter().all(|block| block.edges_are_known),
        };
        if count > 0 {
            cfg.walk(BlockId::ENTRY);
        }
        cfg
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.is_reachable[block]
    }

    pub fn has_edge(&self, from: BlockId, to: BlockId) -> bool {
        self.predecessors[to].binary_search(&from).is_ok()
    }

    fn walk(&mut self, entry: BlockId) {
        let mut path = vec![(entry, self.successors[entry].iter())];
        self.is_reachable[entry] = true;
        self.preorder.push((entry, entry));
        while let Some((block, successors)) = path.last_mut() {
            if let Some(&next) = successors.find(|&&next| !self.is_reachable[next]) {
                self.is_reachable[next] = true;
                self.preorder.push((next, *block));
                path.push((next, self.successors[next].iter()));
            } else {
                self.reverse_postorder.push(*block);
                path.pop();
            }
        }
        self.reverse_postorder.reverse();
    }
}

/// Each successor's share of its block's weights, as a percentage, if it has a weight.
pub(crate) fn probabilities(block: &Block) -> impl Iterator<Item = Option<String>> {
    let total: f64 =
        block.successors.iter().filter_map(|successor| successor.weight).map(f64::from).sum();
    block.successors.iter().map(move |successor| {
        let percentage =
            format!("{:.2}", 100.0 * f64::from(successor.weight.filter(|_| total > 0.0)?) / total);
        Some(format!("{}%", percentage.trim_end_matches('0').trim_end_matches('.')))
    })
}
