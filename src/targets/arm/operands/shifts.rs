//! The shifts that an instruction applies to one of its registers.

use crate::analysis::operands::{Notation, Slot};

/// By the low three bits of a shift, above which is its amount.
const KINDS: [&str; 6] = ["", "asr", "lsl", "lsr", "ror", "rrx"];

pub(super) fn spell(kind: i64, amount: i64) -> Option<String> {
    match (*KINDS.get(kind as usize)?, amount) {
        ("", _) => Some(String::new()),
        ("rrx", _) => Some("rrx".into()),
        (kind @ ("asr" | "lsr"), 0 | 32) => Some(format!("{kind} #32")),
        ("ror", 0) => None,
        (kind, 0..32) => Some(format!("{kind} #{amount}")),
        _ => None,
    }
}

fn is_valid(_: Slot<'_>, shift: i64) -> bool {
    let (kind, amount) = (KINDS.get(shift as usize & 7), shift >> 3);
    match kind.copied() {
        Some("asr" | "lsr") => (0..=32).contains(&amount),
        Some("lsl") => (0..32).contains(&amount),
        Some("ror") => (1..32).contains(&amount),
        Some(_) => amount == 0,
        None => false,
    }
}

pub(super) const BY_NUMBER: Notation = Notation::computed("Shift", 255, |_, shift| spell(shift & 7, shift >> 3))
    .named("shift")
    .offering_all()
    .usual_if(|_, shift| shift == 2)
    .valid_if(is_valid, "a shift such as `lsl #3` is 8 times its amount, plus 1 for `asr`, 2 for `lsl`, 3 for `lsr`, 4 for `ror` or 5 for `rrx`");

pub(super) const BY_REGISTER: Notation = Notation::computed("Shift", 4, |slot, shift| {
    let kind = KINDS.get(shift as usize).filter(|_| (1..=4).contains(&shift))?;
    Some(
        slot.at(slot.index - 1)
            .register()
            .map_or(kind.to_string(), |amount| format!("{kind} {amount}")),
    )
})
.named("shift")
.offering_all()
.parsed(|_, text| (1..=4).find(|&kind| KINDS[kind as usize] == text.trim()))
.valid_if(
    |_, shift| (0..=5).contains(&shift),
    "a shift by a register is 1 for `asr`, 2 for `lsl`, 3 for `lsr` or 4 for `ror`",
);

pub(super) const LEFT: Notation = Notation::computed("Shift", 31, |_, amount| spell(2, amount))
    .named("shift")
    .usual_if(|_, amount| amount == 0)
    .valid_if(
        |slot, amount| (0..if slot.opcode_name.contains("PKH") { 32 } else { 4 }).contains(&amount),
        "it is `lsl` by up to 3 in an address, and by up to 31 elsewhere",
    );

pub(super) const RIGHT: Notation =
    Notation::computed("Shift", 31, |_, amount| spell(1, amount)).named("shift");

/// Bit 5 tells `asr` from `lsl`.
pub(super) const BEFORE_SATURATION: Notation = Notation::computed("Shift", 63, |_, shift| {
    spell(if shift & 32 == 0 { 2 } else { 1 }, shift & 31).filter(|_| (0..64).contains(&shift))
})
.named("shift")
.offering_all()
.usual_if(|_, shift| shift == 0);

pub(super) const BYTE_ROTATION: Notation =
    Notation::words("Rotation", &["", "ror #8", "ror #16", "ror #24"])
        .named("rot")
        .optional(|_| 0)
        .valid_if(
            |_, bytes| (0..4).contains(&bytes),
            "`ror #8`, `ror #16` and `ror #24` are 1, 2 and 3",
        );
