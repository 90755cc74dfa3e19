//! The regions of convergence tokens, as a tree. Those that are open at some point are always one
//! region and all around it, so the innermost stands for the whole set.

use index_vec::{IndexVec, index_vec};

use crate::model::BlockId;

index_vec::define_index_type! {
    #[derive(Default)]
    pub(crate) struct RegionId = u32;
}

/// The root of the tree, which has no token and never ends.
pub(super) const WHOLE_FUNCTION: RegionId = RegionId::from_raw_unchecked(0);

pub(super) struct Regions(IndexVec<RegionId, Region>);

#[derive(Clone, Copy, Default)]
struct Region {
    /// Where its token is defined.
    home: BlockId,
    depth: u32,
    outer: RegionId,
    /// A region further out, placed so that a search outwards takes logarithmic time.
    shortcut: RegionId,
}

impl Regions {
    pub fn new() -> Regions {
        Regions(index_vec![Region::default(); 1])
    }

    /// Adds a region directly inside `outer`.
    pub fn open(&mut self, outer: RegionId, home: BlockId) -> RegionId {
        let near = self.0[outer];
        let far = self.0[near.shortcut];
        // Two shortcuts of equal length merge into one, as the digits of a skew binary number do.
        let merges = near.depth - far.depth == far.depth - self.0[far.shortcut].depth;
        let shortcut = if merges { far.shortcut } else { outer };
        self.0.push(Region { home, depth: near.depth + 1, outer, shortcut })
    }

    pub fn home(&self, region: RegionId) -> BlockId {
        self.0[region].home
    }

    /// A region contains itself.
    pub fn contains(&self, outer: RegionId, inner: RegionId) -> bool {
        self.innermost(inner, |each| self.0[each].depth <= self.0[outer].depth) == outer
    }

    /// The first region from `start` outwards that fits. All around one that fits must fit too.
    pub fn innermost(&self, start: RegionId, fits: impl Fn(RegionId) -> bool) -> RegionId {
        let mut region = start;
        while region != WHOLE_FUNCTION && !fits(region) {
            let Region { outer, shortcut, .. } = self.0[region];
            region = if fits(shortcut) { outer } else { shortcut };
        }
        region
    }
}
