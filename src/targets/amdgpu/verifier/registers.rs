//! Which file a register is in, the alignment of tuples, and copies between files.

use super::features::cpu;
use super::immediates::{Format, Type};
use super::{Amdgpu, Features};
use crate::analysis::operand_types::declared;
use crate::checks::Verdict;
use crate::checks::verdict::{describe, fail};
use crate::checks::{REGISTER_ALIGNMENT, TARGET_RULE};
use crate::model::{Function, Instr, Reg, RegOperand};
use crate::syntax::Change;
use crate::tables::{OperandKind, PhysReg, RegClass, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum File {
    Scalar,
    Vector,
    Accumulator,
    /// An `av_` class.
    VectorOrAccumulator,
    /// A `vs_` class.
    VectorOrScalar,
}

pub(super) struct Registers {
    target: Target,
    /// The bits of a class's TSFlags that say that it has SGPRs, VGPRs and AGPRs.
    file_bits: [u32; 3],
    /// The classes of the physical registers that are read over the constant bus.
    bus_classes: [Option<RegClass>; 2],
    pub exec: Option<PhysReg>,
}

impl Registers {
    pub fn new(target: Target) -> Registers {
        let flags = ["sreg_32", "vgpr_32", "agpr_32"]
            .map(|name| target.class(name).map_or(0, |class| target.class_ts_flags(class)));
        let shared = flags[0] & flags[1] & flags[2];
        Registers {
            target,
            file_bits: flags.map(|flags| flags & !shared),
            bus_classes: ["sreg_32", "sreg_64"].map(|name| target.class(name)),
            exec: target.register("exec"),
        }
    }

    pub fn file_of_class(&self, class: RegClass) -> Option<File> {
        let flags = self.target.class_ts_flags(class);
        match self.file_bits.map(|bit| flags & bit != 0) {
            [true, false, false] => Some(File::Scalar),
            [false, true, false] => Some(File::Vector),
            [false, false, true] => Some(File::Accumulator),
            [false, true, true] => Some(File::VectorOrAccumulator),
            [true, true, _] => Some(File::VectorOrScalar),
            _ => None,
        }
    }

    /// Nothing if the operand is not a register, or has no class.
    pub fn file(&self, instr: Instr<'_>, index: usize) -> Option<File> {
        let register = instr.reg(index)?;
        match register.physical().map(|it| (it, self.target.register_name(it).get(..4))) {
            Some((_, Some("vgpr"))) => Some(File::Vector),
            Some((_, Some("agpr"))) => Some(File::Accumulator),
            Some((physical, _)) => self
                .file_of_class(self.target.minimal_class(physical)?)
                .filter(|&it| it == File::Scalar),
            None => self.file_of_class(virtual_class(instr.function, register)?),
        }
    }

    pub fn uses_bus(&self, instr: Instr<'_>, index: usize) -> bool {
        match instr.reg(index).filter(|it| !it.is_def() && !it.is_implicit()).map(|it| it.reg) {
            Some(Reg::Physical(register)) => {
                self.bus_classes.iter().flatten().any(|&it| self.target.contains(it, register))
                    && !matches!(self.target.register_name(register), "sgpr_null" | "sgpr_null64")
            }
            Some(_) => self.file(instr, index) == Some(File::Scalar),
            None => false,
        }
    }

    pub fn is_even(&self, register: PhysReg) -> bool {
        self.target.encoding(register).is_multiple_of(2)
    }

    /// Tuples start at every register or at every other one, so the first few tell.
    pub fn has_only_even(&self, class: RegClass) -> bool {
        self.target.members(class).take(4).all(|register| self.is_even(register))
    }
}

pub(super) fn virtual_class(function: &Function, register: RegOperand) -> Option<RegClass> {
    function.vregs[register.vreg()?].certain_class()
}

impl Amdgpu {
    /// In SSA form, a later pass still mends such copies.
    pub(super) fn check_copy(&self, instr: Instr<'_>) -> Verdict {
        if instr.name != "COPY"
            || instr.function.properties.is_ssa
            || !self.release.has(Change::AmdgpuCopiesVerified)
        {
            return Ok(());
        }
        let [to, from] = [0, 1].map(|index| self.registers.file(instr, index));
        if to == Some(File::Scalar) && matches!(from, Some(File::Vector | File::Accumulator)) {
            let message = format!(
                "outside SSA form, the vector register {} cannot be copied to the scalar \
                 register {}; use `V_READFIRSTLANE_B32`",
                describe(instr, 1),
                describe(instr, 0)
            );
            return fail(TARGET_RULE, instr.place(1), message);
        }
        Ok(())
    }

    pub(super) fn check_alignment(&self, instr: Instr<'_>) -> Verdict {
        // These are split into single words if they must be.
        let is_exempt = instr.name == "AV_MOV_B64_IMM_PSEUDO"
            || (self.release.has(Change::AmdgpuSplitPseudosUnaligned)
                && (instr.name == "V_MOV_B64_PSEUDO" || instr.name.starts_with("SI_SPILL_")));
        if !self.has(Features::ALIGNED_TUPLES) || is_exempt {
            return Ok(());
        }
        for (index, &info) in declared(instr).iter().enumerate() {
            let is_verified = match self.types.of(info) {
                Some(Type::Source(Format::PackedFloat) | Type::InlineSource(_)) => true,
                Some(Type::Source(_)) => self.release.has(Change::AmdgpuSourcesAligned),
                _ => info.kind() == OperandKind::Register,
            };
            if is_verified && self.is_misaligned(instr, index) == Some(true) {
                return misaligned(instr, index, "a tuple of vector registers");
            }
        }
        Ok(())
    }

    fn is_misaligned(&self, instr: Instr<'_>, index: usize) -> Option<bool> {
        let subtarget = &instr.function.env.subtarget;
        if matches!(self.registers.file(instr, index)?, File::Scalar | File::VectorOrScalar) {
            return Some(false);
        }
        let register = instr.reg(index)?;
        if let Some(physical) = register.physical() {
            return Some(
                !self.registers.is_even(physical) && subtarget.register_bits(physical)? > 32,
            );
        }
        let class = virtual_class(instr.function, register)?;
        let class =
            register.sub.map_or(Some(class), |sub| subtarget.sub_register_class(class, sub))?;
        Some(subtarget.class_bits(class)? > 32 && !self.registers.has_only_even(class))
    }

    /// For the operands that must start at an even register even if they are only one wide. A
    /// virtual one must then be a part of an aligned tuple.
    pub(super) fn check_even_start(&self, instr: Instr<'_>, index: usize, role: &str) -> Verdict {
        let subtarget = &instr.function.env.subtarget;
        let is_even = |register: RegOperand| {
            if let Some(physical) = register.physical() {
                return Some(self.registers.is_even(physical));
            }
            let class = virtual_class(instr.function, register)?;
            let offset = register.sub.map_or(Some(0), |sub| subtarget.sub_index_offset(sub))?;
            let is_tuple = subtarget.class_bits(class)? > 32;
            Some(is_tuple && self.registers.has_only_even(class) && offset % 64 < 32)
        };
        if self.has(Features::ALIGNED_TUPLES) && instr.reg(index).and_then(is_even) == Some(false) {
            return misaligned(instr, index, role);
        }
        Ok(())
    }
}

fn misaligned(instr: Instr<'_>, index: usize, role: &str) -> Verdict {
    let advice = match instr.vreg(index) {
        Some(_) => "may not; use an even part of an `_align2` class",
        None => "does not",
    };
    let message = format!(
        "on {}, {role} must start at an even register, and {} {advice}",
        cpu(&instr.function.env),
        describe(instr, index)
    );
    fail(REGISTER_ALIGNMENT, instr.place(index), message)
}
