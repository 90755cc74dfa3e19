//! Sorts opcodes, generic and selected, by the kinds of value that they take and give.

use crate::model::{GenericOpcode as Op, Instr};

/// A kind of scalar, or a vector of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Bool,
    /// In generic code `s1` is one too.
    Integer,
    Float,
}

impl Kind {
    pub fn plural(self) -> &'static str {
        match self {
            Kind::Bool => "booleans",
            Kind::Integer => "integers",
            Kind::Float => "floats",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// The result and all operands have one type.
    Arithmetic(Kind),
    /// The operands have one type, and the result is a boolean for each component.
    Comparison(Kind),
    /// The result is of one kind, and the first operand of another or the same.
    Conversion { from: Option<Kind>, to: Option<Kind> },
    /// A condition, then two values of the result's type.
    Select,
}

pub(crate) fn declares_type(instr: Instr<'_>) -> bool {
    (instr.name.starts_with("OpType") || instr.name == "UNKNOWN_type") && instr.def_count() == 1
}

/// The index of the first operand after the results and any result type.
pub(crate) fn first_value(instr: Instr<'_>) -> usize {
    match instr.generic {
        Op::G_ICMP | Op::G_FCMP => 2,
        _ if instr.name.starts_with("Op") => 2,
        _ => instr.def_count(),
    }
}

/// Whether selection needs an `ASSIGN_TYPE` on its result.
#[rustfmt::skip]
pub(crate) fn is_foldable(opcode: Op) -> bool {
    matches!(
        opcode.without_strictness(),
        Op::G_ADD | Op::G_SUB | Op::G_MUL | Op::G_SDIV | Op::G_UDIV | Op::G_SREM | Op::G_UREM
        | Op::G_AND | Op::G_OR | Op::G_XOR | Op::G_SHL | Op::G_ASHR | Op::G_LSHR
        | Op::G_FADD | Op::G_FSUB | Op::G_FMUL | Op::G_FDIV | Op::G_FREM | Op::G_FNEG
        | Op::G_CONSTANT | Op::G_FCONSTANT | Op::G_SELECT | Op::G_EXTRACT_VECTOR_ELT
    )
}

pub(crate) fn family(instr: Instr<'_>) -> Option<Family> {
    match instr.name.strip_prefix("Op") {
        Some(name) => selected_family(name.trim_start_matches("Strict")),
        None => generic_family(instr.generic.without_strictness()),
    }
}

const fn conversion(from: Kind, to: Kind) -> Family {
    Family::Conversion { from: Some(from), to: Some(to) }
}

#[rustfmt::skip]
fn generic_family(opcode: Op) -> Option<Family> {
    use Kind::{Bool, Float, Integer};
    Some(match opcode {
        Op::G_ADD | Op::G_SUB | Op::G_MUL | Op::G_SDIV | Op::G_UDIV | Op::G_SREM | Op::G_UREM
        | Op::G_AND | Op::G_OR | Op::G_XOR | Op::G_SMIN | Op::G_SMAX | Op::G_UMIN | Op::G_UMAX
        | Op::G_ABS | Op::G_ABDS | Op::G_ABDU | Op::G_SMULH | Op::G_UMULH | Op::G_SADDSAT
        | Op::G_UADDSAT | Op::G_SSUBSAT | Op::G_USUBSAT | Op::G_BSWAP
        | Op::G_BITREVERSE => Family::Arithmetic(Integer),
        Op::G_FADD | Op::G_FSUB | Op::G_FMUL | Op::G_FDIV | Op::G_FREM | Op::G_FNEG | Op::G_FABS
        | Op::G_FMA | Op::G_FMAD | Op::G_FPOW | Op::G_FSQRT | Op::G_FEXP | Op::G_FEXP2
        | Op::G_FEXP10 | Op::G_FLOG | Op::G_FLOG2 | Op::G_FLOG10 | Op::G_FSIN | Op::G_FCOS
        | Op::G_FTAN | Op::G_FASIN | Op::G_FACOS | Op::G_FATAN | Op::G_FATAN2 | Op::G_FSINH
        | Op::G_FCOSH | Op::G_FTANH | Op::G_FCEIL | Op::G_FFLOOR | Op::G_FRINT | Op::G_FNEARBYINT
        | Op::G_FMINNUM | Op::G_FMAXNUM | Op::G_FMINNUM_IEEE | Op::G_FMAXNUM_IEEE | Op::G_FMINIMUM
        | Op::G_FMAXIMUM | Op::G_FMINIMUMNUM | Op::G_FMAXIMUMNUM | Op::G_FSINCOS | Op::G_FMODF
        | Op::G_FCANONICALIZE | Op::G_INTRINSIC_TRUNC | Op::G_INTRINSIC_ROUND
        | Op::G_INTRINSIC_ROUNDEVEN => Family::Arithmetic(Float),
        Op::G_ICMP => Family::Comparison(Integer),
        Op::G_FCMP => Family::Comparison(Float),
        Op::G_SHL | Op::G_ASHR | Op::G_LSHR | Op::G_FSHL | Op::G_FSHR | Op::G_ROTL | Op::G_ROTR
        | Op::G_SSHLSAT | Op::G_USHLSAT | Op::G_ANYEXT | Op::G_SEXT | Op::G_ZEXT | Op::G_TRUNC
        | Op::G_SEXT_INREG | Op::G_CTLZ | Op::G_CTTZ | Op::G_CTPOP | Op::G_CTLZ_ZERO_UNDEF
        | Op::G_CTTZ_ZERO_UNDEF | Op::G_SCMP | Op::G_UCMP | Op::G_SBFX | Op::G_UBFX | Op::G_UADDO
        | Op::G_SADDO | Op::G_USUBO | Op::G_SSUBO | Op::G_UMULO | Op::G_SMULO | Op::G_UADDE
        | Op::G_SADDE | Op::G_USUBE | Op::G_SSUBE => conversion(Integer, Integer),
        Op::G_FPEXT | Op::G_FPTRUNC | Op::G_FPOWI | Op::G_FLDEXP
        | Op::G_FCOPYSIGN => conversion(Float, Float),
        Op::G_FPTOSI | Op::G_FPTOUI | Op::G_FPTOSI_SAT | Op::G_FPTOUI_SAT | Op::G_LROUND
        | Op::G_LLROUND | Op::G_INTRINSIC_LRINT
        | Op::G_INTRINSIC_LLRINT => conversion(Float, Integer),
        Op::G_SITOFP | Op::G_UITOFP => conversion(Integer, Float),
        Op::G_IS_FPCLASS => conversion(Float, Bool),
        Op::G_CONSTANT | Op::G_PTRTOINT | Op::G_READCYCLECOUNTER => {
            Family::Conversion { from: None, to: Some(Integer) }
        }
        Op::G_FCONSTANT => Family::Conversion { from: None, to: Some(Float) },
        Op::G_INTTOPTR => Family::Conversion { from: Some(Integer), to: None },
        Op::G_SELECT => Family::Select,
        Op::G_VECREDUCE_FADD | Op::G_VECREDUCE_FMUL | Op::G_VECREDUCE_FMIN | Op::G_VECREDUCE_FMAX
        | Op::G_VECREDUCE_FMINIMUM | Op::G_VECREDUCE_FMAXIMUM | Op::G_VECREDUCE_SEQ_FADD
        | Op::G_VECREDUCE_SEQ_FMUL => conversion(Float, Float),
        _ if opcode.is_reduction() => conversion(Integer, Integer),
        _ => return None,
    })
}

#[rustfmt::skip]
fn selected_family(name: &str) -> Option<Family> {
    use Kind::{Bool, Float, Integer};
    // Many come in a scalar and a vector form.
    Some(match name.strip_suffix(['S', 'V']).filter(|_| name != "ConvertFToS").unwrap_or(name) {
        "IAdd" | "ISub" | "IMul" | "UDiv" | "SDiv" | "UMod" | "SMod" | "SRem" | "SNegate" | "Not"
        | "BitwiseOr" | "BitwiseXor" | "BitwiseAnd" => Family::Arithmetic(Integer),
        "FAdd" | "FSub" | "FMul" | "FDiv" | "FRem" | "FMod" | "FNegate" => Family::Arithmetic(Float),
        "LogicalOr" | "LogicalAnd" | "LogicalNot" | "LogicalEqual" | "LogicalNotEqual" => {
            Family::Arithmetic(Bool)
        }
        "IEqual" | "INotEqual" | "UGreaterThan" | "SGreaterThan" | "UGreaterThanEqual"
        | "SGreaterThanEqual" | "ULessThan" | "SLessThan" | "ULessThanEqual" | "SLessThanEqual" => {
            Family::Comparison(Integer)
        }
        "Ordered" | "Unordered" | "LessOrGreater" | "IsNan" | "IsInf" | "IsFinite" | "IsNormal"
        | "SignBitSet" => Family::Comparison(Float),
        "ShiftLeftLogical" | "ShiftRightLogical" | "ShiftRightArithmetic" | "UConvert"
        | "SConvert" => conversion(Integer, Integer),
        "FConvert" => conversion(Float, Float),
        "ConvertFToU" | "ConvertFToS" => conversion(Float, Integer),
        "ConvertUToF" | "ConvertSToF" => conversion(Integer, Float),
        _ if name.starts_with("FOrd") || name.starts_with("FUnord") => Family::Comparison(Float),
        _ if name.starts_with("Select") && name.ends_with("Cond") => Family::Select,
        _ => return None,
    })
}
