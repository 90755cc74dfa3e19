use super::Grouped;
use crate::model::{Function, OperandId, VReg};

/// The operands that mention each virtual register, in the order of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Uses {
    pub defs: Grouped<VReg, OperandId>,
    /// Those of debug instructions too.
    pub uses: Grouped<VReg, OperandId>,
}

impl Uses {
    pub fn new(function: &Function) -> Uses {
        let group = |is_def: bool| {
            let mentions = function.operands.iter_enumerated().filter_map(move |(id, operand)| {
                Some((operand.reg().filter(|register| register.is_def() == is_def)?.vreg()?, id))
            });
            Grouped::new(function.vregs.len(), mentions)
        };
        Uses { defs: group(true), uses: group(false) }
    }
}
