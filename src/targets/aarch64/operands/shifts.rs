//! The shifts and extensions that an instruction applies to one of its operands.

use crate::analysis::operands::{Examples, Notation, Slot, integer_in};

/// Above the six bits of the amount.
const KINDS: [&str; 5] = ["lsl", "lsr", "asr", "ror", "msl"];

fn spell(_: Slot<'_>, shift: i64) -> Option<String> {
    Some(format!("{} #{}", KINDS.get(usize::try_from(shift >> 6).ok()?)?, shift & 63))
}

pub(super) const SHIFT: Notation = Notation::computed("Shift", 64 * 5 - 1, spell)
    .named("shift")
    .offering_all()
    .usual_if(|_, shift| shift == 0)
    .valid_if(
        is_valid,
        "a shift is its amount, plus 64 for `lsr`, 128 for `asr`, 192 for `ror` or 256 for `msl`, and only those that fit the instruction exist",
    );

fn is_valid(slot: Slot<'_>, shift: i64) -> bool {
    let Some(&kind) = usize::try_from(shift >> 6).ok().and_then(|kind| KINDS.get(kind)) else {
        return false;
    };
    let (opcode, amount) = (slot.opcode_name, shift & 63);
    let bits = if opcode.ends_with("Wrs") || opcode.ends_with("Wi") { 32 } else { 64 };
    if opcode.ends_with("rs") {
        let is_arithmetic = opcode.starts_with("ADD") || opcode.starts_with("SUB");
        amount < bits && kind != "msl" && !(is_arithmetic && kind == "ror")
    } else if opcode.ends_with("Wi") || opcode.ends_with("Xi") {
        kind == "lsl" && amount < bits && amount % 16 == 0
    } else if opcode.ends_with("_msl") {
        kind == "msl" && matches!(amount, 8 | 16)
    } else if opcode.ends_with("i16") || opcode.ends_with("i32") {
        let lane = if opcode.ends_with("i16") { 16 } else { 32 };
        kind == "lsl" && amount < lane && amount % 8 == 0
    } else {
        true
    }
}

pub(super) const BY_12: Notation = Notation::computed("Shift", 12, spell)
    .named("shift")
    .offering_all()
    .usual_if(|_, shift| shift == 0)
    .valid_if(
        |_, shift| matches!(shift, 0 | 12),
        "the immediate is shifted by `lsl #0` or `lsl #12`",
    );

/// Above the three bits of the amount.
const EXTENSIONS: [&str; 8] = ["uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx"];

/// It takes the spellings that are never printed too: `sxtw #0`, and `uxtx` beside the stack pointer.
fn parse_extension(_: Slot<'_>, text: &str) -> Option<i64> {
    let (kind, amount) = text.trim().split_at_checked(4)?;
    let kind = EXTENSIONS.iter().position(|it| it.eq_ignore_ascii_case(kind))? as i64;
    let amount = if amount.is_empty() { 0 } else { integer_in(amount)? };
    (0..8).contains(&amount).then_some(kind << 3 | amount as i64)
}

pub(super) const EXTEND: Notation = Notation::computed("Extension", 63, |slot, extend| {
    let (kind, amount) = (EXTENSIONS[extend as usize >> 3], extend & 7);
    let uses = |name| (0..2).any(|index| slot.at(index).register().as_deref() == Some(name));
    // Beside the stack pointer, an extension that changes nothing is written as a shift.
    Some(match kind {
        "uxtx" if uses("sp") => format!("lsl #{amount}"),
        "uxtw" if uses("wsp") => format!("lsl #{amount}"),
        _ if amount == 0 => kind.into(),
        _ => format!("{kind} #{amount}"),
    })
})
.named("extend").parsed(parse_extension)
.offering_all()
.valid_if(
    |_, extend| (0..64).contains(&extend) && extend & 7 <= 4,
    "an extension such as `sxtw #2` is 8 times its kind, from 0 for `uxtb` to 7 for `sxtx`, plus a shift of up to 4",
);

/// The logarithm of the size that is accessed, by the operand that says whether to shift by it.
static ACCESS_SIZES: Examples<i64> = Examples::by_format(&[
    ("LDRBBroW", 4, 0),
    ("LDRBBroX", 4, 0),
    ("LDRHHroW", 4, 1),
    ("LDRHHroX", 4, 1),
    ("LDRWroW", 4, 2),
    ("LDRWroX", 4, 2),
    ("LDRXroW", 4, 3),
    ("LDRXroX", 4, 3),
    ("LDRQroW", 4, 4),
    ("LDRQroX", 4, 4),
]);

pub(super) fn of_register_offset(slot: Slot<'_>) -> Option<&'static Notation> {
    ACCESS_SIZES.find(slot).map(|_| &REGISTER_OFFSET)
}

/// Its meaning takes in the operand before it, which says whether the extension is signed.
const REGISTER_OFFSET: Notation = Notation::computed("Extension", 1, |slot, is_shifted| {
    let is_signed = slot.at(slot.index - 1).imm()? != 0;
    let kind = match (is_signed, slot.opcode_name.ends_with('W')) {
        (false, false) => "lsl",
        (false, true) => "uxtw",
        (true, false) => "sxtx",
        (true, true) => "sxtw",
    };
    match is_shifted {
        0 if kind == "lsl" => None,
        0 => Some(kind.into()),
        _ => Some(format!("{kind} #{}", ACCESS_SIZES.find(slot)?)),
    }
})
.named("do_shift")
.offering_all();
