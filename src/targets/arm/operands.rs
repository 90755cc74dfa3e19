//! What the numbers in an instruction mean.

use crate::analysis::decoding::{Decoded, condition};
use crate::model::Instr;

pub(super) fn decode(instr: Instr<'_>) -> Vec<Decoded> {
    predicate(instr).into_iter().collect()
}

pub(crate) const CONDITIONS: [&str; 16] = [
    "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv",
];

fn predicate(instr: Instr<'_>) -> Option<Decoded> {
    let index = instr.desc()?.operands().iter().position(|info| info.is_predicate())?;
    condition(instr, index, &CONDITIONS)
        .map(|decoded| Decoded { is_obvious: decoded.text == "al", ..decoded })
}
