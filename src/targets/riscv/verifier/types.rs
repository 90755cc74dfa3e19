//! What each of RISC-V's operand types allows.

use crate::analysis::operand_types::{OperandTypeCache, OperandTypes};
use crate::checks::verdict::Values;
use crate::model::Environment;
use crate::syntax::Change;

#[derive(Clone, Copy)]
pub(super) enum Type {
    /// With its role.
    Number(&'static str, Values),
    /// A number or a part of a symbol's address.
    Relocatable(Values),
    /// A number that LLVM does not verify.
    AnyNumber,
    /// A rounding mode for `frm`.
    Rounding(Values),
    /// For `vxrm` or `frm`, as the opcode's flags say.
    VectorRounding,
    VectorLength,
    /// The `vtype` of `VSETVLI` and its kin, with its number of bits.
    Vtype(u32),
    /// It ends the pseudos of the matrix extension, after the element width.
    TileWidening,
}

/// To nearest, towards zero, down, up, to nearest and away from zero, and dynamic.
pub(super) const ROUNDING_MODES: Values = Values::OneOf(&[0, 1, 2, 3, 4, 7]);

const fn number(values: Values) -> Type {
    Type::Number("immediate", values)
}

const fn unsigned(bits: u32) -> Type {
    number(Values::unsigned(bits))
}

const fn signed(bits: u32) -> Type {
    number(Values::signed(bits))
}

const fn between(min: i64, max: i64) -> Type {
    number(Values::between(min, max))
}

const fn scaled(bits: u32, step: i64) -> Type {
    Type::Number("offset", Values::unsigned(bits).step(step))
}

type Example = (&'static str, usize, Type);

const BASE: &[Example] = &[
    ("ADDI", 2, Type::Relocatable(Values::signed(12))),
    ("LUI", 1, Type::Relocatable(Values::unsigned(20))),
    ("AUIPC", 1, Type::Relocatable(Values::unsigned(20))),
    ("SF_VC_FV", 0, unsigned(1)),
    ("C_SB", 2, unsigned(2)),
    ("InsnCJ", 1, unsigned(3)),
    ("FENCE", 0, unsigned(4)),
    ("SLLIW", 2, unsigned(5)),
    ("InsnCA", 2, unsigned(6)),
    ("InsnI", 1, unsigned(7)),
    ("InsnCIW", 3, unsigned(8)),
    ("CSRRC", 1, unsigned(12)),
    ("VMV_V_I", 1, signed(5)),
    ("PseudoVMSGE_VI", 2, between(-15, 16)),
    ("C_LI", 1, signed(6)),
    ("C_ADDI", 2, number(Values::signed(6).without_zero())),
    ("C_NOP_HINT", 0, number(Values::signed(6).without_zero())),
    ("C_LH", 2, scaled(2, 2)),
    ("C_LW", 2, scaled(7, 4)),
    ("C_LWSP", 2, scaled(8, 4)),
    ("C_LD", 2, scaled(8, 8)),
    ("C_LDSP", 2, scaled(9, 8)),
    ("C_ADDI4SPN", 2, number(Values::between(4, 1020).step(4))),
    ("C_ADDI16SP", 2, number(Values::signed(10).step(16).without_zero())),
    ("C_LUI", 1, number(Values::Either([1, 31], [0xFFFE0, 0xFFFFF]))),
    ("QK_C_SHSP", 2, scaled(5, 2)),
    ("QK_C_SH", 2, scaled(6, 2)),
    ("CM_JALT", 0, between(32, 255)),
    ("CM_POP", 1, Type::Number("stack adjustment", Values::between(0, 48).step(16))),
    ("PREFETCH_I", 1, Type::Number("offset", Values::signed(12).step(32))),
    ("AES64KS1I", 2, between(0, 10)),
    ("VSETIVLI", 2, Type::Vtype(10)),
    ("VSETVLI", 2, Type::Vtype(11)),
];

const VECTOR_AND_INSN: &[Example] = &[
    ("Insn16", 0, unsigned(16)),
    ("Insn32", 0, unsigned(32)),
    ("Insn48", 0, unsigned(48)),
    ("Insn64", 0, Type::AnyNumber),
    ("MIPS_LDP", 3, scaled(7, 8)),
    ("MIPS_PREFETCH", 1, unsigned(9)),
    ("MIPS_PREF", 1, unsigned(9)),
    ("TH_LWD", 4, number(Values::OneOf(&[3]))),
    ("TH_LDD", 4, number(Values::OneOf(&[4]))),
    ("QC_LWMI", 2, between(1, 31)),
    ("QC_SHLADD", 3, between(4, 31)),
    ("QC_EXT", 2, between(1, 32)),
    ("QC_CLRINTI", 0, unsigned(10)),
    ("QC_BEQI", 1, number(Values::signed(5).without_zero())),
    ("QC_E_BEQI", 1, number(Values::signed(16).without_zero())),
    ("QC_E_BGEUI", 1, between(1, 65535)),
    ("QC_LI", 1, signed(20)),
    ("QC_E_LB", 2, signed(26)),
    ("QC_E_LI", 1, Type::Relocatable(Values::signed(32))),
    ("QC_C_EXTU", 2, Type::AnyNumber),
    ("QC_C_SYNC", 0, Type::AnyNumber),
    ("QC_WRAPI", 2, Type::AnyNumber),
    ("QC_INW", 2, Type::AnyNumber),
    ("InsnQC_EB", 4, Type::AnyNumber),
    ("CM_POP", 0, Type::Number("register list", Values::between(4, 15))),
    ("QC_CM_PUSHFP", 0, Type::Number("register list", Values::between(5, 15))),
    ("FADD_S", 3, Type::Rounding(ROUNDING_MODES)),
    ("FCVTMOD_W_D", 2, Type::Rounding(Values::OneOf(&[1]))),
    ("Select_GPR_Using_CC_GPR", 3, Type::Number("condition", Values::between(0, 5))),
    ("PseudoCCADD", 3, Type::Number("condition", Values::between(0, 5))),
    ("PseudoVID_V_M1", 4, Type::Number("policy", Values::between(0, 3))),
    ("PseudoVMV_X_S", 2, Type::Number("element width (log2)", Values::between(3, 6))),
    ("PseudoVMCLR_M_B1", 2, Type::Number("element width (log2)", Values::OneOf(&[0]))),
    ("PseudoVAADD_VV_M1", 4, Type::VectorRounding),
];

const LATER_EXTENSIONS: &[Example] = &[
    ("BEQI", 1, number(Values::Either([-1, -1], [1, 31]))),
    ("PLI_B", 1, signed(8)),
    ("PLI_H", 1, signed(10)),
    ("PLUI_H", 1, Type::AnyNumber),
    ("CV_LW_ri_inc", 3, signed(12)),
    ("PSATI_H", 2, between(1, 16)),
    ("SATI_RV64", 2, between(1, 64)),
    ("SRLIY", 2, Type::Number("shift amount", Values::OneOf(&[32, 64]))),
    ("YBNDSWI", 2, Type::Number("length", Values::between(1, 4096))),
    ("QC_INSBRI", 3, signed(11)),
    ("PseudoCmpXchg32", 5, Type::Number("atomic ordering", Values::OneOf(&[0, 1, 2, 4, 5, 6, 7]))),
    ("PseudoSF_VSETTNT", 2, Type::AnyNumber),
    ("PseudoSF_VSETTK", 3, Type::TileWidening),
    ("PseudoVMCLR_M_B1", 1, Type::VectorLength),
];

pub(super) fn operand_types(env: &Environment) -> OperandTypes<Type> {
    let is_32_bit = env.knows_subtarget() && !env.subtarget.has_feature("64bit");
    let widest = if is_32_bit { 31 } else { 63 };
    let shift = |least| Type::Number("shift amount", Values::between(least, widest));
    let shifts = [("SLLI", 2, shift(0)), ("C_SLLI", 2, shift(1)), ("QC_C_BEXTI", 2, shift(1))];
    let since =
        |change, examples| if env.tables_release().has(change) { examples } else { &[][..] };
    let lists = [
        BASE,
        &shifts,
        since(Change::RiscvVectorOperandsVerified, VECTOR_AND_INSN),
        since(Change::RiscvImmediatesAreNumbers, LATER_EXTENSIONS),
    ];
    static CACHE: OperandTypeCache<bool, Type> = OperandTypeCache::new();
    CACHE.get(env.target, is_32_bit, lists.into_iter().flatten().copied())
}
