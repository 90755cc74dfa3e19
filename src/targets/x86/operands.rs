//! What the numbers in an instruction mean.

use super::addresses;
use crate::analysis::decoding::{Decoded, address_part, condition};
use crate::model::Instr;

pub(super) fn decode(instr: Instr<'_>) -> Vec<Decoded> {
    address(instr).into_iter().chain(condition_code(instr)).collect()
}

/// Base, scale, index, displacement and segment.
fn address(instr: Instr<'_>) -> Option<Decoded> {
    let base = addresses::base(instr)?;
    instr.reg(base + 4)?;
    let scale = instr.imm(base + 1)?;
    let index = address_part(instr, base + 2)
        .map(|index| if scale == 1 { index } else { format!("{scale}*{index}") });
    let parts: Vec<_> = [address_part(instr, base), index, address_part(instr, base + 3)]
        .into_iter()
        .flatten()
        .collect();
    let segment = address_part(instr, base + 4).map_or(String::new(), |segment| segment + ":");
    let sum = if parts.is_empty() { "0".into() } else { parts.join(" + ").replace("+ -", "- ") };
    let is_obvious = parts.len() < 2 && segment.is_empty();
    Some(Decoded {
        operands: base..=base + 4,
        what: "Address",
        text: format!("{segment}[{sum}]"),
        is_obvious,
    })
}

fn condition_code(instr: Instr<'_>) -> Option<Decoded> {
    const NAMES: [&str; 16] =
        ["o", "no", "b", "ae", "e", "ne", "be", "a", "s", "ns", "p", "np", "l", "ge", "le", "g"];
    // The number of the operand type varies by version, so a known instruction supplies it.
    let target = instr.function.env.target;
    let condition_type = target.instr(target.opcode("JCC_1")?).operands().get(1)?.operand_type();
    let operands = instr.desc()?.operands();
    let is_pseudo_move = instr.name.starts_with("CMOV_");
    let index = operands
        .iter()
        .position(|info| info.operand_type() == condition_type)
        .or(is_pseudo_move.then_some(3))?;
    condition(instr, index, &NAMES)
}
