//! Register units, as lane masks, live-in lists and calls' masks select them.

use smallvec::SmallVec;

use crate::base::Sorting;
use crate::model::{Block, Function, Operand, OperandKind};
use crate::tables::{Mask, PhysReg, RegUnit, Target};

pub(crate) type Units = SmallVec<[RegUnit; 8]>;

/// Whether an instruction can name the unit by itself. The upper half of `$eax` is not real.
pub(crate) fn is_real(target: Target, unit: RegUnit) -> bool {
    target.unit_roots(unit).iter().any(|&root| !target.is_artificial(root))
}

pub(crate) fn real_units(
    target: Target,
    register: PhysReg,
) -> impl Iterator<Item = RegUnit> + Clone {
    target.units(register).filter(move |&unit| is_real(target, unit))
}

/// The units of `register` that hold any of `lanes`.
pub(crate) fn units_in_lanes(target: Target, register: PhysReg, lanes: u64) -> Units {
    let mut units: Units = target.units(register).collect();
    if lanes != u64::MAX {
        for (index, part) in target.sub_registers(register) {
            if target.sub_index_lane_mask(index) & lanes == 0 {
                units.retain(|unit| target.units(part).all(|outside| outside != *unit));
            }
        }
    }
    units
}

/// The units of an entry in a block's `liveins:`.
pub(crate) fn listed_units(target: Target, block: &Block, index: usize) -> Units {
    units_in_lanes(target, block.live_ins[index], block.live_in_lanes[index])
}

/// What keeps its value across a call.
pub(crate) enum Preserved {
    Named(Target, Mask),
    /// In ascending order.
    Units(Vec<RegUnit>),
}

impl Preserved {
    /// Nothing unless the operand is a register mask.
    pub fn by(function: &Function, operand: &Operand) -> Option<Preserved> {
        let target = function.env.target;
        match operand.kind {
            OperandKind::Mask(mask) => Some(Preserved::Named(target, mask)),
            OperandKind::CustomMask(list) => {
                let registers = function.register_lists[list as usize].iter();
                let mut units: Vec<_> = registers.flat_map(|&each| target.units(each)).collect();
                units.order();
                Some(Preserved::Units(units))
            }
            _ => None,
        }
    }

    pub fn has(&self, unit: RegUnit) -> bool {
        match self {
            Preserved::Named(target, mask) => {
                target.unit_roots(unit).iter().any(|&root| target.preserves(*mask, root))
            }
            Preserved::Units(units) => units.binary_search(&unit).is_ok(),
        }
    }
}
