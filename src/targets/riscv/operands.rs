//! What the numbers in an instruction mean.

use super::verifier::rounds_fixed_point;
use crate::analysis::operands::{Examples, Notation, OperandRules, Slot};
use crate::tables::Position;

pub(super) const RULES: OperandRules = OperandRules { notation, name, ..OperandRules::DEFAULT };

/// Pseudos are never printed, but their operands have types.
static TYPES: Examples<&Notation> = Examples::by_type(&[
    ("FADD_S", 3, &ROUNDING),
    ("FCVTMOD_W_D", 2, &ROUNDING),
    ("VSETIVLI", 2, &VECTOR_TYPE),
    ("VSETVLI", 2, &VECTOR_TYPE),
    ("PseudoVMV_X_S", 2, &ELEMENT_WIDTH),
    ("PseudoVMCLR_M_B1", 1, &VECTOR_LENGTH),
    ("PseudoVMCLR_M_B1", 2, &MASK_WIDTH),
    ("PseudoVID_V_M1", 4, &POLICY),
    ("PseudoVAADD_VV_M1", 4, &VECTOR_ROUNDING),
]);

/// These have the types of plain numbers, as a rounding mode has too in the oldest imports.
static FORMATS: Examples<&Notation> = Examples::by_format(&[
    ("FENCE", 0, &FENCE),
    ("CSRRS", 1, &CSR),
    ("FLI_S", 1, &FLOAT),
    ("FADD_S", 3, &ROUNDING),
]);

/// Types that LLVM's descriptions use for one purpose.
static NAMES: Examples<&str> = Examples::by_type(&[
    ("ADDI", 2, "imm12"),
    ("LUI", 1, "imm20"),
    ("AUIPC", 1, "imm20"),
    ("SLLI", 2, "shamt"),
    ("Select_GPR_Using_CC_GPR", 3, "cc"),
]);

fn notation(slot: Slot<'_>) -> Option<&'static Notation> {
    match (slot.opcode_name, slot.index) {
        ("WriteFRMImm", 0) | ("SwapFRMImm", 1) => Some(&ROUNDING),
        ("WriteVXRMImm", 0) => Some(&FIXED_POINT_ROUNDING),
        _ => TYPES.find(slot).or_else(|| FORMATS.find(slot)),
    }
}

fn name(slot: Slot<'_>) -> Option<&'static str> {
    let is_offset = slot.format().is_some_and(|format| format.position == Position::Offset);
    match NAMES.find(slot) {
        _ if slot.opcode_name == "FENCE" => ["pred", "succ"].get(slot.index).copied(),
        _ if slot.precedes("vtypei") => Some("avl"),
        // The two ends of a bit field have the type of a shift's amount.
        Some("shamt") if slot.desc.operand_count() != 3 => None,
        name => name.filter(|_| !is_offset),
    }
}

const DYNAMIC: i64 = 7;

const ROUNDING: Notation =
    Notation::words("Rounding mode", &["rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn"])
        .named("frm")
        .usual_if(|_, mode| mode == DYNAMIC);

const FIXED_POINT_ROUNDING: Notation =
    Notation::words("Rounding mode", &["rnu", "rne", "rdn", "rod"]).named("vxrm");

const VECTOR_ROUNDING: Notation = Notation::computed("Rounding mode", DYNAMIC, |slot, mode| {
    let is_fixed_point = rounds_fixed_point(slot.env, slot.desc)?;
    if is_fixed_point { FIXED_POINT_ROUNDING } else { ROUNDING }.spell(slot, mode)
})
.named("rm")
.offering_all()
.usual_if(|_, mode| mode == DYNAMIC);

const POLICY: Notation =
    Notation::words("Policy", &["tu, mu", "ta, mu", "tu, ma", "ta, ma"]).named("policy");

/// It is the logarithm of the width.
const ELEMENT_WIDTH: Notation =
    Notation::words("Element width", &["", "", "", "e8", "e16", "e32", "e64"]).named("sew");

/// An operation on masks has no elements of its own, and runs as if on bytes.
const MASK_WIDTH: Notation = Notation::words("Element width", &["e8"]).named("sew");

const VECTOR_LENGTH: Notation =
    Notation::computed("Vector length", -1, |_, length| (length == -1).then(|| "VLMAX".into()))
        .named("vl")
        .parsed(|_, text| text.trim().eq_ignore_ascii_case("VLMAX").then_some(-1))
        .offering(|_| vec![-1]);

/// From the bottom: three bits each of LMUL and SEW, then the tail and mask policies. Extensions
/// use the bits above those.
const VECTOR_TYPE: Notation = Notation::computed("Vector type", 255, |slot, vtype| {
    const GROUPS: [&str; 8] = ["m1", "m2", "m4", "m8", "", "mf8", "mf4", "mf2"];
    let policy = POLICY.spell(slot, vtype >> 6)?;
    Some(format!("e{}, {}, {policy}", 8 << (vtype >> 3 & 7), GROUPS[vtype as usize & 7]))
})
.named("vtypei")
.offering_all()
.valid_if(
    |_, vtype| vtype & 7 != 4 && vtype >> 3 & 7 <= 3,
    "a type such as `e32, m2, ta, ma` has elements of 8 to 64 bits, and groups from `mf8` to `m8`",
);

const FENCE: Notation = Notation::computed("Accesses", 15, |_, set| {
    let letters = "iorw".chars().zip([8, 4, 2, 1]).filter(|(_, bit)| set & bit != 0);
    (0..16).contains(&set).then(|| letters.map(|(letter, _)| letter).collect())
})
.offering_all();

const CSR: Notation = Notation::vocabulary("Control and status register", "csr").named("csr");
const FLOAT: Notation = Notation::vocabulary("Floating-point value", "float").named("fpimm");
