//! Whether each register has a value where it is read (`checkLiveness`). llc checks this only
//! under `tracksRegLiveness: true`.
//!
//! These checks go forward and believe the flags and lists, as llc does. What is truly live is in
//! `analysis::liveness`, which would cost too much at each keystroke.

mod block_state;
mod edges;
mod lanes;
mod physical;
mod pristine;
mod reaching;
mod search;
mod virtual_registers;

use super::{Context, codes};
use crate::model::{Fault, Function, OperandId, Reg, RegOperand, Remedy};

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    if function.properties.tracks_liveness {
        physical::check(ctx);
        if !function.vregs.is_empty() {
            virtual_registers::check(ctx);
        }
    }
}

pub(super) fn check_lanes(ctx: &mut Context<'_>) {
    if ctx.function.properties.tracks_liveness && !ctx.function.vregs.is_empty() {
        lanes::check(ctx);
    }
}

/// `end` is the `killed` use or the `dead` definition that ended the value of `register`.
fn read_after_end(function: &Function, register: Reg, read: OperandId, end: OperandId) -> Fault {
    let is_def = function.operands[end].reg().is_some_and(|operand| operand.is_def());
    let is_elsewhere = function.owner(end).block != function.owner(read).block || end >= read;
    let (flag, problem) = match (is_def, is_elsewhere) {
        (true, _) => ("dead", "is read, but its definition is marked `dead`"),
        (false, true) => ("killed", "is read after it was marked `killed` on a path to here"),
        (false, false) => ("killed", "is read after it was marked `killed`"),
    };
    Fault::new(codes::USE_AFTER_KILL, read, format!("`{}` {problem}", function.reg_name(register)))
        .see(end, format!("marked `{flag}` here"))
        .fix(Remedy::RemoveFlag(end, flag))
}

/// The same, where llc does not notice. The warning is on `end`, and `but` says what needs the value.
fn ended_too_soon(
    function: &Function,
    end: OperandId,
    operand: RegOperand,
    but: &str,
    read: OperandId,
) -> Fault {
    let flag = if operand.is_def() { "dead" } else { "killed" };
    let message = format!("`{}` is marked `{flag}`, but {but}", part_name(function, operand));
    let fault = Fault::new(codes::KILLED_BUT_LIVE, end, message);
    fault.see(read, "read here").fix(Remedy::RemoveFlag(end, flag))
}

/// Such as `%0.sub1`.
fn part_name(function: &Function, operand: RegOperand) -> String {
    let name = function.reg_name(operand.reg);
    let part = operand.sub.map(|index| function.env.target.sub_index_name(index));
    part.map_or(name.clone(), |part| format!("{name}.{part}"))
}
