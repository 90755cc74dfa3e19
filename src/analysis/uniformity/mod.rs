//! Which values are the same in all lanes of a GPU's wave: the counterpart of LLVM's
//! `MachineUniformityAnalysis`.
//!
//! Divergence starts at the [`sources`] and spreads to the users of a value. Once it reaches a
//! branch it also spreads to the phis where the branch's paths meet ([`joins`]), to the users
//! outside a cycle that lanes leave at different times, and to the whole of an irreducible cycle
//! that they enter by different blocks.

mod joins;
mod sources;
mod spread;
mod wording;

pub(crate) use sources::{Behaviour, Divergence, Source};

use index_vec::IndexVec;

use super::loops::Loops;
use super::{Basis, Cfg, Dominators, Uses};
use crate::model::{BlockId, Function, InstrId, VReg};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Uniformity {
    causes: Causes,
    /// Why the verdicts are only guesses, if they are.
    doubt: Option<&'static str>,
}

/// For each divergent value, the definition that makes it so, and how.
type Causes = IndexVec<VReg, Option<(InstrId, Cause)>>;

/// Why a value is divergent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Source(Source),
    /// It is computed from `operand`, whose divergence began at `origin`.
    Operand {
        operand: VReg,
        origin: VReg,
    },
    /// It is a phi where the paths from this block's divergent branch meet.
    Join {
        branch: BlockId,
    },
    /// It reads `operand` after lanes have left its cycle at different times.
    Temporal {
        operand: VReg,
        header: BlockId,
    },
    Irreducible {
        header: BlockId,
        branch: BlockId,
    },
    /// Following each branch would have taken too long.
    Assumed,
}

/// What the analysis reads besides the function.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub sources: &'a Divergence,
    pub cfg: &'a Cfg,
    pub dominators: &'a Dominators,
    pub loops: &'a Loops,
    pub uses: &'a Uses,
}

impl Uniformity {
    pub fn new(function: &Function, inputs: Inputs<'_>) -> Uniformity {
        let (causes, is_exact) = spread::spread(function, inputs);
        let doubt = if !inputs.cfg.is_complete || !function.all_instrs().all(|it| it.is_resolved())
        {
            Some("part of the function could not be read")
        } else if !function.properties.is_ssa {
            Some("the function is not in SSA form")
        } else if !is_exact {
            Some("the function has too many nested branches to follow each")
        } else {
            None
        };
        Uniformity { causes, doubt }
    }

    pub fn is_divergent(&self, vreg: VReg) -> bool {
        self.causes[vreg].is_some()
    }

    pub fn basis(&self) -> Basis {
        if self.doubt.is_some() { Basis::Guessed } else { Basis::Deduced }
    }
}
