//! What the numbers in an instruction mean.

mod addresses;
pub(crate) mod shared;
mod shifts;

use self::shared::{
    BARRIER, CONDITIONS, FLOAT_RULE, INSTRUCTION_BARRIER, carry_condition, float_of, is_offset,
    scaled,
};
use crate::analysis::operands::{Examples, Notation, OperandRules, Slot, integer_in};

pub(super) const RULES: OperandRules = OperandRules {
    notation,
    name,
    may_refuse_zero: |opcode| opcode == "t2IT" || starts_vpt_block(opcode),
    ..OperandRules::DEFAULT
};

static EXAMPLES: Examples<&Notation> = Examples::by_format(&[
    ("t2IT", 0, &CONDITION),
    ("t2IT", 1, &IT_MASK),
    ("MVE_VCMPu8", 3, &VECTOR_CONDITION),
    ("VLD1q64", 2, &ALIGNMENT),
    ("ADDrsi", 3, &shifts::BY_NUMBER),
    ("MOVsi", 2, &shifts::BY_NUMBER),
    ("ADDrsr", 4, &shifts::BY_REGISTER),
    ("t2LDRs", 3, &shifts::LEFT),
    ("PKHTB", 3, &shifts::RIGHT),
    ("SSAT", 3, &shifts::BEFORE_SATURATION),
    ("SXTAB", 3, &shifts::BYTE_ROTATION),
    ("LDR_POST_REG", 4, &addresses::MODE_2),
    ("LDRH", 3, &addresses::MODE_3),
    ("VLDRD", 2, &addresses::MODE_5),
    ("VLDRH", 2, &addresses::MODE_5_HALF),
    ("tADDspi", 2, &WORDS),
    ("BFC", 2, &BIT_FIELD),
    ("FCONSTS", 1, &FLOAT),
    ("DMB", 0, &BARRIER),
    ("ISB", 0, &INSTRUCTION_BARRIER),
]);

static TYPES: Examples<&Notation> =
    Examples::by_type(&[("MVE_VORR", 3, &VECTOR_PREDICATE), ("MVE_VSTRBU8", 3, &VECTOR_PREDICATE)]);

fn notation(slot: Slot<'_>) -> Option<&'static Notation> {
    let first_predicate = slot.desc.operands().iter().position(|info| info.is_predicate());
    if first_predicate == Some(slot.index) {
        return Some(&PREDICATE);
    }
    if slot.index == 0 && starts_vpt_block(slot.opcode_name) {
        return Some(&VPT_MASK);
    }
    // Its shift is printed as the mnemonic, just as that of `MOVsi` is.
    if slot.index == 3 && slot.opcode_name == "MOVsr" {
        return Some(&shifts::BY_REGISTER);
    }
    // The registers that follow a vector predicate have its type too.
    let is_number = || slot.env.subtarget.operand_class(slot.opcode, slot.index).is_none();
    let by_type = || TYPES.find(slot).filter(|_| is_number());
    by_type().or_else(|| EXAMPLES.find(slot)).or_else(|| is_offset(slot).then_some(&OFFSET))
}

fn starts_vpt_block(opcode: &str) -> bool {
    opcode.starts_with("MVE_VPT") || opcode == "MVE_VPST"
}

fn name(slot: Slot<'_>) -> Option<&'static str> {
    match slot.desc.operands().get(slot.index)? {
        info if info.is_predicate() => Some("pred_reg"),
        info if info.is_optional_def() => Some("cc_out"),
        _ => None,
    }
}

const ALWAYS: i64 = 14;

const CONDITION: Notation =
    Notation::words("Condition", &CONDITIONS).named("cond").parsed(carry_condition).valid_if(
        |_, code| (0..=ALWAYS).contains(&code),
        "the conditions run from 0, `eq`, to 14, `al`",
    );

const PREDICATE: Notation = CONDITION.named("pred").usual_if(|_, code| code == ALWAYS);

const IT_MASK: Notation = block_mask("IT block", |_, mask| spell_block("it", mask));

const VPT_MASK: Notation = block_mask("VPT block", |slot, mask| {
    spell_block(if slot.opcode_name == "MVE_VPST" { "vpst" } else { "vpt" }, mask)
});

/// An older encoding had a fifth bit, which is now ignored.
const fn block_mask(what: &'static str, spell: fn(Slot<'_>, i64) -> Option<String>) -> Notation {
    Notation::computed(what, 15, spell).named("mask").offering_all().valid_if(
        |_, mask| (1..32).contains(&mask) && mask != 16,
        "a block of up to four instructions, each `t` or `e`, is a number from 1 to 15",
    )
}

/// The lowest set bit ends the block. Each bit above it is an instruction: 0 "then", 1 "else".
fn spell_block(mnemonic: &str, mask: i64) -> Option<String> {
    let letter = |bit| if mask >> bit & 1 == 1 { 'e' } else { 't' };
    Some(mnemonic.chars().chain((mask.trailing_zeros() + 1..4).rev().map(letter)).collect())
}

/// The place of an MVE instruction in its VPT block.
const VECTOR_PREDICATE: Notation =
    Notation::words("Vector predicate", &["", "t", "e"]).named("vpred").optional(|_| 0);

/// MVE's comparisons print `hs` by its other name.
const VECTOR_CONDITION: Notation = Notation::computed("Condition", ALWAYS - 1, |slot, code| {
    CONDITION.spell(slot, code).map(|word| word.replace("hs", "cs"))
})
.named("cond")
.offering_all();

/// It is in bytes, and printed in bits after the base register.
const ALIGNMENT: Notation = Notation::computed("Alignment", 32, |_, bytes| {
    (1..=32).contains(&bytes).then(|| format!(":{}", 8 * bytes))
})
.named("align");

const OFFSET: Notation = scaled("Offset");
const WORDS: Notation = scaled("Bytes");

const FLOAT: Notation = Notation::computed("Floating-point value", 255, |_, bits| {
    let printed = format!("{:.6e}", float_of(bits));
    let (fraction, exponent) = printed.split_once('e')?;
    Some(format!("#{fraction}e{:+03}", exponent.parse::<i32>().ok()?))
})
.named("fpimm")
.valid_if(|_, bits| (0..256).contains(&bits), FLOAT_RULE);

/// The field's bits are clear, and all others set.
const BIT_FIELD: Notation = Notation::computed("Bit field", -1, |_, mask| {
    let field = !(mask as u32);
    Some(format!("#{}, #{}", field.trailing_zeros(), field.count_ones()))
        .filter(|_| is_one_run(field))
})
.named("inv_mask")
.parsed(|_, text| {
    let (lowest, width) = text.split_once(',')?;
    let (lowest, width) = (integer_in(lowest)?, integer_in(width)?);
    (lowest >= 0 && width > 0 && lowest + width <= 32)
        .then(|| i64::from(!(((1u64 << width) - 1) << lowest) as i32))
})
.valid_if(
    |_, mask| is_one_run(!(mask as u32)),
    "a field such as `#8, #4`, its lowest bit and width, is one run of zeros among 32 bits",
);

fn is_one_run(bits: u32) -> bool {
    bits != 0 && bits.leading_zeros() + bits.count_ones() + bits.trailing_zeros() == 32
}
