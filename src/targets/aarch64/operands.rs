//! What the numbers in an instruction mean.

use crate::analysis::decoding::{Decoded, condition};
use crate::model::Instr;
use crate::targets::arm::CONDITIONS;

pub(super) fn decode(instr: Instr<'_>) -> Vec<Decoded> {
    condition_code(instr).into_iter().collect()
}

fn condition_code(instr: Instr<'_>) -> Option<Decoded> {
    let ends_in_one =
        ["CSEL", "CSINC", "CSINV", "CSNEG", "CCMP", "CCMN", "FCSEL", "FCCMP", "F128CSEL"];
    match instr.name {
        "Bcc" | "BCcc" => condition(instr, 0, &CONDITIONS),
        name if ends_in_one.iter().any(|prefix| name.starts_with(prefix)) => {
            condition(instr, 3, &CONDITIONS)
        }
        _ => None,
    }
}
