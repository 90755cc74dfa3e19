//! SDWA, which picks bytes and words of a lane, and DPP, which reads other lanes.

use super::features::cpu;
use super::fields::{fields, is_set, modifier};
use super::registers::File;
use super::{Amdgpu, Features};
use crate::analysis::operand_types::{declared, declared_class};
use crate::checks::IMMEDIATE_OUT_OF_RANGE;
use crate::checks::Verdict;
use crate::checks::verdict::{Values, expected, fail, reject, reject_operand};
use crate::model::{Instr, RegOperand};
use crate::syntax::Change;
use crate::tables::InstrFlags;

impl Amdgpu {
    pub(super) fn check_sdwa(&self, instr: Instr<'_>) -> Verdict {
        let cpu = cpu(&instr.function.env);
        if self.lacks(Features::SDWA) {
            return reject(instr, format_args!("uses SDWA, which {cpu} does not have"));
        }
        // The fields are clamp, omod, dst_sel and dst_unused, or some of them, and then a selector
        // for each source.
        let (Some(first), end) = (fields(instr).next(), declared(instr).len()) else {
            return Ok(());
        };
        let selectors = end.saturating_sub(self.modifiers(instr).count())..end;
        let leading = selectors.start.saturating_sub(first);
        let omod = matches!(leading, 2 | 4).then_some(first + 1);
        let dst_sel = (leading >= 3).then(|| selectors.start - 2);
        if self.release.has(Change::AmdgpuSdwaSelectorsVerified) {
            for index in dst_sel.into_iter().chain(selectors) {
                Values::between(0, 6).check(instr, index, "selector")?;
            }
        }
        for index in self.modifiers(instr).map(|modifiers| modifiers + 1) {
            let is_scalar = self.registers.file(instr, index) == Some(File::Scalar);
            if instr.reg(index).is_none() {
                return expected(instr, index, "a register");
            } else if is_scalar && self.lacks(Features::SDWA_SCALAR) {
                return reject_operand(
                    instr,
                    index,
                    format_args!("reads only vector registers on {cpu}"),
                );
            }
        }
        if let Some(index) = omod.filter(|&it| is_set(instr, it) && self.lacks(Features::SDWA_OMOD))
        {
            return reject_operand(
                instr,
                index,
                format_args!("has no output modifier on {cpu}, so this must be 0"),
            );
        }
        let is_compare = instr.name.starts_with("V_CMP") && instr.is(InstrFlags::PSEUDO);
        if is_compare
            && leading > 0
            && is_set(instr, first)
            && self.lacks(Features::SDWA_COMPARE_CLAMP)
        {
            return reject_operand(
                instr,
                first,
                format_args!("cannot clamp on {cpu}, so this must be 0"),
            );
        }
        let reads_8_bit_floats = matches!(
            instr.name,
            "V_CVT_F32_FP8_sdwa"
                | "V_CVT_F32_BF8_sdwa"
                | "V_CVT_PK_F32_FP8_sdwa"
                | "V_CVT_PK_F32_BF8_sdwa"
        );
        let sext = if self.release.has(Change::AmdgpuSextHasOwnBit) { modifier::SEXT } else { 0 };
        if reads_8_bit_floats
            && instr.imm(1).is_some_and(|it| it & (modifier::NEG | modifier::ABS | sext) != 0)
        {
            return reject_operand(instr, 1, "has no `neg`, `abs` or `sext` modifier");
        }
        dst_sel.map_or(Ok(()), |index| check_preserved_bits(instr, index + 1))
    }

    pub(super) fn check_dpp(&self, instr: Instr<'_>) -> Verdict {
        self.check_second_dpp_source(instr)?;
        // The control comes before two masks and bound_ctrl. An encoded form may have `fi` after
        // those, and DPP8 has no control at all.
        if !instr.is(InstrFlags::PSEUDO) || instr.name.ends_with("_dpp8") {
            return Ok(());
        }
        let Some(index) = declared(instr).len().checked_sub(4) else { return Ok(()) };
        let Some(control) = instr.imm(index) else { return Ok(()) };
        let cpu = cpu(&instr.function.env);
        let is_old = self.lacks(Features::GFX10_OR_LATER);
        let missing = |what| format!("{what}, which {cpu} does not have");
        let complaint = match control as u32 {
            0x130 | 0x134 | 0x138 | 0x13C if self.lacks(Features::DPP_WAVE_SHIFTS) => {
                missing("a shift of the whole wave")
            }
            0x142 | 0x143 if self.lacks(Features::DPP_ROW_BROADCASTS) => missing("a row broadcast"),
            0x150..=0x15F if is_old && self.lacks(Features::GFX90A) => {
                missing("`row_share` or `row_newbcast`")
            }
            0x160..=0x16F if is_old => missing("`row_xmask`"),
            0x150..=0x15F => return Ok(()),
            0x100
            | 0x110
            | 0x120
            | 0x131..=0x133
            | 0x135..=0x137
            | 0x139..=0x13B
            | 0x13D..=0x13F
            | 0x144..=0x14F
            | 0x170.. => "not a DPP control".into(),
            _ if self.is_64_bit_dpp(instr) => {
                "not from 336 to 351, the only controls of 64-bit DPP".into()
            }
            _ => return Ok(()),
        };
        fail(IMMEDIATE_OUT_OF_RANGE, instr.place(index), format!("{control} is {complaint}"))
    }

    fn check_second_dpp_source(&self, instr: Instr<'_>) -> Verdict {
        if !self.lacks(Features::DPP_SCALAR_SOURCE) {
            return Ok(());
        }
        let infos = declared(instr);
        let is_source = |&index: &usize| {
            infos[index].tied_to().is_none() && declared_class(instr, index).is_some()
        };
        let is_scalar = |&index: &usize| {
            instr.imm(index).is_some() || self.registers.file(instr, index) == Some(File::Scalar)
        };
        let second = (instr.def_count()..infos.len()).filter(is_source).nth(1);
        let takes_constants = |&index: &usize| self.type_of(instr, index).is_some();
        second.filter(takes_constants).filter(is_scalar).map_or(Ok(()), |index| {
            let cpu = cpu(&instr.function.env);
            expected(instr, index, format_args!("a vector register on {cpu}"))
        })
    }

    fn is_64_bit_dpp(&self, instr: Instr<'_>) -> bool {
        if instr.name == "V_MOV_B64_DPP_PSEUDO"
            || (self.release.has(Change::AmdgpuGfx1250Verified) && !self.has(Features::DPP_64_BIT))
        {
            return false;
        }
        // These run on the 64-bit unit, though their operands have 32 bits.
        const MULTIPLIES: [&str; 4] = ["V_MUL_LO_U32", "V_MUL_HI_U32", "V_MUL_HI_I32", "V_MAD_U32"];
        let base_name = instr.name.strip_suffix("_e64_dpp");
        if self.has(Features::GFX1250) && base_name.is_some_and(|it| MULTIPLIES.contains(&it)) {
            return self.release.has(Change::AmdgpuGfx1250Verified);
        }
        let mut classes =
            (0..declared(instr).len()).filter_map(|index| declared_class(instr, index));
        classes.any(|class| {
            self.registers.file_of_class(class) == Some(File::Vector)
                && instr.function.env.subtarget.class_bits(class) == Some(64)
        })
    }
}

/// To keep the bits that it does not write, an instruction must read its result's old value.
fn check_preserved_bits(instr: Instr<'_>, dst_unused: usize) -> Verdict {
    const PRESERVE: i64 = 2;
    let is_old_value = |(_, it): (_, RegOperand)| it.is_implicit() && it.tied_def == Some(0);
    if instr.imm(dst_unused) == Some(PRESERVE) && !instr.registers().any(is_old_value) {
        let complaint =
            "preserves the rest of its result, so it needs an `implicit` use with `(tied-def 0)`";
        return reject_operand(instr, dst_unused, complaint);
    }
    Ok(())
}
