//! Which registers a function reserves, where that depends on more than the subtarget.

use crate::model::Function;
use crate::target::tables::{PhysReg, Reserved};

/// The keys of `machineFunctionInfo` whose registers are reserved.
const RESERVING_KEYS: &[&str] = &[
    "scratchRSrcReg",
    "frameOffsetReg",
    "stackPtrOffsetReg",
    "sgprForEXECCopy",
    "longBranchReservedReg",
    "wwmReservedRegs",
];

pub(super) struct Reservations {
    named: Vec<PhysReg>,
}

impl Reservations {
    pub fn new(function: &Function) -> Reservations {
        let values = RESERVING_KEYS.iter().flat_map(|key| function.target_info(key));
        let named = values.filter_map(|name| function.env.target.register(name.strip_prefix('$')?));
        Reservations { named: named.collect() }
    }

    pub fn get(&self, function: &Function, register: PhysReg) -> Reserved {
        let subtarget = &function.env.subtarget;
        if self.named.iter().any(|&named| subtarget.overlaps(named, register)) {
            return Reserved::Always;
        }
        subtarget.is_reserved(register)
    }
}
