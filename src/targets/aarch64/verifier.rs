//! AArch64: offsets and a few immediates (`AArch64InstrInfo::verifyInstruction`).

use crate::analysis::operand_types::{OperandTypeCache, OperandTypes, declared};
use crate::checks::Verdict;
use crate::checks::Verifier;
use crate::checks::verdict::{Values, expected};
use crate::model::{Environment, GenericOpcode, Instr, OperandKind};
use crate::syntax::{Change, Release};

pub(super) struct AArch64 {
    release: Release,
    /// Each with its role.
    immediates: OperandTypes<(&'static str, Values)>,
}

impl AArch64 {
    pub fn new(env: &Environment) -> AArch64 {
        let release = env.tables_release();
        let examples = [
            ("PMOV_PZI_B", 2, ("index", Values::OneOf(&[0]))),
            ("MOVIv2s_msl", 2, ("encoded shift", Values::OneOf(&[264, 272]))),
            ("PTRUE_B", 1, ("pattern", Values::unsigned(5))),
            ("FMOVDi", 1, ("encoded float", Values::unsigned(8))),
        ];
        let examples =
            examples.into_iter().filter(|_| release.has(Change::Aarch64ImmediatesVerified));
        static CACHE: OperandTypeCache<(), (&str, Values)> = OperandTypeCache::new();
        AArch64 { release, immediates: CACHE.get(env.target, (), examples) }
    }
}

impl Verifier for AArch64 {
    fn check(&self, instr: Instr<'_>) -> Verdict {
        if instr.generic != GenericOpcode::Other {
            return Ok(());
        }
        if self.release.has(Change::Aarch64OffsetsVerified) {
            check_offset(instr, self.release)?;
        }
        for (index, &info) in declared(instr).iter().enumerate() {
            match self.immediates.of(info) {
                Some((_, values)) if instr.imm(index).is_none() => expected(instr, index, values)?,
                Some((role, values)) => values.check(instr, index, role)?,
                None => {}
            }
        }
        Ok(())
    }
}

fn check_offset(instr: Instr<'_>, release: Release) -> Verdict {
    let index = match instr.name {
        "ADDG" | "TAGPstack" => 2,
        _ => declared(instr).len().max(2) - 1,
    };
    // Every range has these offsets, and that of a stack object is not yet final.
    if instr.imm(index).is_none_or(|offset| (0..8).contains(&offset))
        || matches!(instr.kind(index - 1), Some(OperandKind::Stack(_)))
    {
        return Ok(());
    }
    let is_verified = release.has(Change::Aarch64MultiVectorOffsetsVerified);
    let several = (is_verified && moves_several_vectors(instr.name)).then_some(Values::signed(4));
    several
        .or_else(|| offsets(instr.name))
        .map_or(Ok(()), |offsets| offsets.check(instr, index, "offset"))
}

/// Such as `LD1B_2Z_IMM` and `STNT1D_4Z_STRIDED_IMM`.
fn moves_several_vectors(name: &str) -> bool {
    let is_load = name.starts_with("LD");
    let name = if is_load { name.trim_end_matches("_PSEUDO") } else { name };
    let stem = name.strip_suffix("_IMM").map(|stem| stem.trim_end_matches("_STRIDED"));
    (is_load || name.starts_with("ST"))
        && stem.is_some_and(|it| it.ends_with("_2Z") || it.ends_with("_4Z"))
}

/// The offsets that an opcode takes, in its own units, if LLVM verifies them (`getMemOpInfo`).
fn offsets(name: &str) -> Option<Values> {
    let nine_bits = Values::signed(9);
    match name {
        "ADDG" => Some(Values::unsigned(6)),
        "TAGPstack" => Some(Values::between(-63, 63)),
        "PRFMui" | "StoreSwiftAsyncContext" => Some(Values::unsigned(12)),
        "PRFUMi" | "LDG" | "SPILL_PPR_TO_ZPR_SLOT_PSEUDO" | "FILL_PPR_FROM_ZPR_SLOT_PSEUDO" => {
            Some(nine_bits)
        }
        "LDRQpre" | "STRQpost" => None,
        _ => {
            let rest = name.strip_prefix("LD").or(name.strip_prefix("ST"))?;
            if rest.contains('_') { vector_offsets(rest) } else { scalar_offsets(rest) }
        }
    }
}

/// Takes a name without its `LD` or `ST`.
fn scalar_offsets(name: &str) -> Option<Values> {
    let (stem, form) = ["PreIndex", "PostIndex", "pre", "post", "ui", "i"]
        .into_iter()
        .find_map(|form| Some((name.strip_suffix(form)?, form)))?;
    let is_one_of = |family: &str, widths: &[&str]| {
        stem.strip_prefix(family).is_some_and(|width| widths.contains(&width))
    };
    let is_pair = |family| is_one_of(family, &["W", "X", "S", "D", "Q"]);
    let is_unscaled = ["UR", "APUR", "LUR"].iter().any(|family| stem.starts_with(family))
        && !stem.contains(|letter: char| letter.is_ascii_lowercase());
    if form == "ui" {
        stem.starts_with('R').then_some(Values::unsigned(12))
    } else if stem == "GP" || is_pair("P") || is_pair("NP") {
        Some(Values::signed(7))
    } else {
        let is_indexed = is_one_of("R", &["B", "BB", "H", "HH", "W", "X", "S", "D", "Q"]);
        let is_tag = matches!(stem, "G" | "ZG" | "2G" | "Z2G");
        (is_unscaled || is_indexed || is_tag).then_some(Values::signed(9))
    }
}

/// Takes the name of an SVE opcode without its `LD` or `ST`.
fn vector_offsets(name: &str) -> Option<Values> {
    let (stem, form) = name.split_once('_')?;
    if stem == "R" {
        // Each register of a tuple takes one more slot.
        let registers = form.trim_end_matches("_STRIDED_CONTIGUOUS").strip_suffix("XI")?;
        return Some(Values::between(-256, 256 - registers.len() as i64));
    }
    let family = stem.strip_suffix(['B', 'H', 'W', 'D'])?.trim_end_matches('S');
    match (family, form) {
        ("NT1", "ZRI") | ("1" | "NF1" | "2" | "3" | "4", "IMM" | "H_IMM" | "S_IMM" | "D_IMM") => {
            Some(Values::signed(4))
        }
        ("1R", "IMM" | "H_IMM" | "S_IMM" | "D_IMM") => Some(Values::unsigned(6)),
        _ => None,
    }
}
