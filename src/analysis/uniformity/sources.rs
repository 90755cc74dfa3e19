//! What a target says about where divergence starts and stops.

use crate::model::{Function, Instr, Reg, VReg};
use crate::tables::PhysReg;

pub(crate) struct Divergence {
    /// `getInstructionUniformity`
    pub behaviour: fn(Instr<'_>) -> Behaviour,
    /// Whether the register has room for only one value, whatever defines it (`isUniformReg`).
    pub is_scalar: fn(&Function, VReg) -> bool,
}

/// Why an instruction gives each lane its own result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    CopyOf(PhysReg),
    Intrinsic,
    Opcode,
    Atomic,
    /// It may load from the memory that each lane has to itself.
    PrivateLoad,
    AddressCast,
    /// LLVM does not follow values through the vector registers of selected instructions.
    VectorOperand(Reg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Behaviour {
    Divergent(Source),
    AlwaysUniform,
    LikeOperands,
}
