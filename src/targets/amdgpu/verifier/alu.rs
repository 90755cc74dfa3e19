//! Scalar instructions, and the vector ones that have rules of their own.

use super::constant_bus::second_literal;
use super::features::cpu;
use super::fields::{fields, modifier};
use super::immediates::{Type, may_be_same_literal};
use super::registers::{File, virtual_class};
use super::{Amdgpu, Encoding, Features};
use crate::analysis::operand_types::declared;
use crate::checks::Verdict;
use crate::checks::verdict::{Values, describe, expected, reject, reject_operand};
use crate::model::{Instr, Reg, RegOperand};
use crate::syntax::Change;
use crate::tables::{InstrFlags, OperandKind};

impl Amdgpu {
    pub(super) fn check_scalar(&self, instr: Instr<'_>, encoding: Encoding) -> Verdict {
        if encoding.intersects(Encoding::SOP2 | Encoding::SOPC) {
            let mut literals =
                (0..declared(instr).len()).filter(|&index| self.is_literal(instr, index));
            if let (Some(first), Some(second)) = (literals.next(), literals.next())
                && !may_be_same_literal(instr, first, second)
            {
                return second_literal(instr, first, second);
            }
        }
        if encoding.contains(Encoding::SOPK) {
            check_short_constant(instr)?;
        }
        if self.release.has(Change::AmdgpuGfx1250Verified)
            && self.has(Features::GFX1250)
            && self.lacks(Features::GFX13_OR_LATER)
        {
            check_scratch_base_read(instr)?;
        }
        Ok(())
    }

    pub(super) fn check_special_opcodes(&self, instr: Instr<'_>) -> Verdict {
        let is_scalar = |index| self.registers.file(instr, index) == Some(File::Scalar);
        match instr.name {
            "V_DIV_SCALE_F32_e64" | "V_DIV_SCALE_F64_e64" => self.check_div_scale(instr),
            "V_MOVRELS_B32_e32" | "V_MOVRELS_B32_e64" => check_relative_move(instr, 1),
            "V_MOVRELD_B32_e32" | "V_MOVRELD_B32_e64" => check_relative_move(instr, 0),
            "V_ACCVGPR_WRITE_B32_e64" if self.lacks(Features::GFX90A) && is_scalar(1) => {
                let cpu = cpu(&instr.function.env);
                reject_operand(instr, 1, format_args!("cannot read a scalar register on {cpu}"))
            }
            "V_PK_ADD_F32" | "V_PK_MUL_F32" | "V_PK_FMA_F32"
                if self.release.has(Change::AmdgpuScalarOpSelVerified)
                    && !self.release.has(Change::AmdgpuScalarOpSelUnverified)
                    && self.has(Features::GFX12_OR_LATER) =>
            {
                let selects_half =
                    |index| instr.imm(index).is_some_and(|it| it & modifier::OP_SEL != 0);
                match self
                    .modifiers(instr)
                    .find(|&index| selects_half(index) && is_scalar(index + 1))
                {
                    Some(index) => reject_operand(
                        instr,
                        index,
                        "reads only the low half of a scalar source, so its `op_sel` bits \
                         (4 and 8) must be clear",
                    ),
                    None => Ok(()),
                }
            }
            "G_AMDGPU_WAVE_ADDRESS" if instr.reg(1).is_none_or(|it| it.vreg().is_some()) => {
                expected(instr, 1, "a physical register")
            }
            _ => Ok(()),
        }
    }

    /// The indices of the modifier operands. Each is followed by its source.
    pub(super) fn modifiers(&self, instr: Instr<'_>) -> impl Iterator<Item = usize> + Clone {
        let infos = declared(instr).iter().enumerate();
        infos
            .filter(|&(_, &info)| self.types.of(info) == Some(Type::Modifiers))
            .map(|(index, _)| index)
    }

    fn check_div_scale(&self, instr: Instr<'_>) -> Verdict {
        let mut sources =
            self.modifiers(instr).map(|index| Some((index + 1, instr.reg(index + 1)?.reg)));
        let mut next = || sources.next().flatten();
        if let (Some(scaled), Some(denominator), Some(numerator)) = (next(), next(), next())
            && scaled.1 != denominator.1
            && scaled.1 != numerator.1
        {
            let (a, b) = (describe(instr, denominator.0), describe(instr, numerator.0));
            return expected(
                instr,
                scaled.0,
                format_args!("one of its other sources, {a} or {b},"),
            );
        }
        let has_abs = |&index: &usize| instr.imm(index).is_some_and(|it| it & modifier::ABS != 0);
        match self.modifiers(instr).find(has_abs) {
            Some(index) => reject_operand(instr, index, "has no `abs` modifier (2)"),
            None => Ok(()),
        }
    }

    pub(super) fn check_reads_exec(&self, instr: Instr<'_>, encoding: Encoding) -> Verdict {
        let is_exempt = match encoding.contains(Encoding::VALU) {
            true => matches!(
                instr.name,
                "V_READLANE_B32"
                    | "V_WRITELANE_B32"
                    | "SI_RESTORE_S32_FROM_VGPR"
                    | "SI_SPILL_S32_TO_VGPR"
            ),
            false => {
                encoding.intersects(Encoding::SALU | Encoding::SMEM)
                    || instr.is(InstrFlags::PRE_ISEL_OPCODE)
            }
        };
        let is_exec = |it: RegOperand| !it.is_def() && it.physical() == self.registers.exec;
        let mut implicit = instr.operands().iter().skip(declared(instr).len());
        if is_exempt || implicit.any(|operand| operand.reg().is_some_and(is_exec)) {
            return Ok(());
        }
        reject(instr, "runs under the execution mask, so it needs `implicit $exec`")
    }
}

fn check_short_constant(instr: Instr<'_>) -> Verdict {
    if instr.is(InstrFlags::BRANCH) {
        let target = declared(instr).iter().position(|info| info.kind() == OperandKind::PcRel);
        let wrong = target.filter(|&index| instr.block_operand(index).is_none());
        return wrong.map_or(Ok(()), |index| expected(instr, index, "a block"));
    }
    let is_unsigned = matches!(instr.name, "S_GETREG_B32" | "S_GETREG_B32_const")
        || (instr.name.starts_with("S_CMPK_") && instr.name.ends_with("_U32"));
    let values = if is_unsigned { Values::unsigned(16) } else { Values::signed(16) };
    fields(instr).next_back().map_or(Ok(()), |index| values.check(instr, index, "immediate"))
}

fn check_scratch_base_read(instr: Instr<'_>) -> Verdict {
    let (function, target) = (instr.function, instr.function.env.target);
    let is_read = |it: RegOperand| {
        !it.is_def()
            && it
                .physical()
                .is_some_and(|it| target.register_name(it) == "src_flat_scratch_base_hi")
    };
    let Some(index) = instr.operands().iter().position(|it| it.reg().is_some_and(is_read)) else {
        return Ok(());
    };
    let is_wide = |result: RegOperand| match (target.class("sreg_64"), result.physical()) {
        (Some(class), Some(physical)) => target.contains(class, physical),
        (class, _) => class.is_some() && virtual_class(function, result) == class,
    };
    if matches!(instr.name, "S_BITCMP0_B64" | "S_BITCMP1_B64")
        || instr.reg(0).is_some_and(|first| first.is_def() && is_wide(first))
    {
        return reject_operand(
            instr,
            index,
            "works on 64 bits, so it cannot read `$src_flat_scratch_base_hi`",
        );
    }
    Ok(())
}

/// Operand `indexed` is a part of a tuple, which follows the opcode's own implicit operands. An
/// indexed write has the tuple twice: defined, and then read and tied.
fn check_relative_move(instr: Instr<'_>, indexed: usize) -> Verdict {
    let (Some(desc), Some(part)) = (instr.desc(), instr.reg(indexed)) else { return Ok(()) };
    let first_extra = desc.operand_count() + desc.implicit_uses().len();
    let is_write = indexed == 0;
    let index = first_extra + usize::from(is_write);
    let Some(tuple) = instr.reg(index).filter(|tuple| !tuple.is_def()) else {
        let operands = if is_write {
            "an `implicit-def` and a tied `implicit` use"
        } else {
            "an `implicit` use"
        };
        return reject(
            instr,
            format_args!("must end with {operands} of the tuple that it indexes"),
        );
    };
    if is_write && tuple.tied_def.map(usize::from) != Some(first_extra) {
        return reject_operand(
            instr,
            index,
            format_args!("needs `(tied-def {first_extra})` on this use"),
        );
    }
    let is_part = match (part.reg, tuple.reg) {
        (Reg::Physical(part), Reg::Physical(tuple)) => {
            instr.function.env.target.sub_registers(tuple).any(|(_, sub)| sub == part)
        }
        _ => part.sub.is_some() && part.reg == tuple.reg,
    };
    if is_part {
        return Ok(());
    }
    expected(instr, indexed, format_args!("a part of {}", describe(instr, index)))
}
