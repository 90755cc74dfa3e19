//! With debug info, no two instructions have the same `debug-instr-number`.

use rustc_hash::FxHashMap;

use super::{Context, codes};
use crate::model::{Fault, Place};

pub(super) fn check(ctx: &mut Context<'_>) {
    if !ctx.function.ir.as_ref().is_some_and(|ir| ir.has_debug_info) {
        return;
    }
    let mut owners = FxHashMap::default();
    for instr in ctx
        .function
        .all_instrs()
        .filter(|instr| instr.debug_number != 0 && instr.is_resolved() && !instr.is_inside_bundle())
    {
        let first = *owners.entry(instr.debug_number).or_insert(instr.id);
        if first != instr.id {
            let message = format!("`debug-instr-number {}` is taken already", instr.debug_number);
            ctx.faults.push(
                Fault::new(codes::DEBUG_INFO, Place::Opcode(instr.id), message)
                    .see(Place::Opcode(first), "by this instruction"),
            );
        }
    }
}
