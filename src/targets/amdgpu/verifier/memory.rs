//! Flat, local, buffer and scalar memory instructions.

use super::features::cpu;
use super::fields::{fields, is_set};
use super::registers::File;
use super::{Amdgpu, Encoding, Features};
use crate::analysis::operand_types::{declared, declared_class};
use crate::checks::Verdict;
use crate::checks::verdict::{expected, reject_operand};
use crate::model::Instr;
use crate::syntax::Change;
use crate::tables::InstrFlags;

impl Amdgpu {
    pub(super) fn check_memory(&self, instr: Instr<'_>, encoding: Encoding) -> Verdict {
        let cpu = cpu(&instr.function.env);
        let (first, last) = (fields(instr).next(), fields(instr).skip(1).last());
        // Elsewhere the operand's class rules them out.
        let is_accumulator = |&index: &usize| {
            let class = declared_class(instr, index);
            class.and_then(|class| self.registers.file_of_class(class)) == Some(File::Accumulator)
        };
        if self.lacks(Features::GFX90A)
            && instr.is(InstrFlags::MAY_LOAD | InstrFlags::MAY_STORE)
            && let Some(index) = (0..declared(instr).len()).find(is_accumulator)
        {
            return reject_operand(
                instr,
                index,
                format_args!("cannot load or store accumulator registers on {cpu}"),
            );
        }
        if encoding.contains(Encoding::DS) {
            if let Some(gds) = last.filter(|&gds| is_set(instr, gds) && self.lacks(Features::GDS)) {
                return reject_operand(
                    instr,
                    gds,
                    format_args!("asks for GDS, which {cpu} does not have"),
                );
            }
            if matches!(instr.name, "DS_GWS_INIT" | "DS_GWS_SEMA_BR" | "DS_GWS_BARRIER") {
                self.check_even_start(instr, 0, "the data of a GWS instruction")?;
            }
        } else if encoding.contains(Encoding::FLAT) {
            if let (Some(offset), Some(_)) = (first, last)
                && is_set(instr, offset)
                && self.lacks(Features::FLAT_OFFSETS)
            {
                return reject_operand(
                    instr,
                    offset,
                    format_args!("takes no offset on {cpu}, so this must be 0"),
                );
            }
            self.check_cache_policy(instr, last.or(first), true)?;
        } else if encoding.contains(Encoding::SMEM) {
            if instr.is(InstrFlags::MAY_STORE) && self.has(Features::GFX8) {
                check_scalar_store(instr)?;
            }
            if !instr.name.contains("PREFETCH")
                && !instr.name.contains("PROBE")
                && !instr.name.contains("DISCARD")
            {
                let may_scale = !self.release.has(Change::AmdgpuBufferLoadsUnscaled)
                    || !instr.name.starts_with("S_BUFFER");
                self.check_cache_policy(instr, last.or(first), may_scale)?;
            }
        } else {
            // After the offset, and the format of a typed buffer.
            let skipped = if encoding.contains(Encoding::MTBUF) { 2 } else { 1 };
            self.check_cache_policy(instr, fields(instr).nth(skipped), false)?;
        }
        Ok(())
    }

    /// One bit of the cache policy asks for the offset to be scaled by the size of the access.
    pub(super) fn check_cache_policy(
        &self,
        instr: Instr<'_>,
        index: Option<usize>,
        may_scale: bool,
    ) -> Verdict {
        const SCALE_OFFSET: i64 = 1 << 11;
        let scales = |&index: &usize| instr.imm(index).is_some_and(|it| it & SCALE_OFFSET != 0);
        match index.filter(scales) {
            Some(index)
                if self.release.has(Change::AmdgpuGfx1250Verified)
                    && (!may_scale || self.lacks(Features::GFX1250)) =>
            {
                let cpu = cpu(&instr.function.env);
                reject_operand(
                    instr,
                    index,
                    format_args!("cannot scale its offset (bit 2048) on {cpu}"),
                )
            }
            _ => Ok(()),
        }
    }
}

/// Its register uses are the data, the base and perhaps an offset.
fn check_scalar_store(instr: Instr<'_>) -> Verdict {
    let uses = instr.desc().map_or(0, |desc| desc.def_count())..declared(instr).len();
    let Some(offset) = uses.filter(|&index| declared_class(instr, index).is_some()).nth(2) else {
        return Ok(());
    };
    match instr.reg(offset) {
        Some(register) if register.physical() != instr.function.env.target.register("m0") => {
            expected(instr, offset, format_args!("only `$m0` on {}", cpu(&instr.function.env)))
        }
        _ => Ok(()),
    }
}
