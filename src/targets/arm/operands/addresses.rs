//! The addressing modes that pack a sign, and perhaps a shift, with their offset.

use super::shifts;
use crate::analysis::operands::{Notation, Slot};

fn sign(mode: i64, bit: u32) -> &'static str {
    if mode >> bit & 1 == 1 { "-" } else { "" }
}

/// The operand before the mode, unless that is `$noreg`.
fn offset_register(slot: Slot<'_>) -> Option<String> {
    slot.at(slot.index.checked_sub(1)?).register()
}

/// Words and unsigned bytes: 12 bits of offset or shift amount, the sign, and the kind of shift.
/// Two more bits say when the base is updated, as the opcode does too.
pub(super) const MODE_2: Notation = Notation::computed("Offset", 0xFFFF, |slot, mode| {
    let (sign, number) = (sign(mode, 12), Some(mode & 0xFFF).filter(|_| mode >> 18 == 0)?);
    let Some(register) = offset_register(slot) else { return Some(format!("#{sign}{number}")) };
    Some(match &*shifts::spell(mode >> 13 & 7, number)? {
        "" | "lsl #0" => format!("{sign}{register}"),
        shift => format!("{sign}{register}, {shift}"),
    })
})
.named("offset")
.usual_if(|_, mode| mode == 0)
.explained("it takes a number from `#-4095` to `#4095`, or its register with a sign and a shift");

/// Halves, signed bytes and pairs: 8 bits of offset and the sign.
pub(super) const MODE_3: Notation = Notation::computed("Offset", 511, |slot, mode| {
    let offset = offset_register(slot);
    let sign = Some(sign(mode, 8)).filter(|_| mode >> 11 == 0)?;
    Some(offset.map_or(format!("#{sign}{}", mode & 255), |register| format!("{sign}{register}")))
})
.named("offset")
.usual_if(|_, mode| (0..256).contains(&mode))
.explained("it takes a number from `#-255` to `#255`, or its register with a sign");

/// Floating-point registers: 8 bits of offset in words, and the sign.
pub(super) const MODE_5: Notation = mode_5(
    |_, mode| Some(format!("#{}{}", sign(mode, 8), 4 * (mode & 255))),
    "a multiple of 4 up to 1020 is written as a quarter of it, plus 256 if it is negative",
);

pub(super) const MODE_5_HALF: Notation = mode_5(
    |_, mode| Some(format!("#{}{}", sign(mode, 8), 2 * (mode & 255))),
    "a multiple of 2 up to 510 is written as half of it, plus 256 if it is negative",
);

const fn mode_5(spell: fn(Slot<'_>, i64) -> Option<String>, rule: &'static str) -> Notation {
    Notation::computed("Offset", 511, spell)
        .named("offset")
        .usual_if(|_, mode| mode == 0)
        .valid_if(|_, mode| (0..512).contains(&mode), rule)
}
