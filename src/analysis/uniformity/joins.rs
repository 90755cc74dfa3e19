//! Where the lanes that part at a branch meet again.
//!
//! Each successor of the branch sends its own name down the graph. A block that receives two names
//! is a join, and sends on its own. The search ends when one name is left in flight.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Inputs;
use crate::analysis::loops::CycleId;
use crate::base::Sorting;
use crate::model::BlockId;

#[derive(Default)]
pub(super) struct Meetings {
    /// Blocks that two disjoint paths from the branch reach.
    pub joins: Vec<BlockId>,
    /// Blocks by which some lanes leave a cycle around the branch while others stay in it.
    pub exits: Vec<BlockId>,
    /// How much work it took to find them.
    pub steps: usize,
}

/// Nothing if the search takes more than `budget` steps.
pub(super) fn after(branch: BlockId, inputs: Inputs<'_>, budget: usize) -> Option<Meetings> {
    let Inputs { cfg, loops, .. } = inputs;
    let mut search = Search {
        inputs,
        names: FxHashMap::default(),
        pending: BTreeMap::new(),
        found: Meetings::default(),
    };
    for &successor in &cfg.successors[branch] {
        if loops.innermost(branch).is_some_and(|cycle| !loops.contains(cycle, successor)) {
            search.found.exits.push(successor);
        }
        search.send(successor, successor);
    }
    // Inside an irreducible cycle, a lone name may still come round to a block that has another.
    let tangle = loops.around(branch).take_while(|&cycle| !loops.is_reducible(cycle)).last();
    while let Some((_, block)) = search.pending.pop_first() {
        if search.pending.is_empty() && !tangle.is_some_and(|cycle| loops.contains(cycle, block)) {
            break;
        }
        if block != branch {
            search.pass_on(block, branch);
        }
        if search.found.steps > budget {
            return None;
        }
    }
    for cycle in loops.around(branch) {
        search.found.steps += 1;
        if !loops.is_reducible(cycle) {
            let mut exits = search.exits_of(cycle);
            exits.retain(|exit| search.names.get(exit) != search.names.get(&loops.header(cycle)));
            search.found.exits.extend(exits);
        }
        if search.found.steps > budget {
            return None;
        }
    }
    Some(search.found)
}

struct Search<'a> {
    inputs: Inputs<'a>,
    names: FxHashMap<BlockId, BlockId>,
    /// The blocks that have a name to send on, by rank.
    pending: BTreeMap<(u32, u32), BlockId>,
    found: Meetings,
}

impl Search<'_> {
    fn pass_on(&mut self, block: BlockId, branch: BlockId) {
        let Inputs { cfg, loops, .. } = self.inputs;
        let name = self.names[&block];
        let repeated = loops.headed_by(block);
        match repeated.filter(|&cycle| loops.is_reducible(cycle) && loops.contains(cycle, branch)) {
            // Lanes that start another iteration may later leave by any exit.
            Some(cycle) => {
                for exit in self.exits_of(cycle) {
                    if self.send(name, exit) {
                        self.found.exits.push(exit);
                    }
                }
            }
            None => {
                for &successor in &cfg.successors[block] {
                    if self.send(name, successor) {
                        self.found.joins.push(successor);
                    }
                }
            }
        }
    }

    /// Whether `block` already had another name.
    fn send(&mut self, name: BlockId, block: BlockId) -> bool {
        self.found.steps += 1;
        let earlier = self.names.get(&block).copied();
        if earlier == Some(name) {
            return false;
        }
        if earlier != Some(block) {
            self.pending.insert(self.inputs.loops.rank(block), block);
        }
        self.names.insert(block, if earlier.is_some() { block } else { name });
        earlier.is_some()
    }

    fn exits_of(&mut self, cycle: CycleId) -> Vec<BlockId> {
        let Inputs { cfg, loops, .. } = self.inputs;
        let targets = loops.blocks(cycle).iter().flat_map(|&block| &cfg.successors[block]);
        let targets = targets.inspect(|_| self.found.steps += 1);
        let mut exits: Vec<_> = targets.copied().filter(|&to| !loops.contains(cycle, to)).collect();
        exits.order();
        exits.dedup();
        exits
    }
}
