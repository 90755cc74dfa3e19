//! The operands of the scalar instructions that control a wave.

use crate::analysis::operands::{Notation, Slot, integer_in};

pub(super) const MESSAGE: Notation = Notation::vocabulary("Message", "sendmsg");

/// The vocabulary spells whole registers, whose width field is all ones.
const WHOLE: i64 = 31 << 11;

/// From the bottom: six bits for the register, five for an offset, and five for a width less one.
pub(super) const HARDWARE_REGISTER: Notation =
    Notation::computed("Hardware register", -1, |slot, field| {
        let (id, offset, width) = (field & 63, field >> 6 & 31, (field >> 11 & 31) + 1);
        let register = register_name(slot, id).map_or(id.to_string(), String::from);
        let part =
            if (offset, width) == (0, 32) { String::new() } else { format!(", {offset}, {width}") };
        (-0x8000..=0xFFFF).contains(&field).then(|| format!("hwreg({register}{part})"))
    })
    .parsed(parse_hardware_register)
    .offering(|slot| {
        (0..64).filter(|&id| register_name(slot, id).is_some()).map(|id| WHOLE | id).collect()
    });

fn register_name(slot: Slot<'_>, id: i64) -> Option<&'static str> {
    slot.word("hwreg", WHOLE | id)?.strip_prefix("hwreg(")?.strip_suffix(')')
}

fn parse_hardware_register(slot: Slot<'_>, text: &str) -> Option<i64> {
    let inside = text.trim().trim_start_matches("hwreg(").trim_end_matches(')');
    let parts: Vec<_> = inside.split(',').map(str::trim).collect();
    let within = |text, least, most| {
        integer_in(text).filter(|it| (least..=most).contains(it)).map(|it| it as i64)
    };
    let is_named =
        |&id: &i64| register_name(slot, id).is_some_and(|name| name.eq_ignore_ascii_case(parts[0]));
    let id = within(parts[0], 0, 63).or_else(|| (0..64).find(is_named))?;
    match parts[1..] {
        [] => Some(WHOLE | id),
        [offset, width] => {
            Some((within(width, 1, 32)? - 1) << 11 | within(offset, 0, 31)? << 6 | id)
        }
        _ => None,
    }
}

const DEPENDENCIES: [&str; 12] = [
    "NO_DEP",
    "VALU_DEP_1",
    "VALU_DEP_2",
    "VALU_DEP_3",
    "VALU_DEP_4",
    "TRANS32_DEP_1",
    "TRANS32_DEP_2",
    "TRANS32_DEP_3",
    "FMA_ACCUM_CYCLE_1",
    "SALU_CYCLE_1",
    "SALU_CYCLE_2",
    "SALU_CYCLE_3",
];
const SKIPS: [&str; 6] = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];

/// Each field's name, value and words.
fn delay_fields(delay: i64) -> [(&'static str, usize, &'static [&'static str]); 3] {
    let delay = delay as usize;
    [
        ("instid0", delay & 15, &DEPENDENCIES),
        ("instskip", delay >> 4 & 7, &SKIPS),
        ("instid1", delay >> 7, &DEPENDENCIES),
    ]
}

pub(super) const DELAY: Notation = Notation::computed("Delay", 0x7FF, |_, delay| {
    let set = delay_fields(delay).into_iter().filter(|&(_, value, _)| value != 0);
    Some(set.map(|(name, value, words)| format!("{name}({})", words[value])).collect::<Vec<_>>().join(" | "))
})
.offering(|_| (1..DEPENDENCIES.len() as i64).collect())
.valid_if(
    |_, delay| delay_fields(delay).iter().all(|(_, value, words)| *value < words.len()),
    "it has the fields of `instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)`, with 12, 6 and 12 values",
);
