//! What the numbers in an instruction mean.

mod shuffles;

use super::addresses;
use crate::analysis::operands::{Decoded, Examples, Notation, OperandRules, Slot, address_part};
use crate::model::Instr;
use crate::tables::{InstrFlags, OperandInfo, OperandKind};

pub(super) const RULES: OperandRules = OperandRules {
    notation,
    name,
    decode: |instr| address(instr).into_iter().collect(),
    ..OperandRules::DEFAULT
};

static TYPES: Examples<&Notation> =
    Examples::by_type(&[("JCC_1", 1, &CONDITION), ("VADDPSZrrb", 3, &EMBEDDED_ROUNDING)]);

fn notation(slot: Slot<'_>) -> Option<&'static Notation> {
    if slot.opcode_name.starts_with("CMOV_") && slot.index == 3 {
        return Some(&CONDITION);
    }
    match TYPES.find(slot) {
        Some(_) if is_conditional_compare(slot) => Some(&SOURCE_CONDITION),
        found => found.or_else(|| control_byte(slot)),
    }
}

fn is_conditional_compare(slot: Slot<'_>) -> bool {
    matches!(slot.desc.mnemonic(), Some("ccmp" | "ctest"))
}

/// The byte that ends many vector instructions has no type of its own, so the mnemonic decides.
fn control_byte(slot: Slot<'_>) -> Option<&'static Notation> {
    let is_last = slot.index + 1 == slot.desc.operand_count();
    let is_number = || slot.env.subtarget.operand_class(slot.opcode, slot.index).is_none();
    let mnemonic = slot.desc.mnemonic().filter(|_| is_last && is_number())?;
    let (is_vex, plain) = mnemonic.strip_prefix('v').map_or((false, mnemonic), |rest| (true, rest));
    match plain {
        "cmpps" | "cmppd" | "cmpss" | "cmpsd" | "cmpph" | "cmpsh" | "cmpbf16" => {
            Some(if is_vex { &AVX_PREDICATE } else { &SSE_PREDICATE })
        }
        "pcmpb" | "pcmpw" | "pcmpd" | "pcmpq" | "pcmpub" | "pcmpuw" | "pcmpud" | "pcmpuq" => {
            Some(&INTEGER_PREDICATE)
        }
        _ if plain.starts_with("pcom") && !plain.starts_with("pcompress") => Some(&XOP_PREDICATE),
        _ if plain.starts_with("round") || plain.starts_with("rndscale") => Some(&ROUNDING),
        _ => shuffles::is_shuffle(plain).then_some(&shuffles::SHUFFLE),
    }
}

fn name(slot: Slot<'_>) -> Option<&'static str> {
    // A return's number is how many bytes it pops. A tail call is a return too.
    if slot.desc.is(InstrFlags::RETURN) && !slot.desc.is(InstrFlags::CALL) {
        let is_number = |info: &OperandInfo| info.kind() == OperandKind::Immediate;
        return slot.desc.operands().get(slot.index).is_some_and(is_number).then_some("adj");
    }
    let part = slot.index.checked_sub(addresses::base_of(slot.opcode_name, slot.desc)?)?;
    ["base", "scale", "index", "disp", "segment"].get(part).copied()
}

const CONDITION_RULE: &str = "the conditions run from 0, `o`, to 15, `g`";

const CONDITION: Notation = Notation::words(
    "Condition",
    &["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"],
)
.named("cond")
.parsed(other_condition)
.valid_if(|_, code| (0..16).contains(&code), CONDITION_RULE);

/// A conditional compare cannot test parity, and has "true" and "false" in its place.
const SOURCE_CONDITION: Notation = Notation::computed("Condition", 15, |slot, code| match code {
    10 => Some("t".into()),
    11 => Some("f".into()),
    _ => CONDITION.spell(slot, code),
})
.named("cond")
.offering_all()
.parsed(|slot, text| other_condition(slot, text).filter(|code| !matches!(code, 10 | 11)))
.valid_if(|_, code| (0..16).contains(&code), CONDITION_RULE);

/// The names that an assembler takes and llc never prints.
fn other_condition(_: Slot<'_>, text: &str) -> Option<i64> {
    const NAMES: [&str; 16] = [
        "", "", "c nae", "nc nb", "z", "nz", "na", "nbe", "", "", "pe", "po", "nge", "nl", "ng",
        "nle",
    ];
    let is_named =
        |names: &&str| names.split_whitespace().any(|it| it.eq_ignore_ascii_case(text.trim()));
    NAMES.iter().position(is_named).map(|code| code as i64)
}

const FLOAT_PREDICATES: [&str; 32] = [
    "eq", "lt", "le", "unord", "neq", "nlt", "nle", "ord", "eq_uq", "nge", "ngt", "false",
    "neq_oq", "ge", "gt", "true", "eq_os", "lt_oq", "le_oq", "unord_s", "neq_us", "nlt_uq",
    "nle_uq", "ord_s", "eq_us", "nge_uq", "ngt_uq", "false_os", "neq_os", "ge_oq", "gt_oq",
    "true_us",
];

const fn predicate(words: &'static [&'static str]) -> Notation {
    Notation::words("Predicate", words).named("cc")
}

const SSE_PREDICATE: Notation = predicate(FLOAT_PREDICATES.split_at(8).0);
const AVX_PREDICATE: Notation = predicate(&FLOAT_PREDICATES);
const INTEGER_PREDICATE: Notation =
    predicate(&["eq", "lt", "le", "false", "neq", "nlt", "nle", "true"]);
const XOP_PREDICATE: Notation = predicate(&["lt", "le", "gt", "ge", "eq", "neq", "false", "true"]);

const EMBEDDED_ROUNDING: Notation =
    Notation::words("Rounding", &["{rn-sae}", "{rd-sae}", "{ru-sae}", "{rz-sae}"]).named("rc");

/// llc prints this one as a number. Bit 2 takes the mode from MXCSR, and bit 3 hides inexact results.
const ROUNDING: Notation = Notation::computed("Rounding", 15, |_, control| {
    let mode = ["to nearest", "down", "up", "toward zero"]
        .get(control as usize & 7)
        .unwrap_or(&"current mode");
    let exception = if control & 8 == 0 { "" } else { ", no precision exception" };
    (0..16).contains(&control).then(|| format!("{mode}{exception}"))
})
.named("rounding")
.offering_all();

/// Base, scale, index, displacement and segment.
fn address(instr: Instr<'_>) -> Option<Decoded> {
    let base = addresses::base(instr)?;
    instr.reg(base + 4)?;
    let scale = instr.imm(base + 1)?;
    let index = address_part(instr, base + 2)
        .map(|index| if scale == 1 { index } else { format!("{scale}*{index}") });
    let parts: Vec<_> = [address_part(instr, base), index, address_part(instr, base + 3)]
        .into_iter()
        .flatten()
        .collect();
    let segment = address_part(instr, base + 4).map_or(String::new(), |segment| segment + ":");
    let sum = if parts.is_empty() { "0".into() } else { parts.join(" + ").replace("+ -", "- ") };
    let is_obvious = parts.len() < 2 && segment.is_empty();
    Some(Decoded {
        operands: base..=base + 4,
        what: "Address",
        text: format!("{segment}[{sum}]"),
        is_obvious,
    })
}
