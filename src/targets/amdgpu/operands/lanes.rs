//! Which lanes DPP reads from, and which part of a register SDWA takes.

use super::knows_cpu;
use crate::analysis::operands::{Notation, Slot};

pub(super) const DPP_CONTROL: Notation = Notation::computed("DPP control", 0x16F, dpp_control)
    // The 256 permutations would crowd the others out of a short list.
    .offering(|_| (0x101..=0x16F).chain(0..=0xFF).collect());

fn dpp_control(slot: Slot<'_>, control: i64) -> Option<String> {
    let has = |feature| knows_cpu(slot) && slot.has_feature(feature);
    let is_before_gfx10 = knows_cpu(slot) && !slot.has_feature("gfx10-insts");
    let (name, amount) = match (control >> 4, control & 15) {
        (0..=0xF, _) => return Some(format!("quad_perm:[{}]", selectors(control, 4, 2))),
        (0x10, amount @ 1..) => ("row_shl", amount),
        (0x11, amount @ 1..) => ("row_shr", amount),
        (0x12, amount @ 1..) => ("row_ror", amount),
        (0x13, 0) if is_before_gfx10 => ("wave_shl", 1),
        (0x13, 4) if is_before_gfx10 => ("wave_rol", 1),
        (0x13, 8) if is_before_gfx10 => ("wave_shr", 1),
        (0x13, 12) if is_before_gfx10 => ("wave_ror", 1),
        (0x14, 0) => return Some("row_mirror".into()),
        (0x14, 1) => return Some("row_half_mirror".into()),
        (0x14, 2) if is_before_gfx10 => ("row_bcast", 15),
        (0x14, 3) if is_before_gfx10 => ("row_bcast", 31),
        (0x15, lane) if has("gfx90a-insts") => ("row_newbcast", lane),
        (0x15, lane) if has("gfx10-insts") => ("row_share", lane),
        (0x16, mask) if has("gfx10-insts") => ("row_xmask", mask),
        _ => return None,
    };
    Some(format!("{name}:{amount}"))
}

/// `count` fields of `bits` bits, from the bottom.
fn selectors(number: i64, count: u32, bits: u32) -> String {
    let fields = (0..count).map(|place| (number >> (place * bits) & ((1 << bits) - 1)).to_string());
    fields.collect::<Vec<_>>().join(",")
}

pub(super) const DPP8: Notation = Notation::computed("DPP lanes", -1, |_, lanes| {
    (lanes >> 24 == 0).then(|| format!("dpp8:[{}]", selectors(lanes, 8, 3)))
})
.parsed(|_, text| {
    let list = text.trim().trim_start_matches("dpp8:").strip_prefix('[')?.strip_suffix(']')?;
    let lane = |digit: &str| digit.trim().parse().ok().filter(|lane| (0..8).contains(lane));
    let lanes: Vec<i64> = list.split(',').map(lane).collect::<Option<_>>()?;
    (lanes.len() == 8).then(|| lanes.iter().rev().fold(0, |all, lane| all << 3 | lane))
})
.explained("it takes eight lanes from 0 to 7, as in `dpp8:[7,6,5,4,3,2,1,0]`");

const WHOLE_REGISTER: i64 = 6;

pub(super) const SDWA_SELECT: Notation =
    Notation::computed("Selection", WHOLE_REGISTER, |slot, part| {
        let parts = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
        Some(format!("{}:{}", slot.declared_name()?, parts[part as usize]))
    })
    .offering_all()
    .usual_if(|_, part| part == WHOLE_REGISTER)
    .valid_if(
        |_, part| (0..=WHOLE_REGISTER).contains(&part),
        "`BYTE_0` to `BYTE_3`, `WORD_0`, `WORD_1` and `DWORD` are 0 to 6",
    );

pub(super) const SDWA_UNUSED: Notation = Notation::words(
    "Treatment of unused bits",
    &["dst_unused:UNUSED_PAD", "dst_unused:UNUSED_SEXT", "dst_unused:UNUSED_PRESERVE"],
)
.usual_if(|_, treatment| treatment == 0)
.valid_if(
    |_, treatment| (0..3).contains(&treatment),
    "`UNUSED_PAD`, `UNUSED_SEXT` and `UNUSED_PRESERVE` are 0, 1 and 2",
);
