//! The counters that a wait packs into its one operand. A counter with all its bits set is not
//! waited for.

use crate::model::Environment;
use crate::syntax::quoted;
use crate::targets::amdgpu::verifier::cpu;

#[derive(Clone, Copy)]
pub(in crate::targets::amdgpu) struct Counter {
    /// As MIR spells it.
    pub name: &'static str,
    /// Its bits in the operand. They need not be adjacent, and are none if the CPU lacks it.
    pub mask: u16,
}

impl Counter {
    /// The count that means "do not wait".
    pub fn all_ones(self) -> u32 {
        (1 << self.mask.count_ones()) - 1
    }

    /// Spreads a count over its bits.
    pub fn encode(self, count: u32) -> u16 {
        self.places().enumerate().map(|(bit, place)| (count as u16 >> bit & 1) << place).sum()
    }

    pub fn decode(self, operand: u16) -> u32 {
        self.places().enumerate().map(|(bit, place)| u32::from(operand >> place & 1) << bit).sum()
    }

    fn places(self) -> impl Iterator<Item = u32> {
        (0..16).filter(move |place| self.mask >> place & 1 == 1)
    }
}

/// The counters of a wait, or nothing for another opcode. An unknown CPU is taken to be the newest.
pub(in crate::targets::amdgpu) fn counters(
    env: &Environment,
    opcode: &str,
) -> Option<Vec<Counter>> {
    let has = |feature| !env.knows_subtarget() || env.subtarget.has_feature(feature);
    let mask_if = |feature, mask| if has(feature) { mask } else { 0 };
    let counters: &[_] = match opcode {
        "S_WAITCNT" | "S_WAITCNT_soft" if has("gfx11-insts") => {
            &[("Vmcnt", 0xFC00), ("Expcnt", 0x0007), ("Lgkmcnt", 0x03F0)]
        }
        "S_WAITCNT" | "S_WAITCNT_soft" => &[
            ("Vmcnt", 0x000F | mask_if("gfx9-insts", 0xC000)),
            ("Expcnt", 0x0070),
            ("Lgkmcnt", 0x0F00 | mask_if("gfx10-insts", 0x3000)),
        ],
        "S_WAIT_LOADCNT_DSCNT" => &[
            ("Loadcnt", mask_if("gfx12-insts", 0x3F00)),
            ("Dscnt", mask_if("gfx12-insts", 0x003F)),
        ],
        "S_WAITCNT_DEPCTR" => &[
            ("VaVdst", 0xF000),
            ("VaSdst", 0x0E00),
            ("VaSsrc", 0x0100),
            ("HoldCnt", mask_if("gfx10-3-insts", 0x0080)),
            ("VmVsrc", 0x001C),
            ("VaVcc", 0x0002),
            ("SaSdst", 0x0001),
        ],
        _ => return None,
    };
    Some(counters.iter().map(|&(name, mask)| Counter { name, mask }).collect())
}

/// The operand that `AllOff`, or a list such as `Vmcnt_0_Lgkmcnt_1`, stands for.
pub(in crate::targets::amdgpu) fn read(
    env: &Environment,
    counters: &[Counter],
    word: &str,
) -> Result<i64, String> {
    let mut value = counters.iter().fold(0, |all, counter| all | counter.mask);
    let mut rest = if word == "AllOff" { "" } else { word };
    while !rest.is_empty() {
        let (name, after) = rest.split_once('_').unwrap_or((rest, ""));
        let Some(counter) = counters.iter().find(|counter| counter.name == name) else {
            let names: Vec<_> = counters.iter().map(|counter| counter.name).collect();
            return Err(format!("{} is not a counter here ({})", quoted(name), names.join(", ")));
        };
        if counter.mask == 0 {
            return Err(format!("{} has no counter `{name}`", cpu(env)));
        }
        let (digits, after) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        let Some(count) = digits.parse().ok().filter(|&count| count < counter.all_ones()) else {
            return Err(format!(
                "`{name}` takes a count from 0 to {}, as in `{name}_0`; leave it out not to wait",
                counter.all_ones() - 1
            ));
        };
        value = value & !counter.mask | counter.encode(count);
        rest = after.strip_prefix('_').unwrap_or(after);
    }
    Ok(value.into())
}
