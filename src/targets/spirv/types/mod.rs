//! The SPIR-V type of each virtual register, at any stage from the IR translator to selected code.
//!
//! llc keeps these types in a registry that it never prints, so they are recovered: from what the
//! body writes (`declarations`), from the IR module (`ir_*`), and from what each instruction says
//! about its operands (`rules`). `solve` weighs that evidence, and `reasons` puts it into words.

mod declarations;
mod decode;
mod index_path;
mod interned;
mod ir_match;
mod ir_summary;
mod ir_types;
pub(crate) mod opcodes;
mod reasons;
mod rules;
mod solve;
#[cfg(test)]
mod tests;

pub(crate) use decode::decoded_operands;
pub(crate) use index_path::{IndexPath, Stop};
pub(crate) use interned::{Type, TypeId, Types};
pub(crate) use ir_summary::IrSummary;

use index_vec::IndexVec;

use crate::analysis::Basis;
use crate::model::{Function, VReg};
use declarations::constant;
use reasons::Reason;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SpirvTypes {
    pub types: Types,
    /// The IR assigns types, so the body is probably llc's own work.
    pub is_translated: bool,
    findings: IndexVec<VReg, Option<Finding>>,
}

/// A type for a register, and the evidence for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Finding {
    ty: TypeId,
    basis: Basis,
    reason: Reason,
    /// Other evidence gives this type instead.
    rival: Option<TypeId>,
}

impl SpirvTypes {
    pub fn new(function: &Function, ir: &IrSummary) -> SpirvTypes {
        let mut types = declarations::read(function);
        let mut evidence = rules::gather(function, &mut types);
        ir_match::gather(function, ir, &mut types, &mut evidence);
        let findings = solve::solve(function, &mut types, &evidence);
        SpirvTypes { types, is_translated: evidence.ir_assigns_types, findings }
    }

    /// The type of the value in `vreg`, or the type that it declares. It may be a guess.
    pub fn likely(&self, vreg: VReg) -> Option<TypeId> {
        Some(self.findings[vreg]?.ty)
    }

    /// The same, unless it is a guess.
    pub fn certain(&self, vreg: VReg) -> Option<TypeId> {
        Some(self.findings[vreg].filter(|finding| finding.basis != Basis::Guessed)?.ty)
    }
}
