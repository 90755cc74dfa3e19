//! What each target adds to the verifier, where the tables cannot say it.

use crate::model::{Fault, Function, Instr};
use crate::target::tables::{PhysReg, RegClass, Reserved};

/// The rules of one function's target. A method's default is that of LLVM's base classes.
pub(super) trait TargetRules {
    /// `verifyInstruction`, and the target's warnings. The instruction is sound and has at least
    /// the operands that its opcode declares, but they may be of any kind.
    fn check_instr(&self, _instr: Instr<'_>, _faults: &mut Vec<Fault>) {}

    /// `getReservedRegs`, for this function.
    fn reserved(&self, function: &Function, register: PhysReg) -> Reserved {
        function.env.subtarget.is_reserved(register)
    }

    /// `getRegClass`: the class that explicit operand `index` must be in.
    fn operand_class(&self, instr: Instr<'_>, index: usize) -> Option<RegClass> {
        instr.function.env.subtarget.operand_class(instr.opcode?, index)
    }
}

struct NoRules;

impl TargetRules for NoRules {}

pub(super) fn rules_for(_function: &Function) -> Box<dyn TargetRules> {
    Box::new(NoRules)
}
