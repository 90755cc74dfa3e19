//! What AArch64 has kept of ARM's encodings.

use crate::analysis::operands::{Notation, Slot, integer_in};
use crate::tables::Position;

pub(crate) const CONDITIONS: [&str; 16] = [
    "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv",
];

/// An assembler also takes `cs` and `cc`, after the carry flag.
pub(crate) fn carry_condition(_: Slot<'_>, text: &str) -> Option<i64> {
    [("cs", 2), ("cc", 3)]
        .into_iter()
        .find(|it| text.trim().eq_ignore_ascii_case(it.0))
        .map(|it| it.1)
}

pub(crate) const BARRIER: Notation =
    Notation::vocabulary("Barrier", "barrier").named("barrier").valid_if(
        |_, option| (0..16).contains(&option),
        "an option such as `ish` or `sy` is a number from 0 to 15",
    );

pub(crate) const INSTRUCTION_BARRIER: Notation =
    Notation::vocabulary("Barrier", "isb").named("barrier");

/// A number that is printed multiplied by the size of what it counts.
pub(crate) const fn scaled(what: &'static str) -> Notation {
    Notation::computed(what, -1, spell_scaled)
        .parsed(parse_scaled)
        .explained("it must be a multiple of the size that the instruction counts in, and not negative in 16-bit Thumb")
        .usual_if(|slot, number| number == 0 || slot.format().is_some_and(|it| it.scale == 1))
}

pub(crate) fn is_offset(slot: Slot<'_>) -> bool {
    slot.format().is_some_and(|it| matches!(it.position, Position::Offset | Position::VectorOffset))
}

fn spell_scaled(slot: Slot<'_>, number: i64) -> Option<String> {
    // ARM writes an offset of -0 as the least 32-bit number, and other large ones do not fit.
    let format =
        slot.format().filter(|_| number.unsigned_abs() < 1 << 24 && takes_sign_of(slot, number))?;
    let unit = if format.position == Position::VectorOffset { ", mul vl" } else { "" };
    Some(format!("#{}{unit}", number * format.scale))
}

fn parse_scaled(slot: Slot<'_>, text: &str) -> Option<i64> {
    let text = text.trim().trim_end_matches("mul vl").trim_end_matches([' ', ',']);
    let (value, scale) = (i64::from(i32::try_from(integer_in(text)?).ok()?), slot.format()?.scale);
    (value.checked_rem(scale)? == 0 && takes_sign_of(slot, value)).then(|| value / scale)
}

/// The 16-bit Thumb instructions, such as `tLDRi`, count only upwards from a register.
fn takes_sign_of(slot: Slot<'_>, number: i64) -> bool {
    let is_narrow = matches!(slot.opcode_name.as_bytes(), [b't', b'A'..=b'Z', ..]);
    number >= 0 || !is_narrow
}

pub(crate) const FLOAT_RULE: &str =
    "its 8 bits stand for ±n/16 × 2^e, with n from 16 to 31 and e from -3 to 4";

/// A sign, three bits of exponent and four of fraction.
pub(crate) fn float_of(bits: i64) -> f64 {
    let exponent = ((bits >> 4 & 7) ^ 4) - 3;
    let magnitude = (16 + (bits & 15)) as f64 / 16.0 * 2f64.powi(exponent as i32);
    if bits & 0x80 == 0 { magnitude } else { -magnitude }
}
