//! Whether each register has a value where it is read (`checkLiveness`). llc checks this only
//! under `tracksRegLiveness: true`.

mod physical;
mod pristine;
mod reaching;
mod virtual_registers;

use super::Context;

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    if function.properties.tracks_liveness {
        physical::check(ctx);
        if !function.vregs.is_empty() {
            virtual_registers::check(ctx);
        }
    }
}
