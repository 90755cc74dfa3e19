//! The AMDGPU instructions whose uniformity does not follow from their operands.

use super::encoding::Encoding;
use crate::analysis::banks;
use crate::analysis::uniformity::{Behaviour, Divergence, Source};
use crate::model::{Function, GenericOpcode as Op, Instr, Reg, VReg};
use crate::syntax::Change;
use crate::tables::{InstrFlags, IntrinsicUniformity};

const FLAT_SPACE: u32 = 0;
const PRIVATE_SPACE: u32 = 5;

pub(super) const SOURCES: Divergence = Divergence { behaviour, is_scalar };

fn is_scalar(function: &Function, vreg: VReg) -> bool {
    bank_name(function, Reg::Virtual(vreg)) == Some("sgpr")
}

fn has_lanes(function: &Function, reg: Reg) -> bool {
    bank_name(function, reg).is_some_and(|bank| bank != "sgpr")
}

fn bank_name(function: &Function, reg: Reg) -> Option<&'static str> {
    Some(function.env.target.bank_name(banks::of_register(function, reg)?))
}

fn behaviour(instr: Instr<'_>) -> Behaviour {
    let is = |family| Encoding::of(instr).intersects(family);
    match instr.name {
        _ if is(Encoding::NEVER_UNIFORM) => Behaviour::Divergent(Source::Opcode),
        "V_READLANE_B32" | "V_READFIRSTLANE_B32" | "SI_RESTORE_S32_FROM_VGPR" => {
            Behaviour::AlwaysUniform
        }
        "COPY" | "WWM_COPY" => match instr.reg(1).and_then(|source| source.physical()) {
            Some(source) if has_lanes(instr.function, Reg::Physical(source)) => {
                Behaviour::Divergent(Source::CopyOf(source))
            }
            Some(_) => Behaviour::AlwaysUniform,
            None => Behaviour::LikeOperands,
        },
        _ if instr.is(InstrFlags::PRE_ISEL_OPCODE) => generic(instr),
        _ if is(Encoding::ATOMIC) => Behaviour::Divergent(Source::Atomic),
        _ if is(Encoding::FLAT) && instr.is(InstrFlags::MAY_LOAD) => load(instr),
        _ => {
            let read = instr.registers().filter(|(_, operand)| operand.reads());
            match read.map(|(_, operand)| operand.reg).find(|&reg| has_lanes(instr.function, reg)) {
                Some(reg) => Behaviour::Divergent(Source::VectorOperand(reg)),
                None => Behaviour::LikeOperands,
            }
        }
    }
}

fn generic(instr: Instr<'_>) -> Behaviour {
    let env = &instr.function.env;
    match instr.generic {
        Op::G_LOAD => load(instr),
        Op::G_SEXTLOAD | Op::G_ZEXTLOAD
            if env.chosen_release_has(Change::AmdgpuExtendingLoadsDivergent) =>
        {
            load(instr)
        }
        Op::G_ADDRSPACE_CAST => address_cast(instr, 1),
        opcode if opcode.calls_intrinsic() => {
            let Some(intrinsic) = instr.intrinsic().and_then(|name| env.llvm.intrinsic(name))
            else {
                return Behaviour::LikeOperands;
            };
            match env.target.intrinsic_uniformity(intrinsic) {
                _ if intrinsic.name() == "llvm.amdgcn.addrspacecast.nonnull" => {
                    address_cast(instr, 2)
                }
                IntrinsicUniformity::Divergent => Behaviour::Divergent(Source::Intrinsic),
                IntrinsicUniformity::AlwaysUniform => Behaviour::AlwaysUniform,
                IntrinsicUniformity::Default => Behaviour::LikeOperands,
            }
        }
        _ if instr.name.contains("_ATOMIC") => Behaviour::Divergent(Source::Atomic),
        _ => Behaviour::LikeOperands,
    }
}

/// Where private memory has flat addresses, they include the lane's number.
fn address_cast(instr: Instr<'_>, source: usize) -> Behaviour {
    let space = |index| instr.ty(index)?.address_space();
    if (space(source), space(0)) == (Some(PRIVATE_SPACE), Some(FLAT_SPACE))
        && instr.function.env.subtarget.has_feature("globally-addressable-scratch")
    {
        return Behaviour::Divergent(Source::AddressCast);
    }
    Behaviour::LikeOperands
}

fn load(instr: Instr<'_>) -> Behaviour {
    let mut spaces = instr
        .memory()
        .iter()
        .map(|memory| memory.address_space.or_else(|| instr.ty(1)?.address_space()));
    if instr.memory().is_empty()
        || spaces.any(|space| matches!(space, Some(FLAT_SPACE | PRIVATE_SPACE)))
    {
        return Behaviour::Divergent(Source::PrivateLoad);
    }
    Behaviour::LikeOperands
}
