//! What an operand is called, and what its number means.

use super::markdown::{Card, code};
use crate::analysis::operands::Slot;
use crate::ide::encoded::{describe_operands, operand_rules};
use crate::ide::signature_help::operand_type;
use crate::model::{Instr, OperandKind, Reg};
use crate::tables::{Mask, PhysReg};

/// Adds to the card of the register, block or object that stands in this operand.
pub(super) fn add_name(instr: Instr<'_>, index: usize, card: &mut Card) {
    if let Some(name) = describe_operands(instr).name(index) {
        card.item("operand", format_args!("{} of {}", code(name), code(instr.name)));
    }
}

/// For an operand that names nothing with a card of its own.
pub(super) fn operand(instr: Instr<'_>, index: usize) -> Option<Card> {
    let number = match instr.kind(index)? {
        OperandKind::Mask(mask) => return Some(register_mask(instr, mask)),
        OperandKind::Immediate(value) | OperandKind::Integer { value, .. } => Some(value),
        _ => None,
    };
    let (env, description) = (&instr.function.env, describe_operands(instr));
    let (name, meaning) = (description.name(index), description.meaning(index));
    if number.is_none() && name.is_none() && meaning.is_none() {
        return None;
    }
    let mut card = Card::default();
    if let Some(decoded) = meaning {
        card.line(format_args!("{}: {}", decoded.what, code(&decoded.text)));
    }
    let role = match name {
        Some(name) => format!(", {}", code(name)),
        None => format!(" ({})", operand_type(env, instr.opcode?, index)),
    };
    let value = number.map_or(String::new(), |value| {
        format!(": {value} = `{}{:#x}`", if value < 0 { "-" } else { "" }, value.unsigned_abs())
    });
    card.line(format_args!("Operand {index} of {}{role}{value}", code(instr.name)));
    if Slot::in_well_formed(instr, operand_rules(env))
        .is_some_and(|it| it.at(index).encoded().is_some())
    {
        card.line("Rename this number to encode another value.");
    }
    Some(card)
}

fn register_mask(instr: Instr<'_>, mask: Mask) -> Card {
    let (function, target) = (instr.function, instr.function.env.target);
    let mut card = Card::default();
    card.line("Register mask: the call clobbers every register that is not listed");
    let is_outermost = |&register: &PhysReg| {
        !target.super_registers(register).any(|outer| target.preserves(mask, outer))
    };
    let preserved = target.preserved_registers(mask).filter(is_outermost);
    card.names("preserves", preserved.map(|register| function.reg_name(Reg::Physical(register))));
    card
}
