//! AMDGPU (`SIInstrInfo::verifyInstruction`).
//!
//! LLVM finds operands by name. The tables have no names, so each rule finds its operands by their
//! types and order, which an encoding fixes.

mod alu;
mod constant_bus;
mod features;
mod fields;
mod image;
mod immediates;
mod lanes;
mod memory;
mod registers;

use self::features::Features;
pub(super) use self::features::cpu;
use self::immediates::Type;
use self::registers::Registers;
use super::encoding::Encoding;
use crate::analysis::operand_types::OperandTypes;
use crate::checks::Verdict;
use crate::checks::Verifier;
use crate::model::{Environment, Instr};
use crate::syntax::Release;

pub(super) struct Amdgpu {
    release: Release,
    /// Nothing unless the CPU is known.
    features: Option<Features>,
    types: OperandTypes<Type>,
    registers: Registers,
}

impl Amdgpu {
    pub fn new(env: &Environment) -> Amdgpu {
        Amdgpu {
            release: env.tables_release(),
            features: env.knows_subtarget().then(|| Features::of(env)),
            types: immediates::operand_types(env.target),
            registers: Registers::new(env.target),
        }
    }

    /// Whether the CPU is known to have all of `features`.
    fn has(&self, features: Features) -> bool {
        self.features.is_some_and(|known| known.contains(features))
    }

    /// Whether the CPU is known to have none of `features`.
    fn lacks(&self, features: Features) -> bool {
        self.features.is_some_and(|known| !known.intersects(features))
    }
}

impl Verifier for Amdgpu {
    fn check(&self, instr: Instr<'_>) -> Verdict {
        if instr.opcode.is_none_or(|opcode| opcode.index() < instr.function.env.generic_opcodes) {
            return self.check_copy(instr);
        }
        let encoding = Encoding::of(instr);
        self.check_operand_kinds(instr)?;
        self.check_alignment(instr)?;
        if encoding.contains(Encoding::SDWA) {
            self.check_sdwa(instr)?;
        }
        if encoding.contains(Encoding::DPP) {
            self.check_dpp(instr)?;
        }
        if encoding.intersects(Encoding::IMAGE) {
            self.check_image(instr, encoding)?;
        }
        if encoding.intersects(Encoding::MEMORY) {
            self.check_memory(instr, encoding)?;
        }
        if encoding.contains(Encoding::VALU) {
            self.check_constant_bus(instr, encoding)?;
        }
        if encoding.contains(Encoding::SALU) {
            self.check_scalar(instr, encoding)?;
        }
        self.check_special_opcodes(instr)?;
        self.check_reads_exec(instr, encoding)
    }
}
