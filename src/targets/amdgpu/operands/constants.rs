//! The constants that an ALU instruction takes as sources, at the operand's width.

use crate::analysis::operands::{Examples, Notation, Slot, float_in, integer_in};

/// What a source holds. The hardware's inline floats serve integer operands too.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Width {
    Int16,
    Half,
    BFloat,
    Int32,
    Single,
    Int64,
    Double,
}

static WIDTHS: Examples<Width> = Examples::by_type(&[
    ("V_ADD_U16_e32", 1, Width::Int16),
    ("V_ADD_U16_sdwa", 2, Width::Int16),
    ("V_ADD_F16_e32", 1, Width::Half),
    ("V_ADD_F16_sdwa", 2, Width::Half),
    ("V_MADAK_F16", 3, Width::Half),
    ("V_PK_ADD_F16", 2, Width::Half),
    ("V_CVT_F32_BF16_e32", 1, Width::BFloat),
    ("V_DOT2_F32_BF16", 2, Width::BFloat),
    ("S_OR_B32", 1, Width::Int32),
    ("V_OR_B32_sdwa", 2, Width::Int32),
    ("V_MFMA_I32_4X4X4I8_e64", 3, Width::Int32),
    ("V_PK_ADD_I16", 2, Width::Int32),
    ("V_PK_MOV_B32", 2, Width::Int32),
    ("V_ADD_F32_e32", 1, Width::Single),
    ("V_ADD_F32_sdwa", 2, Width::Single),
    ("V_MADAK_F32", 3, Width::Single),
    ("V_MFMA_F32_4X4X1F32_e64", 3, Width::Single),
    ("V_PK_ADD_F32", 2, Width::Single),
    ("S_OR_B64", 1, Width::Int64),
    ("V_CEIL_F64_e32", 1, Width::Double),
    ("V_MFMA_F64_4X4X4F64_e64", 3, Width::Double),
    ("V_MFMA_F64_4X4X4F64_vgprcd_e64", 3, Width::Double),
]);

/// Sources that hold two 16-bit floats.
static PAIRS: Examples<()> =
    Examples::by_type(&[("V_PK_ADD_F16", 2, ()), ("V_DOT2_F32_BF16", 2, ())]);

pub(super) fn constant(slot: Slot<'_>) -> Option<&'static Notation> {
    WIDTHS.find(slot).map(|_| &CONSTANT)
}

const CONSTANT: Notation = Notation::computed("Constant", -1, spell_constant)
    .parsed(parse_constant)
    .explained("it takes a number that its type holds exactly, such as `4.0` or `0xff`")
    .usual_if(|slot, bits| {
        // The digits of a small integer say enough.
        let is_float = |width: Width| width.is_float() || inline_float(slot, width, bits).is_some();
        bits.unsigned_abs() < 1 << 16 && !WIDTHS.find(slot).is_some_and(is_float)
    });

impl Width {
    fn is_float(self) -> bool {
        !matches!(self, Width::Int16 | Width::Int32 | Width::Int64)
    }

    /// The float that these bits are, if they fit. A 16-bit integer takes those of 32-bit floats.
    fn float(self, bits: i64) -> Option<f64> {
        let fits = |width: u32| (-(1 << (width - 1))..1 << width).contains(&bits);
        match self {
            Width::Half => fits(16).then(|| half(bits as u16)),
            Width::BFloat => fits(16).then(|| f32::from_bits((bits as u32) << 16).into()),
            Width::Int16 | Width::Int32 | Width::Single => {
                fits(32).then(|| f32::from_bits(bits as u32).into())
            }
            Width::Int64 | Width::Double => Some(f64::from_bits(bits as u64)),
        }
    }

    /// The bits of 1/(2π), and how they are printed.
    fn inverse_two_pi(self) -> (i64, &'static str) {
        match self {
            Width::Half => (0x3118, "0.15915494"),
            Width::BFloat => (0x3E22, "0.15915494"),
            Width::Int16 | Width::Int32 | Width::Single => (0x3E22_F983, "0.15915494"),
            Width::Int64 | Width::Double => (0x3FC4_5F30_6DC9_C882, "0.15915494309189532"),
        }
    }
}

fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 31), f64::from(bits & 1023));
    let magnitude = match exponent {
        0 => fraction * 2f64.powi(-24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    };
    if bits >> 15 == 0 { magnitude } else { -magnitude }
}

fn inline_float(slot: Slot<'_>, width: Width, bits: i64) -> Option<String> {
    let (inverse, printed) = width.inverse_two_pi();
    if bits == inverse {
        return slot.has_feature("inv-2pi-inline-imm").then(|| printed.into());
    }
    let float = width.float(bits).filter(|float| [0.5, 1.0, 2.0, 4.0].contains(&float.abs()))?;
    Some(format!("{float:?}"))
}

/// A literal is printed in hex. For a float, its value is added in parentheses.
pub(super) fn spell_constant(slot: Slot<'_>, bits: i64) -> Option<String> {
    let width = WIDTHS.find(slot).filter(|_| !(-16..=64).contains(&bits))?;
    // In a packed source, the upper half is a second value.
    let float = width.float(bits).filter(|_| bits >= 0 || PAIRS.find(slot).is_none())?;
    inline_float(slot, width, bits)
        .or_else(|| match width {
            // llc keeps the upper bits of this literal.
            Width::BFloat if bits < 0 => None,
            Width::Half | Width::BFloat => Some(format!("{:#x} ({:?})", bits as u16, float as f32)),
            Width::Single => Some(format!("{:#x} ({:?})", bits as u32, float as f32)),
            // A literal holds the upper half of a double.
            Width::Double if bits as u32 == 0 => {
                Some(format!("{:#x} ({float:?})", bits as u64 >> 32))
            }
            Width::Int32 => Some(format!("{:#x}", bits as u32)),
            Width::Int16 | Width::Int64 | Width::Double => None,
        })
        .filter(|_| !is_small_once_narrowed(width, bits))
}

/// 65535 in a 16-bit source is the inline constant -1.
fn is_small_once_narrowed(width: Width, bits: i64) -> bool {
    let narrowed = match width {
        Width::Half | Width::BFloat => i64::from(bits as i16),
        Width::Int16 | Width::Int32 | Width::Single => i64::from(bits as i32),
        Width::Int64 | Width::Double => bits,
    };
    (-16..=64).contains(&narrowed)
}

fn parse_constant(slot: Slot<'_>, text: &str) -> Option<i64> {
    let width = WIDTHS.find(slot)?;
    // With both, as a meaning is spelled, they must agree.
    if let Some((_, float)) = text.split_once('(') {
        let bits = parse_constant(slot, float.trim().strip_suffix(')')?)?;
        return Some(bits)
            .filter(|&bits| spell_constant(slot, bits).as_deref() == Some(text.trim()));
    }
    if let Some(integer) = integer_in(text) {
        return Some(integer as i64).filter(|&bits| width.float(bits).is_some());
    }
    let (float, (inverse, printed)) = (float_in(text)?, width.inverse_two_pi());
    match width {
        _ if text.trim() == printed => Some(inverse),
        Width::Half | Width::BFloat => (0..=0xFFFF).find(|&bits| {
            width.float(bits).is_some_and(|it| (it as f32).to_bits() == (float as f32).to_bits())
        }),
        Width::Int64 | Width::Double => Some(float.to_bits() as i64),
        _ => {
            Some(float as f32).filter(|it| it.is_finite()).map(|it| i64::from(it.to_bits() as i32))
        }
    }
}
