//! The parts of a physical register that no path gives a value, where it is read.
//!
//! llc often reads a whole register of which it has defined only a part. The other parts are not
//! live, or they would be taken for arguments of the function.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::units::{Preserved, listed_units};
use super::{Budget, Unknown, every_block, reads};
use crate::analysis::Cfg;
use crate::model::{BlockId, Function, Instr, OperandId};
use crate::tables::RegUnit;

type Defined = FxHashSet<RegUnit>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct UndefinedParts {
    parts: FxHashSet<(OperandId, RegUnit)>,
    /// The units of each register that is read where no part of it has a value. It must be
    /// reserved, or an argument that the entry block does not list yet.
    pub presumed: FxHashSet<RegUnit>,
}

impl UndefinedParts {
    pub fn new(
        function: &Function,
        cfg: &Cfg,
        budget: &mut Budget,
    ) -> Result<UndefinedParts, Unknown> {
        let target = function.env.target;
        let mut undefined = UndefinedParts::default();
        for (block, mut defined) in defined_at_start(function, cfg, budget)?.into_iter_enumerated()
        {
            for bundle in function.bundles_in(block) {
                for (id, register) in reads(bundle).filter_map(|it| Some((it.0, it.1.physical()?)))
                {
                    let units = target.units(register);
                    let missing = units.clone().filter(|unit| !defined.contains(unit));
                    if missing.clone().count() == units.len() {
                        undefined.presumed.extend(units);
                    } else {
                        undefined.parts.extend(missing.map(|unit| (id, unit)));
                    }
                }
                step(&mut defined, bundle);
            }
        }
        undefined.parts.retain(|(_, unit)| !undefined.presumed.contains(unit));
        Ok(undefined)
    }

    pub fn has(&self, read: OperandId, unit: RegUnit) -> bool {
        self.parts.contains(&(read, unit))
    }
}

/// The units that have a value on some path to each block, or that it claims as live-ins.
fn defined_at_start(
    function: &Function,
    cfg: &Cfg,
    budget: &mut Budget,
) -> Result<IndexVec<BlockId, Defined>, Unknown> {
    let target = function.env.target;
    let mut at_start: IndexVec<BlockId, Defined> = (function.blocks.iter())
        .map(|block| {
            (0..block.live_ins.len()).flat_map(|at| listed_units(target, block, at)).collect()
        })
        .collect();
    let order = every_block(function, cfg);
    let mut is_stale = index_vec![true; function.blocks.len()];
    while is_stale.iter().any(|&is_stale| is_stale) {
        budget.spend(order.len())?;
        for &block in &order {
            if !std::mem::take(&mut is_stale[block]) {
                continue;
            }
            let mut defined = at_start[block].clone();
            function.bundles_in(block).for_each(|bundle| step(&mut defined, bundle));
            let merged = defined.len() * cfg.successors[block].len();
            budget.spend(merged + function.blocks[block].instrs.len())?;
            for &successor in &cfg.successors[block] {
                let before = at_start[successor].len();
                at_start[successor].extend(&defined);
                is_stale[successor] |= at_start[successor].len() > before;
            }
        }
    }
    Ok(at_start)
}

fn step(defined: &mut Defined, bundle: Instr<'_>) {
    let function = bundle.function;
    let operands = bundle.bundle().flat_map(Instr::operands);
    for preserved in operands.clone().filter_map(|operand| Preserved::by(function, operand)) {
        defined.retain(|&unit| preserved.has(unit));
    }
    let defs = operands.filter_map(|operand| operand.reg().filter(|it| it.is_def())?.physical());
    defined.extend(defs.flat_map(|register| function.env.target.units(register)));
}
