//! The operand before a source that negates it, takes its magnitude, or selects its halves.
//!
//! What each bit does varies by instruction, so the tables have what the printer makes of each.

use super::constants::spell_constant;
use crate::analysis::operands::{Notation, Slot};
use crate::base::Sorting;

pub(super) const MODIFIERS: Notation = Notation::computed("Source modifiers", 31, spell_modifiers)
    .offering(|slot| {
        let printed: i64 = slot.switches().map(|switch| switch.bit).sum();
        (0..=printed).filter(|bits| bits & !printed == 0).collect()
    })
    .optional(|slot| slot.switches().filter(|it| it.is_usually_on).map(|it| it.bit).sum())
    .usual_if(|slot, bits| slot.switches().all(|switch| switch.is_usual_in(bits)));

/// From gfx940 on, a matrix product of doubles has no lane groups, and `blgp` negates its sources.
pub(super) const MATRIX_NEGATION: Notation =
    Notation::computed("Source modifiers", 7, |_, bits| {
        (1..8)
            .contains(&bits)
            .then(|| format!("neg:[{},{},{}]", bits & 1, bits >> 1 & 1, bits >> 2))
    })
    .offering_all();

/// The source as the modifiers change it, and then the lists in which it differs from the default.
fn spell_modifiers(slot: Slot<'_>, bits: i64) -> Option<String> {
    if !(0..32).contains(&bits) {
        return None;
    }
    let unusual = slot.switches().filter(|switch| !switch.is_usual_in(bits));
    let (mut lists, around): (Vec<_>, Vec<_>) =
        unusual.map(|switch| switch.text).partition(|text| text.contains('['));
    // Assembly has `op_sel` and `op_sel_hi` before `neg_lo` and `neg_hi`.
    lists.order_by_key(|list| list.starts_with("neg"));
    let mut words = if around.is_empty() { vec![] } else { vec![changed_source(slot, &around)?] };
    for list in lists {
        words.push(whole_list(slot, bits, list)?);
    }
    // The bit that selects the destination's half shares a list with the first source's.
    words.dedup();
    Some(words.join(" "))
}

/// Each of `around` has a `_` for what it encloses, and the outermost comes first.
fn changed_source(slot: Slot<'_>, around: &[&str]) -> Option<String> {
    let source = slot.sibling(slot.declared_name()?.strip_suffix("_modifiers")?)?;
    // `-1` would be another constant than the negation of 1.
    let around = if around == ["-_"] && source.imm().is_some() { &["neg(_)"] } else { around };
    Some(around.iter().rev().fold(source_text(source), |inner, outer| outer.replace('_', &inner)))
}

/// A list such as `neg_lo:[1,0]` has a place for each source, so the other modifiers fill it too.
fn whole_list(slot: Slot<'_>, bits: i64, own: &str) -> Option<String> {
    let name = own.split_inclusive(':').next()?;
    let mut list = own.replace('1', "0");
    for other in (0..slot.desc.operand_count()).map(|index| slot.at(index)) {
        for switch in other.switches().filter(|switch| switch.text.starts_with(name)) {
            let bits = if other.index == slot.index { Some(bits) } else { other.imm() };
            // A source that is not written yet will most likely have the usual modifiers.
            if bits.map_or(switch.is_usually_on, |bits| bits & switch.bit != 0) {
                let place = switch.text.find('1').filter(|&place| place < list.len())?;
                list.replace_range(place..=place, "1");
            }
        }
    }
    Some(list)
}

/// `v1`, `s[4:5]` or `4.0`, or its name while it has not been written.
fn source_text(source: Slot<'_>) -> String {
    let number = source.imm().map(|bits| {
        let spelled = spell_constant(source, bits);
        spelled
            .as_deref()
            .and_then(|text| text.split(' ').next())
            .map_or(bits.to_string(), String::from)
    });
    let register = source.register().map(|name| in_assembly(&name).unwrap_or(name));
    number.or(register).unwrap_or_else(|| source.declared_name().unwrap_or_default().into())
}

/// MIR's `vgpr0_vgpr1` is `v[0:1]`, and its `vgpr0_hi16` is `v0.h`.
fn in_assembly(register: &str) -> Option<String> {
    let (file, _) =
        register.split_once("gpr").filter(|(file, _)| matches!(*file, "v" | "s" | "a"))?;
    let parts: Vec<_> =
        register.split('_').map(|part| part.rsplit("gpr").next().unwrap_or(part)).collect();
    Some(match parts[..] {
        [only] => format!("{file}{only}"),
        [first, "lo16"] => format!("{file}{first}.l"),
        [first, "hi16"] => format!("{file}{first}.h"),
        [first, .., last] => format!("{file}[{first}:{last}]"),
        [] => return None,
    })
}
