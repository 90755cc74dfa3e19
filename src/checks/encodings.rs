//! Numbers that encode nothing. llc loads them, and then crashes or emits another instruction.

use super::Verdict;
use super::verdict::fail;
use crate::analysis::operands::{OperandRules, Slot};
use crate::base::declare_codes;
use crate::model::Instr;

declare_codes! {
    INVALID_ENCODING: Warning = "invalid-encoding";
}

pub(super) fn check(instr: Instr<'_>, rules: &OperandRules) -> Verdict {
    let may_be_invalid = |value| value != 0 || (rules.may_refuse_zero)(instr.name);
    let operands = instr.operands().iter().enumerate();
    let mut numbers =
        operands.filter(|(_, operand)| operand.imm().is_some_and(may_be_invalid)).peekable();
    let Some(first) = numbers.peek().and_then(|_| Slot::in_well_formed(instr, rules)) else {
        return Ok(());
    };
    for slot in numbers.map(|(index, _)| first.at(index)) {
        if let Some((value, notation)) = slot.encoded()
            && let Some(rule) = notation.broken_rule(slot, value)
        {
            let (what, opcode) = (notation.what_in_sentence(), instr.name);
            let message = format!("{value} encodes no {what} of `{opcode}`: {rule}");
            return fail(INVALID_ENCODING, instr.place(slot.index), message);
        }
    }
    Ok(())
}
