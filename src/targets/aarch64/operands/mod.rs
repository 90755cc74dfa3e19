//! What the numbers in an instruction mean.

mod logical;
mod shifts;

use crate::analysis::operands::{Examples, Notation, OperandRules, Slot};
use crate::model::OperandKind;
use crate::tables::InstrFlags;
use crate::targets::arm::shared::{
    BARRIER, CONDITIONS, FLOAT_RULE, INSTRUCTION_BARRIER, carry_condition, float_of, is_offset,
    scaled,
};

pub(super) const RULES: OperandRules = OperandRules {
    notation,
    name,
    may_refuse_zero: |opcode| opcode.ends_with("_msl"),
    ..OperandRules::DEFAULT
};

static EXAMPLES: Examples<&Notation> = Examples::by_format(&[
    ("ANDWri", 2, &logical::WORD),
    ("ANDXri", 2, &logical::DOUBLE_WORD),
    ("ADDWrs", 3, &shifts::SHIFT),
    ("ADDWri", 3, &shifts::BY_12),
    ("ADDWrx", 3, &shifts::EXTEND),
    ("FMOVSi", 1, &FLOAT),
    ("MOVID", 1, &BYTE_MASK),
    ("CSELWr", 3, &CONDITION),
    ("Bcc", 0, &CONDITION),
    ("BCcc", 0, &CONDITION),
    ("DMB", 0, &BARRIER),
    ("DSBnXS", 0, &NXS_BARRIER),
    ("PRFB_PRI", 0, &PREFETCH),
    ("PTRUE_B", 1, &PATTERN),
    ("ADDG", 2, &MULTIPLE),
    ("FCMLAv4f32", 4, &ROTATION),
    ("FCADDv4f32", 3, &ODD_ROTATION),
    ("FADD_ZPmI_S", 3, &HALF_OR_ONE),
    ("FMUL_ZPmI_S", 3, &HALF_OR_TWO),
    ("FMAX_ZPmI_S", 3, &ZERO_OR_ONE),
]);

fn notation(slot: Slot<'_>) -> Option<&'static Notation> {
    // These are pseudos, are printed as aliases, or print as others do until the number is large.
    match (slot.opcode_name, slot.index) {
        ("F128CSEL", 3) | ("CBWPri" | "CBXPri" | "CBWPrr" | "CBXPrr", 0) => Some(&CONDITION),
        ("MOVZWi" | "MOVZXi" | "MOVNWi" | "MOVNXi", 2) => Some(&shifts::SHIFT),
        ("MRS" | "MRRS", 1) | ("MSR" | "MSRR", 0) => Some(&SYSTEM_REGISTER),
        ("MSRpstateImm1" | "MSRpstateImm4", 0) => Some(&PSTATE_FIELD),
        ("ISB", 0) => Some(&INSTRUCTION_BARRIER),
        (name, 4) if has_register_offset(name) => shifts::of_register_offset(slot),
        _ => EXAMPLES.find(slot).or_else(|| is_offset(slot).then_some(&OFFSET)),
    }
}

fn name(slot: Slot<'_>) -> Option<&'static str> {
    let (opcode, is_last) = (slot.opcode_name, slot.index + 1 == slot.desc.operand_count());
    match slot.index {
        _ if !slot.takes_number() => None,
        3 if has_register_offset(opcode) => Some("sign_extend"),
        _ if slot.precedes("shift") => Some("imm"),
        2 if slot.precedes("cond") && slot.desc.def_count() == 0 => Some("nzcv"),
        1 if opcode.starts_with("TB") && slot.desc.is(InstrFlags::BRANCH) => Some("bit_off"),
        _ if slot.desc.mnemonic()?.ends_with("bfm") => Some(if is_last { "imms" } else { "immr" }),
        _ => None,
    }
}

fn has_register_offset(opcode: &str) -> bool {
    opcode.ends_with("roW") || opcode.ends_with("roX")
}

const CONDITION: Notation = Notation::words("Condition", &CONDITIONS)
    .named("cond")
    .parsed(carry_condition)
    .valid_if(|_, code| (0..16).contains(&code), "the conditions run from 0, `eq`, to 15, `nv`");

const FLOAT: Notation = Notation::computed("Floating-point value", 255, |_, bits| {
    Some(format!("#{:.8}", float_of(bits)))
})
.named("fpimm")
.valid_if(|_, bits| (0..256).contains(&bits), FLOAT_RULE);

/// SVE's arithmetic has one bit to choose between two constants.
const fn one_of_two(constants: &'static [&'static str]) -> Notation {
    Notation::words("Floating-point value", constants).named("fpimm")
}

const HALF_OR_ONE: Notation = one_of_two(&["#0.5", "#1.0"]);
const HALF_OR_TWO: Notation = one_of_two(&["#0.5", "#2.0"]);
const ZERO_OR_ONE: Notation = one_of_two(&["#0.0", "#1.0"]);

const ROTATION: Notation = Notation::words("Rotation", &["#0", "#90", "#180", "#270"]).named("rot");
const ODD_ROTATION: Notation = Notation::words("Rotation", &["#90", "#270"]).named("rot");

/// Each bit stands for a byte.
const BYTE_MASK: Notation = Notation::computed("Byte mask", 255, |_, bits| {
    let mask: u64 = (0..8).map(|byte| ((bits as u64 >> byte & 1) * 0xFF) << (8 * byte)).sum();
    Some(if mask == 0 { "#0".into() } else { format!("#{mask:#016x}") })
})
.named("simdimm")
.usual_if(|_, bits| bits == 0)
.valid_if(
    |_, bits| (0..256).contains(&bits),
    "each of its 8 bits stands for a byte that is 0 or 0xff",
);

const NXS_BARRIER: Notation = Notation::vocabulary("Barrier", "nxs_barrier").named("barrier");
const PSTATE_FIELD: Notation = Notation::vocabulary("PSTATE field", "pstate").named("pstatefield");
const PATTERN: Notation = Notation::vocabulary("Lane pattern", "sve_pattern").named("pattern");
const MULTIPLE: Notation = scaled("Value");

/// SVE numbers its prefetches in its own way.
const PREFETCH: Notation = Notation::computed("Prefetch", 31, |slot, number| {
    let vocabulary = if slot.opcode_name.contains('_') { "sve_prefetch" } else { "prefetch" };
    slot.word(vocabulary, number).map(String::from)
})
.named("prfop")
.offering_all();

const SYSTEM_REGISTER: Notation = Notation::computed("System register", 0xFFFF, |slot, number| {
    let field = |lowest: u32, width: u32| number >> lowest & ((1 << width) - 1);
    let by_fields = || {
        format!(
            "S{}_{}_C{}_C{}_{}",
            field(14, 2),
            field(11, 3),
            field(7, 4),
            field(3, 4),
            field(0, 3)
        )
    };
    Some(slot.word(system_registers(slot), number).map_or_else(by_fields, String::from))
})
.named("sysreg")
.offering(|slot| {
    let vocabulary = system_registers(slot);
    slot.numbers_in(vocabulary).filter(|&number| slot.word(vocabulary, number).is_some()).collect()
})
.valid_if(
    |_, number| (0..=0xFFFF).contains(&number),
    "it takes a register that this subtarget has, or one such as `S3_3_C4_C2_0`, in 16 bits",
);

fn system_registers(slot: Slot<'_>) -> &'static str {
    if slot.opcode_name.starts_with("MSR") { "write_sysreg" } else { "read_sysreg" }
}

const OFFSET: Notation = scaled("Offset").valid_if(
    is_within_reach,
    "it counts in the size that is accessed: from 0 to 4095 of those in a `ui` form, and from -64 to 63 for a pair",
);

/// An offset from a stack object may be of any size, since the frame's layout will change it.
fn is_within_reach(slot: Slot<'_>, offset: i64) -> bool {
    let base = slot.instr.and_then(|instr| instr.kind(slot.index - 1));
    let is_pair = ["LDP", "STP", "LDNP", "STNP"].iter().any(|it| slot.opcode_name.starts_with(it));
    match slot.opcode_name {
        _ if matches!(base, Some(OperandKind::Stack(_))) => true,
        name if name.ends_with("ui") => (0..4096).contains(&offset),
        _ => !is_pair || (-64..64).contains(&offset),
    }
}
