//! Generic registers that are defined twice. llc infers that the function is not in SSA form, and
//! says nothing, although every pass on generic code assumes that it is.

use super::codes;
use crate::model::{Fault, Function};

pub(super) fn check(function: &Function, faults: &mut Vec<Fault>) {
    if function.properties.is_ssa || function.properties.ssa_is_declared {
        return;
    }
    for (id, operand) in function.operands.iter_enumerated() {
        let Some(vreg) =
            operand.reg().filter(|register| register.is_def()).and_then(|def| def.vreg())
        else {
            continue;
        };
        let register = &function.vregs[vreg];
        if let Some(first) = register
            .first_def
            .filter(|&first| first != id && register.is_generic() && !register.is_tainted)
        {
            let message = format!(
                "`{}` is generic and is defined again, which silently takes the function out of SSA form",
                function.vreg_name(vreg)
            );
            faults.push(
                Fault::new(codes::REDEFINED_GENERIC_REGISTER, id, message)
                    .see(first, "first defined here"),
            );
        }
    }
}
