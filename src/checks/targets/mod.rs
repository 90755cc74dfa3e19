//! What each target adds to the verifier, where the tables cannot say it.
//!
//! `docs/target-rules.md` lists the rules. A backend's numbers for its operand types change with
//! every version, so each type is recognised by a well-known operand that has it.

mod aarch64;
mod amdgpu;
mod arm;
mod mips;
mod operands;
mod reserved;
mod riscv;
mod systemz;
mod ve;
mod verdict;
mod x86;

use self::reserved::Reservations;
use super::Verdict;
use crate::base::{Code, declare_codes};
use crate::model::{Function, Instr};
use crate::tables::{PhysReg, RegClass, Reserved, Section};

declare_codes! {
    CONSTANT_BUS: Error = "constant-bus";
    IMMEDIATE_OUT_OF_RANGE: Error = "immediate-out-of-range";
    REGISTER_ALIGNMENT: Error = "register-alignment";
    TARGET_RULE: Error = "target-rule";
}

pub(super) const RESTING_ON_TABLES: &[&Code] =
    &[CONSTANT_BUS, IMMEDIATE_OUT_OF_RANGE, REGISTER_ALIGNMENT, TARGET_RULE];

/// The rules of one function's target.
pub(super) struct TargetRules {
    backend: Box<dyn Backend>,
    reservations: Reservations,
}

impl TargetRules {
    pub fn new(function: &Function) -> TargetRules {
        let env = &function.env;
        // Without that section, no operand has a class and no feature is on.
        let backend: Box<dyn Backend> = match env.target.name() {
            _ if !env.target.knows(Section::Subtargets) => Box::new(NoRules),
            "AArch64" => Box::new(aarch64::AArch64::new(env)),
            "AMDGPU" => Box::new(amdgpu::Amdgpu::new(env)),
            "ARM" => Box::new(arm::Arm),
            "Mips" => Box::new(mips::Mips::new(env)),
            "RISCV" => Box::new(riscv::RiscV::new(env)),
            "SystemZ" => Box::new(systemz::SystemZ),
            "VE" => Box::new(ve::Ve::new(env)),
            "X86" => Box::new(x86::X86::new(function)),
            _ => Box::new(NoRules),
        };
        TargetRules { backend, reservations: Reservations::new(function) }
    }

    /// `verifyInstruction`, and the target's warnings. The instruction is sound and has at least
    /// the operands that its opcode declares, but they may be of any kind.
    pub fn check_instr(&self, instr: Instr<'_>) -> Verdict {
        self.backend.check(instr)
    }

    /// `getReservedRegs`, for this function.
    pub fn reserved(&self, function: &Function, register: PhysReg) -> Reserved {
        self.reservations.get(function, register)
    }

    /// `getRegClass`: the class that explicit operand `index` must be in.
    pub fn operand_class(&self, instr: Instr<'_>, index: usize) -> Option<RegClass> {
        let class = instr.function.env.subtarget.operand_class(instr.opcode?, index)?;
        self.backend.adjust_class(instr, index, class)
    }
}

/// What a target's module provides.
trait Backend {
    /// Like LLVM, it stops at an instruction's first fault.
    fn check(&self, instr: Instr<'_>) -> Verdict;

    /// Corrects the tables' class for an operand, where it depends on more than the subtarget.
    fn adjust_class(&self, _instr: Instr<'_>, _index: usize, class: RegClass) -> Option<RegClass> {
        Some(class)
    }
}

struct NoRules;

impl Backend for NoRules {
    fn check(&self, _instr: Instr<'_>) -> Verdict {
        Ok(())
    }
}
