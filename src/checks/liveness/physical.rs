//! Physical registers within each block. One that is read is reserved, or it or a part of it is
//! live: listed in `liveins` or defined earlier in the block, and not since killed, defined `dead`
//! or clobbered by a call. llc asks no more, but no part of it should be killed or dead either.

use rustc_hash::FxHashMap;

use super::block_state::{BlockState, State};
use super::edges::Edges;
use super::{ended_too_soon, read_after_end};
use crate::analysis::liveness::units::is_real;
use crate::checks::{Context, codes};
use crate::model::{
    BlockId, Fault, Function, Instr, OperandId, OperandKind, Reg, RegFlags, Remedy,
};
use crate::tables::{PhysReg, Reserved};

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    if !function.env.knows_target() {
        return;
    }
    let mut live = BlockState::new(function, &ctx.inputs.analysis.registers);
    let mut edges = Edges::new(ctx);
    for block in function.blocks.indices() {
        if check_block(ctx, block, &mut live) {
            edges.check(ctx, block, &mut live);
        }
        live.clear();
    }
}

/// Tells whether `live` is certain at the end of the block.
fn check_block(ctx: &mut Context<'_>, block: BlockId, live: &mut BlockState) -> bool {
    let function = ctx.function;
    if !function.blocks[block].live_ins_are_known {
        return false;
    }
    function.blocks[block].live_ins.iter().for_each(|&register| live.set(register, State::Live));
    let mut reported = FxHashMap::<PhysReg, usize>::default();
    for bundle in function.bundles_in(block) {
        // Nobody knows what a broken line defines.
        if !bundle.bundle().all(Instr::is_resolved) {
            return false;
        }
        let mut changes_liveness = false;
        for instr in bundle.bundle().filter(|instr| !instr.is_debug()) {
            for (id, operand) in instr.operand_ids.iter().zip(instr.operands()) {
                let Some((register, physical)) =
                    operand.reg().and_then(|register| Some((register, register.physical()?)))
                else {
                    changes_liveness |=
                        matches!(operand.kind, OperandKind::Mask(_) | OperandKind::CustomMask(_));
                    continue;
                };
                changes_liveness |= register.has(RegFlags::DEF | RegFlags::KILLED);
                if !register.reads() {
                    continue;
                }
                if live.has(physical) {
                    // llc keeps a tuple alive with implicit reads while it moves the parts.
                    if !register.is_implicit() {
                        check_parts(ctx, id, physical, live);
                    }
                    continue;
                }
                if is_excused(ctx, instr, physical, live) {
                    continue;
                }
                let first = *reported.entry(physical).or_insert(ctx.faults.len());
                match ctx.faults.get_mut(first) {
                    Some(fault) => fault.add_related(id, "also read here"),
                    None => {
                        let state = live.state_after_calls(function, physical);
                        ctx.faults.push(undefined(function, block, id, physical, state))
                    }
                }
            }
        }
        if changes_liveness {
            live.pass(bundle);
        }
    }
    true
}

/// llc takes `register` to be live although a flag has ended a part of it.
fn check_parts(ctx: &mut Context<'_>, read: OperandId, register: PhysReg, live: &mut BlockState) {
    let (function, target) = (ctx.function, live.target);
    let ended = target.units(register).find_map(|unit| {
        let end = live.state_of_unit(unit).cause().filter(|_| is_real(target, unit))?;
        Some((end, function.operands[end].reg()?))
    });
    if let Some((end, part)) = ended
        && ctx.reserved(register) == Reserved::Never
        && live.blamed.insert(end)
    {
        let whole = function.reg_name(Reg::Physical(register));
        ctx.faults.push(ended_too_soon(
            function,
            end,
            part,
            &format!("`{whole}` is read later"),
            read,
        ));
    }
}

fn is_excused(ctx: &Context<'_>, instr: Instr<'_>, register: PhysReg, live: &BlockState) -> bool {
    let (function, target) = (ctx.function, live.target);
    let has_value = |part: PhysReg| {
        let is_untouched = || live.state_after_calls(function, part) == State::Untouched;
        live.has(part) || (live.is_pristine(part) && is_untouched())
    };
    // If an implicit operand covers this register, only that operand is checked.
    let covers = |other: PhysReg| {
        other != register
            && target.units(register).all(|unit| target.units(other).any(|each| each == unit))
    };
    ctx.reserved(register) != Reserved::Never
        || has_value(register)
        || target.sub_registers(register).any(|(_, part)| has_value(part))
        || instr
            .registers()
            .any(|(_, other)| other.is_implicit() && other.physical().is_some_and(covers))
        || (!function.env.knows_subtarget() && live.state(register) == State::Untouched)
}

fn undefined(
    function: &Function,
    block: BlockId,
    read: OperandId,
    register: PhysReg,
    state: State,
) -> Fault {
    let name = function.reg_name(Reg::Physical(register));
    let State::Ended(cause) = state else {
        let message = format!(
            "`{name}` has no value here: it is not in the block's `liveins`, and nothing earlier in the block defines it"
        );
        return Fault::new(codes::UNDEFINED_PHYSICAL_REGISTER, read, message)
            .fix(Remedy::AddLiveIn(block, register));
    };
    match function.operands[cause].reg() {
        Some(_) => read_after_end(function, Reg::Physical(register), read, cause),
        None => Fault::new(
            codes::UNDEFINED_PHYSICAL_REGISTER,
            read,
            format!("`{name}` has no value here, since a call clobbers it"),
        )
        .see(cause, "this mask does not preserve it"),
    }
}
