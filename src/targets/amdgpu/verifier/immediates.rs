//! Operand types, and the inline constants of each: the numbers that need no literal.

use super::{Amdgpu, Encoding, Features};
use crate::analysis::operand_types::{OperandTypeCache, OperandTypes, declared};
use crate::checks::IMMEDIATE_OUT_OF_RANGE;
use crate::checks::Verdict;
use crate::checks::verdict::{expected, fail};
use crate::model::{Instr, OperandKind};
use crate::syntax::Change;
use crate::tables::{self, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Type {
    /// A register or any number.
    Source(Format),
    /// A register or an inline constant.
    InlineSource(Format),
    /// The constant of `FMAAK` and its kin, which is always a literal.
    Literal(Format),
    /// An inline constant and nothing else.
    Barrier,
    Modifiers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Int16,
    Half,
    BFloat,
    PackedInt16,
    PackedHalf,
    PackedBFloat,
    Bits32,
    /// Two 32-bit floats that share one constant.
    PackedFloat,
    Bits64,
    /// As a literal of 32 bits, it gives the high half.
    Double,
}

pub(super) fn operand_types(target: Target) -> OperandTypes<Type> {
    use Format::*;
    use Type::*;
    let examples = [
        ("S_OR_B32", 1, Source(Bits32)),
        ("V_ADD_F32_e32", 1, Source(Bits32)),
        ("S_OR_B64", 1, Source(Bits64)),
        ("V_CEIL_F64_e32", 1, Source(Double)),
        ("V_ADD_U16_e32", 1, Source(Int16)),
        ("V_ADD_F16_e32", 1, Source(Half)),
        ("V_CVT_F32_BF16_e32", 1, Source(BFloat)),
        ("V_PK_ADD_I16", 2, Source(PackedInt16)),
        ("V_PK_ADD_F16", 2, Source(PackedHalf)),
        ("V_DOT2_F32_BF16", 2, Source(PackedBFloat)),
        ("V_PK_MOV_B32", 2, Source(Bits32)),
        ("V_PK_ADD_F32", 2, Source(PackedFloat)),
        // In the oldest imports, a source beside a literal has types of its own.
        ("V_MADMK_F32", 1, Source(Bits32)),
        ("V_MADMK_F16", 1, Source(Half)),
        ("V_ADD_U16_sdwa", 2, InlineSource(Int16)),
        ("V_ADD_F16_sdwa", 2, InlineSource(Half)),
        ("V_OR_B32_sdwa", 2, InlineSource(Bits32)),
        ("V_ADD_F32_sdwa", 2, InlineSource(Bits32)),
        ("S_CBRANCH_G_FORK", 0, InlineSource(Bits64)),
        ("V_MFMA_F64_4X4X4F64_vgprcd_e64", 3, InlineSource(Bits64)),
        ("V_MFMA_I32_4X4X4I8_e64", 3, InlineSource(Bits32)),
        ("V_MFMA_F32_4X4X1F32_e64", 3, InlineSource(Bits32)),
        ("V_MFMA_F64_4X4X4F64_e64", 3, InlineSource(Bits64)),
        ("V_DOT2_BF16_BF16_e64_dpp", 7, InlineSource(BFloat)),
        ("V_DOT2_F32_BF16_dpp", 5, InlineSource(PackedBFloat)),
        ("V_DOT2_F32_F16_dpp", 5, InlineSource(PackedHalf)),
        ("S_BARRIER_SIGNAL_IMM", 0, Barrier),
        ("V_MADAK_F32", 3, Literal(Bits32)),
        ("V_MADAK_F16", 3, Literal(Half)),
        ("V_FMAAK_F64", 3, Literal(Bits64)),
        ("V_PK_ADD_F16", 1, Modifiers),
    ];
    static CACHE: OperandTypeCache<(), Type> = OperandTypeCache::new();
    CACHE.get(target, (), examples)
}

/// The bit patterns of 0.5, 1, 2, 4 and 1/(2π) in one floating-point format, and its sign bit.
struct Floats([u64; 4], u64, u64);

const HALVES: Floats = Floats([0x3800, 0x3C00, 0x4000, 0x4400], 0x3118, 1 << 15);
const BFLOATS: Floats = Floats([0x3F00, 0x3F80, 0x4000, 0x4080], 0x3E22, 1 << 15);
const SINGLES: Floats =
    Floats([0x3F00_0000, 0x3F80_0000, 0x4000_0000, 0x4080_0000], 0x3E22_F983, 1 << 31);
const DOUBLES: Floats = Floats(
    [0x3FE0 << 48, 0x3FF0 << 48, 0x4000 << 48, 0x4010 << 48],
    0x3FC4_5F30_6DC9_C882,
    1 << 63,
);

impl Amdgpu {
    pub(super) fn type_of(&self, instr: Instr<'_>, index: usize) -> Option<Type> {
        self.types.of(*declared(instr).get(index)?)
    }

    /// With an unknown CPU, whether it is an inline constant on any.
    fn is_inline(&self, value: i64, format: Format) -> bool {
        let is_small = |value: i64| (-16..=64).contains(&value);
        let has_inverse = !self.lacks(Features::INLINE_INVERSE_2PI);
        let is_in = |Floats(powers, inverse, sign), bits: u64, has_inverse: bool| {
            powers.contains(&(bits & !sign)) || (has_inverse && bits == inverse)
        };
        let low = |floats, has_inverse| {
            is_small((value as i32).into()) || is_in(floats, (value as u32).into(), has_inverse)
        };
        // A CPU that has 16-bit instructions also has 1/(2π).
        let short = |floats| {
            (i16::MIN.into()..=u16::MAX.into()).contains(&value)
                && !self.lacks(Features::HALF_INSTRUCTIONS)
                && (is_small((value as i16).into()) || is_in(floats, (value as u16).into(), true))
        };
        match format {
            Format::Int16 => is_small(value),
            Format::Half => short(HALVES),
            Format::BFloat => short(BFLOATS),
            Format::PackedInt16 => low(SINGLES, true),
            Format::PackedHalf => low(HALVES, true),
            Format::PackedBFloat => low(BFLOATS, true),
            Format::Bits32 | Format::PackedFloat => low(SINGLES, has_inverse),
            Format::Bits64 | Format::Double => {
                is_small(value) || is_in(DOUBLES, value as u64, has_inverse)
            }
        }
    }

    /// Whether a source is encoded as a literal after the instruction.
    pub(super) fn is_literal(&self, instr: Instr<'_>, index: usize) -> bool {
        let Some(Type::Source(format) | Type::InlineSource(format)) = self.type_of(instr, index)
        else {
            return false;
        };
        match instr.kind(index) {
            Some(OperandKind::Register(_) | OperandKind::Stack(_)) | None => false,
            Some(OperandKind::Immediate(value)) => !self.is_inline(value, format),
            Some(_) => true,
        }
    }

    /// What the shared verifier leaves to the target: it looks only at plain register operands, and
    /// for registers in place of numbers.
    pub(super) fn check_operand_kinds(&self, instr: Instr<'_>) -> Verdict {
        use Format::{BFloat, Half, PackedBFloat, PackedHalf};
        for (index, (&info, operand)) in declared(instr).iter().zip(instr.operands()).enumerate() {
            match (self.types.of(info), operand.kind) {
                (_, OperandKind::Float { .. }) if info.kind() != tables::OperandKind::Register => {
                    expected(instr, index, "a float's bits as a plain number")?
                }
                (Some(Type::InlineSource(BFloat | PackedBFloat | PackedHalf)), _)
                    if !self.release.has(Change::AmdgpuPackedInlineVerified) => {}
                (Some(Type::InlineSource(_)), OperandKind::Register(_)) => {}
                (Some(Type::InlineSource(format)), _) => self.check_inline(instr, index, format)?,
                (Some(Type::Barrier), _) => self.check_inline(instr, index, Format::Bits32)?,
                (Some(Type::Source(format)), OperandKind::Immediate(value)) => {
                    self.check_wide_literal(instr, index, value, format)?
                }
                (
                    Some(Type::Modifiers),
                    OperandKind::Global(_) | OperandKind::ExternalSymbol(_),
                ) if self.release.has(Change::AmdgpuLiteralsVerified) => {
                    expected(instr, index, "a number")?
                }
                (_, OperandKind::Immediate(_) | OperandKind::Stack(_)) => {}
                (Some(Type::Literal(format)), _) if format != Half => {
                    expected(instr, index, "a number")?
                }
                (_, OperandKind::Register(_)) => {}
                _ if info.kind() == tables::OperandKind::Immediate => {
                    expected(instr, index, "a number")?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Where literals can have 64 bits, a VOP3 instruction still has room for only 32.
    fn check_wide_literal(
        &self,
        instr: Instr<'_>,
        index: usize,
        value: i64,
        format: Format,
    ) -> Verdict {
        let (fits, room) = match format {
            Format::Double => (value as u32 == 0, "the high 32 bits of a `double`"),
            Format::Bits64 | Format::PackedFloat => {
                ((i32::MIN.into()..=u32::MAX.into()).contains(&value), "32 bits")
            }
            _ => return Ok(()),
        };
        if fits
            || !self.release.has(Change::AmdgpuLiteralsVerified)
            || !self.has(Features::LITERALS_OF_64_BITS)
            || !Encoding::of(instr).contains(Encoding::VOP3)
            || self.is_inline(value, format)
        {
            return Ok(());
        }
        let message =
            format!("a literal of `{}` holds only {room}, so it cannot be {value}", instr.name);
        fail(IMMEDIATE_OUT_OF_RANGE, instr.place(index), message)
    }

    fn check_inline(&self, instr: Instr<'_>, index: usize, format: Format) -> Verdict {
        match instr.imm(index) {
            None => expected(instr, index, "an inline constant"),
            Some(value) if self.is_inline(value, format) => Ok(()),
            Some(value) => {
                let floats = if format == Format::Int16 {
                    ""
                } else {
                    ", or the bits of ±0.5, ±1, ±2 or ±4"
                };
                let message = format!(
                    "`{}` takes no literal here, and {value} is not an inline constant \
                     (-16 to 64{floats})",
                    instr.name
                );
                fail(IMMEDIATE_OUT_OF_RANGE, instr.place(index), message)
            }
        }
    }
}

/// Whether two operands can share one literal. A symbol's offset is unknown, and taken to agree.
pub(super) fn may_be_same_literal(instr: Instr<'_>, first: usize, second: usize) -> bool {
    use OperandKind::{ExternalSymbol, Global};
    let (Some(a), Some(b)) = (instr.operands().get(first), instr.operands().get(second)) else {
        return true;
    };
    a.target_flags == b.target_flags
        && match (a.kind, b.kind) {
            (Global(a), Global(b)) | (ExternalSymbol(a), ExternalSymbol(b)) => {
                instr.function[a] == instr.function[b]
            }
            (a, b) => a == b,
        }
}
