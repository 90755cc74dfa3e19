//! Whether each register has a value where it is read (`checkLiveness`). llc checks this only
//! under `tracksRegLiveness: true`.

mod physical;
mod pristine;
mod reaching;
mod virtual_registers;

use super::{Context, codes};
use crate::model::{Fault, Function};

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    if !function.properties.is_ssa && !function.properties.ssa_is_declared {
        check_generic_redefinitions(function, &mut ctx.faults);
    }
    if function.properties.tracks_liveness {
        physical::check(ctx);
        if !function.vregs.is_empty() {
            virtual_registers::check(ctx);
        }
    }
}

/// llc infers from a second definition that the function is not in SSA form, and says nothing,
/// although every pass on generic code assumes that it is.
fn check_generic_redefinitions(function: &Function, faults: &mut Vec<Fault>) {
    for (id, operand) in function.operands.entries() {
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
