//! The dominator tree, by Lengauer and Tarjan's algorithm, which stays near linear on any graph.

use index_vec::{IndexVec, index_vec};

use super::Cfg;
use crate::model::BlockId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dominators {
    nodes: IndexVec<BlockId, Node>,
}

/// A block dominates those whose `first` lies within its own `first..first + size`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Node {
    parent: Option<BlockId>,
    first: u32,
    size: u32,
}

impl Dominators {
    pub fn new(cfg: &Cfg, block_count: usize) -> Dominators {
        let mut nodes = index_vec![Node::default(); block_count];
        let parents = immediate_dominators(cfg, block_count);
        let block = |number: usize| cfg.preorder[number].0;
        for number in (0..parents.len()).rev() {
            nodes[block(number)].size += 1;
            if number > 0 {
                nodes[block(number)].parent = Some(block(parents[number]));
                nodes[block(parents[number])].size += nodes[block(number)].size;
            }
        }
        let mut next_free = vec![1; parents.len()];
        for number in 1..parents.len() {
            let node = &mut nodes[block(number)];
            node.first = next_free[parents[number]];
            next_free[parents[number]] += node.size;
            next_free[number] = node.first + 1;
        }
        Dominators { nodes }
    }

    /// Nothing for the entry and for unreachable blocks.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[block].parent
    }

    /// A reachable block dominates itself. An unreachable one takes no part.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        let (above, below) = (self.nodes[above], self.nodes[below]);
        below.size > 0 && (above.first..above.first + above.size).contains(&below.first)
    }
}

/// Works on blocks' places in the depth-first order.
fn immediate_dominators(cfg: &Cfg, block_count: usize) -> Vec<usize> {
    const NONE: usize = usize::MAX;
    let count = cfg.preorder.len();
    let mut numbers: IndexVec<BlockId, _> = index_vec![NONE; block_count];
    cfg.preorder.iter().enumerate().for_each(|(number, &(block, _))| numbers[block] = number);
    let mut forest = Forest {
        ancestors: vec![None; count],
        best: (0..count).collect(),
        semi: (0..count).collect(),
        path: Vec::new(),
    };
    let mut dominators = vec![0; count];
    // The blocks that wait for each semidominator, as linked lists.
    let (mut waiting, mut next_waiting) = (vec![NONE; count], vec![NONE; count]);
    for number in (1..count).rev() {
        let (block, parent) = cfg.preorder[number];
        for from in
            cfg.predecessors[block].iter().map(|&from| numbers[from]).filter(|&from| from != NONE)
        {
            let least = forest.least_above(from);
            forest.semi[number] = forest.semi[number].min(forest.semi[least]);
        }
        next_waiting[number] = std::mem::replace(&mut waiting[forest.semi[number]], number);
        let parent = numbers[parent];
        forest.ancestors[number] = Some(parent);
        let mut waiter = std::mem::replace(&mut waiting[parent], NONE);
        while waiter != NONE {
            let least = forest.least_above(waiter);
            dominators[waiter] =
                if forest.semi[least] < forest.semi[waiter] { least } else { parent };
            waiter = next_waiting[waiter];
        }
    }
    for number in 1..count {
        if dominators[number] != forest.semi[number] {
            dominators[number] = dominators[dominators[number]];
        }
    }
    dominators
}

struct Forest {
    ancestors: Vec<Option<usize>>,
    best: Vec<usize>,
    semi: Vec<usize>,
    path: Vec<(usize, usize)>,
}

impl Forest {
    /// The node with the least semidominator on the way up from `start`, compressing that way.
    fn least_above(&mut self, start: usize) -> usize {
        let mut node = start;
        while let Some(above) =
            self.ancestors[node].filter(|&above| self.ancestors[above].is_some())
        {
            self.path.push((node, above));
            node = above;
        }
        while let Some((node, above)) = self.path.pop() {
            if self.semi[self.best[above]] < self.semi[self.best[node]] {
                self.best[node] = self.best[above];
            }
            self.ancestors[node] = self.ancestors[above];
        }
        self.best[start]
    }
}
