//! A block's own rules (`visitMachineBasicBlockBefore`, `visitMachineBundleBefore`):
//!
//! - PHIs come first and terminators last.
//! - No successor is listed twice, and at most one is a landing pad.
//! - While there are PHIs, allocatable registers are live only into blocks that calls or the
//!   function's entry lead to.

use rustc_hash::FxHashSet;

use super::{Context, branches, codes};
use crate::model::{BlockId, Fault, GenericOpcode as Op, Instr, Place, Reg, Remedy};
use crate::syntax::Change;
use crate::tables::{InstrFlags, Reserved};

pub(super) fn check(ctx: &mut Context<'_>, block: BlockId) {
    check_phis_come_first(ctx, block);
    if terminators_come_last(ctx, block) {
        branches::check(ctx, block);
    }
    check_repeated_successors(ctx, block);
    check_landing_pads(ctx, block);
    check_live_ins(ctx, block);
}

fn check_phis_come_first(ctx: &mut Context<'_>, block: BlockId) {
    if ctx.function.properties.no_phis {
        return;
    }
    let mut rest =
        ctx.function.instrs_in(block).skip_while(|instr| instr.is_phi() || instr.opcode.is_none());
    if let Some(first) = rest.next() {
        let misplaced = rest.filter(|instr| instr.is_phi() && instr.is_resolved());
        report_order(
            ctx,
            misplaced,
            first,
            "a PHI must come before every other instruction of its block",
            "this is not a PHI",
        );
    }
}

fn terminators_come_last(ctx: &mut Context<'_>, block: BlockId) -> bool {
    let mut rest =
        ctx.function.bundles_in(block).skip_while(|instr| !instr.bundle_is(InstrFlags::TERMINATOR));
    // A misspelt label joins two blocks, which is no fault of the instructions after it.
    let is_exempt = |first: &Instr<'_>| {
        first.generic == Op::G_INVOKE_REGION_START || !ctx.function.blocks[block].live_ins_are_known
    };
    let Some(first) = rest.next().filter(|first| !is_exempt(first)) else { return true };
    let misplaced = rest.filter(|instr| {
        !instr.bundle_is(InstrFlags::TERMINATOR) && instr.bundle().all(Instr::is_resolved)
    });
    report_order(
        ctx,
        misplaced,
        first,
        "only terminators can follow a terminator",
        "the block's first terminator",
    )
}

/// Tells whether nothing is misplaced.
fn report_order<'f>(
    ctx: &mut Context<'_>,
    mut misplaced: impl Iterator<Item = Instr<'f>>,
    boundary: Instr<'_>,
    rule: &str,
    note: &str,
) -> bool {
    let Some(first) = misplaced.next() else { return true };
    let message = format!("`{}` comes after `{}`, but {rule}", first.name, boundary.name);
    let mut fault = Fault::new(codes::INSTRUCTION_ORDER, Place::Opcode(first.id), message)
        .see(Place::Opcode(boundary.id), note);
    misplaced.for_each(|other| fault.add_related(Place::Opcode(other.id), "this is misplaced too"));
    ctx.faults.push(fault);
    false
}

fn check_repeated_successors(ctx: &mut Context<'_>, block: BlockId) {
    let successors = &ctx.function.blocks[block].successors;
    if successors.len() == ctx.cfg.successors[block].len() {
        return;
    }
    let mut seen = FxHashSet::default();
    if let Some(index) = successors.iter().position(|successor| !seen.insert(successor.block)) {
        let message = format!(
            "`{}` is listed as a successor twice",
            ctx.function.block_name(successors[index].block)
        );
        let fault = Fault::new(codes::SUCCESSORS, Place::Successor(block, index), message);
        ctx.faults.push(fault.fix(Remedy::RemoveSuccessor(block, index)));
    }
}

fn check_landing_pads(ctx: &mut Context<'_>, block: BlockId) {
    const FUNCLET_PERSONALITIES: [&str; 7] = [
        "__C_specific_handler",
        "_except_handler3",
        "_except_handler4",
        "__CxxFrameHandler3",
        "ProcessCLRException",
        "__gxx_wasm_personality_v0",
        "_d_eh_personality_wasm",
    ];
    let function = ctx.function;
    let Some(&second) = ctx.cfg.successors[block]
        .iter()
        .filter(|&&next| function.blocks[next].is_landing_pad)
        .nth(1)
    else {
        return;
    };
    let Some(ir) = &function.ir else { return };
    let personality = ir.personality.as_deref().unwrap_or_default();
    // The dispatch block of setjmp-based exceptions reaches them all.
    let may_dispatch = function.blocks[block].has_ir_block
        && (personality.ends_with("sj0")
            || function.env.conventions.may_use_setjmp_exceptions
            || function.env.may_have_option("exception-model"));
    if !may_dispatch && !FUNCLET_PERSONALITIES.contains(&personality.trim_start_matches('#')) {
        let index = function.blocks[block]
            .successors
            .iter()
            .position(|each| each.block == second)
            .unwrap_or(0);
        let message = format!(
            "`{}` is this block's second landing pad, but it can have only one",
            function.block_name(second)
        );
        ctx.faults.push(Fault::new(codes::SUCCESSORS, Place::Successor(block, index), message));
    }
}

fn check_live_ins(ctx: &mut Context<'_>, block: BlockId) {
    let function = ctx.function;
    let data = &function.blocks[block];
    if !function.properties.tracks_liveness {
        return;
    }
    let takes_any = function.properties.no_phis
        || (function.env.some_release_has(Change::LiveInsWithoutPhis) && !ctx.has_phi())
        || block.index() == 0
        || data.is_entered_without_branch()
        || !data.live_ins_are_known;
    for (index, &register) in data.live_ins.iter().enumerate() {
        let problem = if register == crate::tables::PhysReg::NONE {
            "is not a register"
        } else if !takes_any
            && function.env.target.is_allocatable(register)
            && ctx.reserved(register) == Reserved::Never
        {
            "is allocatable, so in a function with PHIs it can be live only into the entry block or a landing pad"
        } else {
            continue;
        };
        let message = format!("`{}` {problem}", function.reg_name(Reg::Physical(register)));
        ctx.faults.push(Fault::new(codes::INVALID_LIVE_IN, Place::LiveIn(block, index), message));
    }
}
