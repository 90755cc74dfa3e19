//! What the numbers in an instruction mean.

use super::addresses;
use crate::analysis::operands::{Decoded, OperandRules, Slot, address_part};
use crate::model::Instr;

pub(super) const RULES: OperandRules = OperandRules { name, decode, ..OperandRules::DEFAULT };

fn name(slot: Slot<'_>) -> Option<&'static str> {
    let address = addresses::address(slot.instr?)?;
    let parts = [
        (Some(address.base), "base"),
        (address.index, "index"),
        (Some(address.displacement), "disp"),
    ];
    parts.into_iter().find(|part| part.0 == Some(slot.index)).map(|part| part.1)
}

fn decode(instr: Instr<'_>) -> Vec<Decoded> {
    address(instr).into_iter().collect()
}

/// As VE's assembly has it: `displacement(index, base)`.
fn address(instr: Instr<'_>) -> Option<Decoded> {
    let address = addresses::address(instr)?;
    let part = |index| address_part(instr, index);
    let registers = match (address.index.and_then(part), part(address.base)) {
        (None, None) => String::new(),
        (Some(index), None) => format!("({index})"),
        (None, Some(base)) if address.index.is_none() => format!("({base})"),
        (index, Some(base)) => format!("({}, {base})", index.unwrap_or_default()),
    };
    let text = part(address.displacement).unwrap_or("0".into()) + &registers;
    Some(Decoded {
        operands: address.base..=address.displacement,
        what: "Address",
        text,
        is_obvious: registers.is_empty(),
    })
}
