//! The operand before a source that negates it, takes its magnitude, or selects its halves.

use super::constants::{self, spell_constant};
use super::{Encoding, is};
use crate::analysis::operands::{Notation, Slot};

const NEG: i64 = 1;
const ABS: i64 = 2;
const OP_SEL_0: i64 = 4;
const OP_SEL_1: i64 = 8;
const SEXT: i64 = 16;

pub(super) const MODIFIERS: Notation = Notation::computed("Source modifiers", 31, spell_modifiers)
    .offering_all()
    .usual_if(|slot, bits| bits == OP_SEL_1 && is_packed(slot));

/// Its modifiers apply to each half of a source.
fn is_packed(slot: Slot<'_>) -> bool {
    slot.sibling("neg_lo").is_some()
}

/// The source as the modifiers change it, and then LLVM's names for the bits that select halves.
fn spell_modifiers(slot: Slot<'_>, bits: i64) -> Option<String> {
    let source = slot.sibling(slot.declared_name()?.strip_suffix("_modifiers")?);
    if !(0..32).contains(&bits) || is_packed(slot) {
        return spell_packed(slot, bits);
    }
    let is_sdwa = is(slot, Encoding::SDWA);
    let is_integer = is_sdwa
        && !slot.opcode_name.contains("CNDMASK")
        && source.is_some_and(constants::is_integer);
    let applicable = match (is_sdwa, is_integer) {
        (_, true) => SEXT,
        (true, false) => NEG | ABS,
        (false, false) => NEG | ABS | OP_SEL_0 | OP_SEL_1,
    };
    let value = || source.map(source_text);
    let changed = match bits & (NEG | ABS | SEXT) {
        _ if bits & !applicable != 0 => return None,
        0 => None,
        SEXT => Some(format!("sext({})", value()?)),
        ABS => Some(format!("|{}|", value()?)),
        NEG if source?.imm().is_some() => Some(format!("neg({})", value()?)),
        NEG => Some(format!("-{}", value()?)),
        _ => Some(format!("-|{}|", value()?)),
    };
    let selects = [(OP_SEL_0, "OP_SEL_0"), (OP_SEL_1, "OP_SEL_1")].into_iter();
    let selects = selects.filter(|(bit, _)| bits & bit != 0).map(|(_, name)| name.to_owned());
    Some(changed.into_iter().chain(selects).collect::<Vec<_>>().join(" "))
}

/// Assembly lists each modifier for all the sources at once. These are the lists in which this
/// source differs from the default. Dot products and matrices give the bits other meanings.
fn spell_packed(slot: Slot<'_>, bits: i64) -> Option<String> {
    let sources = ["src0_modifiers", "src1_modifiers", "src2_modifiers"].into_iter();
    let sources = sources.filter_map(|name| slot.sibling(name));
    let all =
        sources.map(|source| if source.index == slot.index { Some(bits) } else { source.imm() });
    let all: Vec<_> = all.collect::<Option<_>>()?;
    let lists = [("op_sel", OP_SEL_0), ("op_sel_hi", OP_SEL_1), ("neg_lo", NEG), ("neg_hi", ABS)];
    let spell = |&(name, bit): &(&str, i64)| {
        let flags: Vec<_> =
            all.iter().map(|bits| if bits & bit == 0 { "0" } else { "1" }).collect();
        format!("{name}:[{}]", flags.join(","))
    };
    let changed = lists.iter().filter(|(_, bit)| (bits ^ OP_SEL_1) & bit != 0).map(spell);
    (slot.opcode_name.starts_with("V_PK_") && (0..16).contains(&bits))
        .then(|| changed.collect::<Vec<_>>().join(" "))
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
