//! Image instructions, whose opcodes fix how many registers the result and the address take.

use std::ops::Range;

use super::fields::{fields, is_set};
use super::registers::File;
use super::{Amdgpu, Encoding, Features};
use crate::analysis::operand_types::{declared, declared_class};
use crate::base::counted;
use crate::checks::TARGET_RULE;
use crate::checks::Verdict;
use crate::checks::verdict::{Values, reject_operand};
use crate::model::{Fault, Instr, Place, Remedy};
use crate::tables::InstrFlags;

/// The name and the numbers of coordinates and of gradients, for each value of `dim`.
const DIMENSIONS: [(&str, u32, u32); 8] = [
    ("1D", 1, 2),
    ("2D", 2, 4),
    ("3D", 3, 6),
    ("cube", 3, 4),
    ("1D array", 2, 2),
    ("2D array", 3, 4),
    ("2D MSAA", 3, 4),
    ("2D MSAA array", 4, 4),
];

/// The operands of an image instruction. Its fields follow each other from `dmask` on.
struct Layout {
    address: Range<usize>,
    dmask: usize,
    names: &'static [&'static str],
}

impl Layout {
    fn field(&self, name: &str) -> Option<usize> {
        Some(self.dmask + self.names.iter().position(|&it| it == name)?)
    }
}

impl Amdgpu {
    pub(super) fn check_image(&self, instr: Instr<'_>, encoding: Encoding) -> Verdict {
        if instr.memory().is_empty() && instr.is(InstrFlags::MAY_LOAD | InstrFlags::MAY_STORE) {
            let message =
                format!("`{}` accesses an image, so it needs a memory operand", instr.name);
            let fault = Fault::new(TARGET_RULE, Place::Opcode(instr.id), message);
            return Err(Box::new(fault.fix(Remedy::AddMemoryOperand(instr.id))));
        }
        let Some(layout) = self.layout(instr, encoding) else { return Ok(()) };
        if !instr.is(InstrFlags::MAY_STORE) {
            self.check_result_size(instr, encoding, &layout)?;
        }
        match layout.field("dim") {
            Some(dim) => self.check_address_size(instr, encoding, &layout, dim)?,
            None => self.check_even_start(instr, layout.address.start, "an image's address")?,
        }
        self.check_cache_policy(instr, layout.field("cpol"), false)
    }

    /// Nothing for ray tracing, which has none of these fields.
    fn layout(&self, instr: Instr<'_>, encoding: Encoding) -> Option<Layout> {
        let names: &[&str] = if encoding.contains(Encoding::VIMAGE) {
            &["dmask", "dim", "cpol", "r128", "a16", "tfe", "d16"]
        } else if instr.name.contains("_gfx1") {
            &["dmask", "dim", "unorm", "cpol", "r128", "a16", "tfe", "lwe", "d16"]
        } else if instr.name.ends_with("_gfx90a") {
            &["dmask", "unorm", "cpol", "r128", "lwe", "da", "d16"]
        } else {
            &["dmask", "unorm", "cpol", "r128", "tfe", "lwe", "da", "d16"]
        };
        // Only some opcodes have `d16`.
        let count = fields(instr).count();
        let names = names.get(..count).filter(|_| count + 1 >= names.len())?;
        let infos = declared(instr);
        let has_data = !instr.name.contains("_nortn");
        let start = usize::from(has_data) + usize::from(infos.get(1)?.tied_to().is_some());
        let resource = (start..infos.len()).find(|&index| {
            declared_class(instr, index).and_then(|it| self.registers.file_of_class(it))
                == Some(File::Scalar)
        })?;
        (resource > start).then_some(Layout {
            address: start..resource,
            dmask: fields(instr).next()?,
            names,
        })
    }

    fn check_result_size(&self, instr: Instr<'_>, encoding: Encoding, layout: &Layout) -> Verdict {
        let has_result = layout.address.start > 0;
        let (Some(dmask), Some(room), true) =
            (instr.imm(layout.dmask), declared_words(instr, 0), has_result)
        else {
            return Ok(());
        };
        let mut words = if encoding.contains(Encoding::GATHER4) { 4 } else { dmask.count_ones() };
        if is_set(instr, layout.field("d16")) && !self.has(Features::UNPACKED_D16) {
            words = words.div_ceil(2);
        }
        words +=
            u32::from(is_set(instr, layout.field("tfe")) || is_set(instr, layout.field("lwe")));
        if words <= room {
            return Ok(());
        }
        let complaint = format_args!(
            "returns {}, but its `dmask`, `d16`, `tfe` and `lwe` ask for {words}",
            counted(room as usize, "register")
        );
        reject_operand(instr, layout.dmask, complaint)
    }

    fn check_address_size(
        &self,
        instr: Instr<'_>,
        encoding: Encoding,
        layout: &Layout,
        dim: usize,
    ) -> Verdict {
        let Some(number) = instr.imm(dim) else { return Ok(()) };
        // LLVM reads only the low byte.
        let Some(&(shape, coordinates, gradients)) = DIMENSIONS.get(usize::from(number as u8))
        else {
            return Values::between(0, 7).refuse(instr, dim, "dimension");
        };
        let is_a16 = match self.features {
            None => return Ok(()),
            Some(_) if self.has(Features::R128_IS_A16) => is_set(instr, layout.field("r128")),
            Some(_) => self.has(Features::A16) && is_set(instr, layout.field("a16")),
        };
        let mut needed = self.address_words(instr.name, coordinates, gradients, is_a16);
        let (last, count) = (layout.address.end - 1, layout.address.len() as u32);
        let Some(last_words) = words(instr, last) else { return Ok(()) };
        let most_parts =
            if encoding.contains(Encoding::VSAMPLE) && self.has(Features::GFX12_OR_LATER) {
                4
            } else {
                5
            };
        let given = if count == 1 {
            // No tuple has 13 to 15 registers.
            needed = if needed > 12 { 16 } else { needed };
            last_words
        } else if self.has(Features::PARTIAL_NSA) && needed > most_parts {
            count - 1 + last_words
        } else {
            count
        };
        if given == needed {
            return Ok(());
        }
        let kind = if is_a16 { "a 16-bit" } else { "an" };
        let complaint = format_args!(
            "has an address of {}, but {kind} address in a {shape} image takes {needed}",
            counted(given as usize, "register")
        );
        reject_operand(instr, dim, complaint)
    }

    /// The words of an opcode's name say what its address holds besides coordinates.
    fn address_words(&self, name: &str, coordinates: u32, gradients: u32, is_a16: bool) -> u32 {
        let count =
            |words: &[&str]| name.split('_').filter(|word| words.contains(word)).count() as u32;
        let offset_bias_and_depth = count(&["O", "B", "C"]);
        let level = count(&["L", "CL", "MIP"]);
        let components = if count(&["RESINFO"]) > 0 { 1 } else { coordinates + level };
        let gradient_words = match count(&["D", "CD"]) {
            0 => 0,
            _ if count(&["G16"]) > 0 || (is_a16 && !self.has(Features::G16)) => {
                (gradients / 2).next_multiple_of(2)
            }
            _ => gradients,
        };
        offset_bias_and_depth
            + gradient_words
            + if is_a16 { components.div_ceil(2) } else { components }
    }
}

fn declared_words(instr: Instr<'_>, index: usize) -> Option<u32> {
    Some(instr.function.env.subtarget.class_bits(declared_class(instr, index)?)? / 32)
}

fn words(instr: Instr<'_>, index: usize) -> Option<u32> {
    match instr.reg(index)?.sub {
        Some(sub) => Some(instr.function.env.subtarget.sub_index_bits(sub)? / 32),
        None => declared_words(instr, index),
    }
}
