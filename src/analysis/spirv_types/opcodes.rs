//! Sorts opcodes, generic and selected, by the kinds of value that they take and give.

use crate::model::Instr;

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
    match instr.name {
        "G_ICMP" | "G_FCMP" => 2,
        name if name.starts_with("Op") => 2,
        _ => instr.def_count(),
    }
}

/// Whether selection needs an `ASSIGN_TYPE` on its result.
pub(crate) fn is_foldable(name: &str) -> bool {
    let Some(name) = name.strip_prefix("G_") else { return false };
    matches!(name.trim_start_matches("STRICT_"), "FADD" | "FSUB" | "FMUL" | "FDIV" | "FREM")
        || matches!(name, "ADD" | "SUB" | "MUL" | "SDIV" | "UDIV" | "SREM" | "UREM" | "FNEG")
        || matches!(name, "AND" | "OR" | "XOR" | "SHL" | "ASHR" | "LSHR")
        || matches!(name, "CONSTANT" | "FCONSTANT" | "SELECT" | "EXTRACT_VECTOR_ELT")
}

pub(crate) fn family(name: &str) -> Option<Family> {
    match name.strip_prefix("G_") {
        Some(name) => generic_family(name.trim_start_matches("STRICT_")),
        None => selected_family(name.strip_prefix("Op")?.trim_start_matches("Strict")),
    }
}

const fn conversion(from: Kind, to: Kind) -> Family {
    Family::Conversion { from: Some(from), to: Some(to) }
}

#[rustfmt::skip]
fn generic_family(name: &str) -> Option<Family> {
    use Kind::{Bool, Float, Integer};
    Some(match name {
        "ADD" | "SUB" | "MUL" | "SDIV" | "UDIV" | "SREM" | "UREM" | "AND" | "OR" | "XOR" | "SMIN"
        | "SMAX" | "UMIN" | "UMAX" | "ABS" | "ABDS" | "ABDU" | "SMULH" | "UMULH" | "SADDSAT"
        | "UADDSAT" | "SSUBSAT" | "USUBSAT" | "BSWAP" | "BITREVERSE" => Family::Arithmetic(Integer),
        "FADD" | "FSUB" | "FMUL" | "FDIV" | "FREM" | "FNEG" | "FABS" | "FMA" | "FMAD" | "FPOW"
        | "FSQRT" | "FEXP" | "FEXP2" | "FEXP10" | "FLOG" | "FLOG2" | "FLOG10" | "FSIN" | "FCOS"
        | "FTAN" | "FASIN" | "FACOS" | "FATAN" | "FATAN2" | "FSINH" | "FCOSH" | "FTANH" | "FCEIL"
        | "FFLOOR" | "FRINT" | "FNEARBYINT" | "FMINNUM" | "FMAXNUM" | "FMINNUM_IEEE"
        | "FMAXNUM_IEEE" | "FMINIMUM" | "FMAXIMUM" | "FMINIMUMNUM" | "FMAXIMUMNUM" | "FSINCOS"
        | "FMODF" | "FCANONICALIZE" | "INTRINSIC_TRUNC" | "INTRINSIC_ROUND"
        | "INTRINSIC_ROUNDEVEN" => Family::Arithmetic(Float),
        "ICMP" => Family::Comparison(Integer),
        "FCMP" => Family::Comparison(Float),
        "SHL" | "ASHR" | "LSHR" | "FSHL" | "FSHR" | "ROTL" | "ROTR" | "SSHLSAT" | "USHLSAT"
        | "ANYEXT" | "SEXT" | "ZEXT" | "TRUNC" | "SEXT_INREG" | "CTLZ" | "CTTZ" | "CTPOP"
        | "CTLZ_ZERO_UNDEF" | "CTTZ_ZERO_UNDEF" | "SCMP" | "UCMP" | "SBFX" | "UBFX" | "UADDO"
        | "SADDO" | "USUBO" | "SSUBO" | "UMULO" | "SMULO" | "UADDE" | "SADDE" | "USUBE"
        | "SSUBE" => conversion(Integer, Integer),
        "FPEXT" | "FPTRUNC" | "FPOWI" | "FLDEXP" | "FCOPYSIGN" => conversion(Float, Float),
        "FPTOSI" | "FPTOUI" | "FPTOSI_SAT" | "FPTOUI_SAT" | "LROUND" | "LLROUND"
        | "INTRINSIC_LRINT" | "INTRINSIC_LLRINT" => conversion(Float, Integer),
        "SITOFP" | "UITOFP" => conversion(Integer, Float),
        "IS_FPCLASS" => conversion(Float, Bool),
        "CONSTANT" | "PTRTOINT" | "READCYCLECOUNTER" => {
            Family::Conversion { from: None, to: Some(Integer) }
        }
        "FCONSTANT" => Family::Conversion { from: None, to: Some(Float) },
        "INTTOPTR" => Family::Conversion { from: Some(Integer), to: None },
        "SELECT" => Family::Select,
        _ if name.starts_with("VECREDUCE_F") || name.starts_with("VECREDUCE_SEQ") => {
            conversion(Float, Float)
        }
        _ if name.starts_with("VECREDUCE_") => conversion(Integer, Integer),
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
