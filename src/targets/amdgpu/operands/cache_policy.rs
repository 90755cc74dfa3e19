//! The cache policy of a memory instruction: separate bits up to gfx11, and from gfx12 on a
//! temporal hint and a scope.

use super::{Encoding, is};
use crate::analysis::operands::{Notation, Slot};
use crate::syntax::Change;
use crate::tables::InstrFlags;

pub(super) const POLICY: Notation = Notation::computed("Cache policy", 63, spell).parsed(parse_scaled).offering_all().optional(|_| 0).valid_if(
    // From gfx12 on, each generation adds bits.
    |slot, policy| policy & !0b10111 == 0 || slot.has_feature("gfx12-insts"),
    "it takes the flags that the CPU has among `glc`, `slc`, `dlc` and `scc`, which are 1, 2, 4 and 16, or from gfx12 on a `th:` and a `scope:`",
);

const NON_VOLATILE: i64 = 1 << 5;
const SCALE_OFFSET: i64 = 1 << 11;

fn has_gfx1250_bits(slot: Slot<'_>) -> bool {
    slot.has_feature("gfx1250-insts")
        && slot.env.chosen_release_has(Change::AmdgpuGfx1250CachePolicy)
}

fn parse_scaled(slot: Slot<'_>, text: &str) -> Option<i64> {
    match text.trim().strip_prefix("scale_offset").filter(|_| has_gfx1250_bits(slot))? {
        "" => Some(SCALE_OFFSET),
        rest => Some(
            SCALE_OFFSET
                | POLICY
                    .encode(slot, Some(rest).filter(|it| !it.contains("scale_offset"))?)
                    .ok()?,
        ),
    }
}

fn spell(slot: Slot<'_>, policy: i64) -> Option<String> {
    let words = match policy {
        _ if has_gfx1250_bits(slot) && policy & !(SCALE_OFFSET | NON_VOLATILE | 31) == 0 => {
            let word = |bit, word: &str| (policy & bit != 0).then(|| word.to_owned());
            let rest = hint_and_scope(slot, policy & 31)?;
            word(SCALE_OFFSET, "scale_offset")
                .into_iter()
                .chain(rest)
                .chain(word(NON_VOLATILE, "nv"))
                .collect()
        }
        0..32 if slot.has_feature("gfx12-insts") => hint_and_scope(slot, policy)?,
        0..32 => bits(slot, policy),
        _ => return None,
    };
    Some(words.join(" "))
}

/// A bit that the CPU lacks has no effect, and is not printed.
fn bits(slot: Slot<'_>, policy: i64) -> Vec<String> {
    let is_gfx940 = slot.has_feature("gfx940-insts");
    let bits = [
        (1, true, if is_gfx940 && !is(slot, Encoding::SMEM) { "sc0" } else { "glc" }),
        (2, true, if is_gfx940 { "nt" } else { "slc" }),
        (4, slot.has_feature("gfx10-insts"), "dlc"),
        (16, slot.has_feature("gfx90a-insts"), if is_gfx940 { "sc1" } else { "scc" }),
    ];
    bits.into_iter()
        .filter(|&(bit, exists, _)| exists && policy & bit != 0)
        .map(|bit| bit.2.into())
        .collect()
}

fn hint_and_scope(slot: Slot<'_>, policy: i64) -> Option<Vec<String>> {
    let (hint, scope) = (policy & 7, ["CU", "SE", "DEV", "SYS"][policy as usize >> 3]);
    let mut words = Vec::new();
    if hint != 0 {
        words.push(format!("th:TH_{}", temporal_hint(slot, hint, scope)?));
    }
    if scope != "CU" {
        words.push(format!("scope:SCOPE_{scope}"));
    }
    Some(words)
}

fn temporal_hint(slot: Slot<'_>, hint: i64, scope: &str) -> Option<String> {
    if is(slot, Encoding::ATOMIC) {
        let name = match hint {
            1 => "RETURN",
            2 => "NT",
            3 => "NT_RETURN",
            _ if !matches!(scope, "DEV" | "SYS") => return None,
            4 | 5 => "CASCADE_RT",
            _ => "CASCADE_NT",
        };
        return Some(format!("ATOMIC_{name}"));
    }
    // A copy between memories counts as a load, unless it is one of the stores from the LDS.
    let is_store = slot.desc.is(InstrFlags::MAY_STORE)
        && (!slot.desc.is(InstrFlags::MAY_LOAD) || slot.opcode_name.contains("_FROM_LDS"));
    let name = match hint {
        1 => "NT",
        2 => "HT",
        3 if scope == "SYS" => "BYPASS",
        3 if is_store => "WB",
        3 => "LU",
        4 => "NT_RT",
        5 => "RT_NT",
        6 => "NT_HT",
        _ => Some("NT_WB").filter(|_| is_store)?,
    };
    Some(format!("{}_{name}", if is_store { "STORE" } else { "LOAD" }))
}
