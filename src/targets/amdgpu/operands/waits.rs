//! The waits that pack several counters into one operand.

use crate::analysis::operands::{Notation, Slot};
use crate::base::Sorting;
use crate::targets::amdgpu::loading::wait_counts::{self, Counter};

pub(super) fn is_packed(opcode: &str) -> bool {
    matches!(
        opcode,
        "S_WAITCNT"
            | "S_WAITCNT_soft"
            | "S_WAITCNT_DEPCTR"
            | "S_WAIT_LOADCNT_DSCNT"
            | "S_WAIT_STORECNT_DSCNT"
    )
}

pub(super) const COUNTS: Notation =
    Notation::computed("Wait", -1, spell).parsed(parse).offering(|slot| {
        let masks: Vec<_> = counters(slot).iter().map(|(_, counter)| counter.mask).collect();
        let all: u16 = masks.iter().sum();
        masks.iter().map(|mask| i64::from(all & !mask)).chain([0]).collect()
    });

/// With the names that assembly gives them, and in its order.
fn counters(slot: Slot<'_>) -> Vec<(String, Counter)> {
    let is_store = slot.opcode_name == "S_WAIT_STORECNT_DSCNT";
    let layout = if is_store { "S_WAIT_LOADCNT_DSCNT" } else { slot.opcode_name };
    let mut counters = wait_counts::counters(slot.env, layout).unwrap_or_default();
    counters.retain(|counter| counter.mask != 0);
    let order = ["HoldCnt", "SaSdst", "VaVdst", "VaSdst", "VaSsrc", "VaVcc", "VmVsrc"];
    counters.order_by_key(|counter| order.iter().position(|name| *name == counter.name));
    let in_assembly = |name: &str| match name.rfind(char::is_uppercase) {
        Some(second @ 1..) => {
            format!("depctr_{}_{}", &name[..second], &name[second..]).to_lowercase()
        }
        _ if is_store && name == "Loadcnt" => "storecnt".into(),
        _ => name.to_lowercase(),
    };
    counters.into_iter().map(|counter| (in_assembly(counter.name), counter)).collect()
}

/// A counter that is not waited for is left out, unless all are.
fn spell(slot: Slot<'_>, operand: i64) -> Option<String> {
    let operand = Some(operand as u16).filter(|_| (-0x8000..=0xFFFF).contains(&operand))?;
    let mut counters = counters(slot);
    let waits = |(_, counter): &(String, Counter)| counter.decode(operand) != counter.all_ones();
    if counters.iter().any(waits) {
        counters.retain(waits);
    }
    let counts =
        counters.iter().map(|(name, counter)| format!("{name}({})", counter.decode(operand)));
    Some(counts.collect::<Vec<_>>().join(" "))
}

fn parse(slot: Slot<'_>, text: &str) -> Option<i64> {
    let counters = counters(slot);
    let mut operand: u16 = counters.iter().map(|(_, counter)| counter.mask).sum();
    for wait in text.trim().strip_suffix(')')?.split(')') {
        let (name, count) = wait.trim_start_matches([' ', ',', '&']).split_once('(')?;
        let (_, counter) =
            counters.iter().find(|entry| entry.0.eq_ignore_ascii_case(name.trim()))?;
        let count = count.trim().parse().ok().filter(|&count| count <= counter.all_ones())?;
        operand = operand & !counter.mask | counter.encode(count);
    }
    Some(operand.into())
}
