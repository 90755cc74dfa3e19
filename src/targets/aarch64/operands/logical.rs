//! Logical immediates: a run of ones, rotated within an element that is repeated to fill the register.

use crate::analysis::operands::{Notation, Slot, integer_in};

pub(super) const WORD: Notation = logical::<32>(
    "it must be one run of ones, rotated and repeated every 2, 4, 8, 16 or 32 bits; its encoding is below 4096",
);

pub(super) const DOUBLE_WORD: Notation = logical::<64>(
    "it must be one run of ones, rotated and repeated every 2, 4, 8, 16, 32 or 64 bits",
);

const LAST_ENCODING: i64 = 0x1FFF;

const fn logical<const BITS: u32>(rule: &'static str) -> Notation {
    Notation::computed("Logical immediate", -1, |_, encoding| {
        Some(format!("#{:#x}", decode(encoding, BITS)?))
    })
    .named("logical_imm")
    .parsed(encode::<BITS>)
    .valid_if(|_, encoding| decode(encoding, BITS).is_some(), rule)
}

/// From the top, the encoding has the fields N, `immr` and `imms`.
fn decode(encoding: i64, bits: u32) -> Option<u64> {
    let encoding = u32::try_from(encoding).ok().filter(|_| encoding <= LAST_ENCODING)?;
    let (rotation, imms) = (encoding >> 6 & 63, encoding & 63);
    // N and the leading ones of `imms` give the size of an element, and the rest counts its ones.
    let size = 1 << ((encoding >> 12) << 6 | (!imms & 63)).checked_ilog2()?;
    let ones = (imms & (size - 1)) + 1;
    if size > bits || ones == size {
        return None;
    }
    let run = (1u64 << ones) - 1;
    let repeated = (0..64 / size).fold(0, |all, element| all | run << (element * size));
    Some(repeated.rotate_right(rotation) & (u64::MAX >> (64 - bits)))
}

fn encode<const BITS: u32>(_: Slot<'_>, text: &str) -> Option<i64> {
    let value = integer_in(text).filter(|value| (-(1 << (BITS - 1))..1 << BITS).contains(value))?;
    let value = value as u64 & (u64::MAX >> (64 - BITS));
    (0..=LAST_ENCODING).find(|&encoding| decode(encoding, BITS) == Some(value))
}
