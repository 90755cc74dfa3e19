use std::cell::OnceCell;

use super::loops::Loops;
use super::{Cfg, Dominators};
use crate::model::Function;

/// A function's CFG, and what follows from it. Most functions need neither dominators nor loops,
/// so those are built when they are first asked for.
pub(crate) trait Graph {
    fn cfg(&self) -> &Cfg;
    fn dominators(&self) -> &Dominators;
    fn loops(&self) -> &Loops;
}

/// A graph that shares with nobody what it builds.
pub(crate) struct OwnGraph<'g> {
    cfg: &'g Cfg,
    block_count: usize,
    dominators: OnceCell<Dominators>,
    loops: OnceCell<Loops>,
}

impl<'g> OwnGraph<'g> {
    pub fn new(function: &Function, cfg: &'g Cfg) -> OwnGraph<'g> {
        let block_count = function.blocks.len();
        OwnGraph { cfg, block_count, dominators: OnceCell::new(), loops: OnceCell::new() }
    }
}

impl Graph for OwnGraph<'_> {
    fn cfg(&self) -> &Cfg {
        self.cfg
    }

    fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(self.cfg, self.block_count))
    }

    fn loops(&self) -> &Loops {
        self.loops.get_or_init(|| Loops::new(self.cfg, self.block_count))
    }
}
