//! Successors against branches (`visitMachineBasicBlockBefore`):
//!
//! - Each branch's target is a successor, and so is the next block after a conditional branch.
//! - There are no other successors, apart from landing pads and inline asm's targets.
//! - A block ends in a barrier exactly if it ends in a jump.

use super::{Context, codes};
use crate::analysis::exits::{self, Exit};
use crate::model::{BlockId, Fault, Place, Remedy};
use crate::tables::InstrFlags;

pub(super) fn check(ctx: &mut Context<'_>, block: BlockId) {
    let (function, cfg) = (ctx.function, ctx.cfg);
    let data = &function.blocks[block];
    let Some(shapes) = &ctx.inputs.analysis.branches else { return };
    let Some(exit @ Exit { conditional, jump }) =
        exits::analyze(function, block, shapes).filter(|_| data.edges_are_known)
    else {
        return;
    };
    let next = function.next_block(block).filter(|_| jump.is_none());
    let targets = [conditional.map(|branch| branch.target), jump.map(|branch| branch.target), next];
    let unexpected = data.successors.iter().enumerate().find(|(_, successor)| {
        let other = &function.blocks[successor.block];
        !targets.contains(&Some(successor.block))
            && !other.is_entered_without_branch()
            && other.live_ins_are_known
    });
    let unreached = |target: BlockId| {
        format!("nothing in this block leads to `{}`", function.block_name(target))
    };
    let missing = [conditional, jump]
        .into_iter()
        .flatten()
        .find(|branch| !cfg.has_edge(block, branch.target));
    let missing = missing
        .map(|branch| (Place::Operand(branch.operand), branch.target, "this branch leads to"));
    let falls_to = conditional.zip(next).filter(|&(_, next)| !cfg.has_edge(block, next));
    let falls_to = falls_to.map(|(branch, next)| {
        (
            Place::Opcode(function.owner(branch.operand).id),
            next,
            "when not taken, this falls through to",
        )
    });
    let fault = if let Some((place, to, how)) = missing.or(falls_to) {
        let message = format!(
            "{how} `{}`, which is not among the block's successors",
            function.block_name(to)
        );
        let mut fault = Fault::new(codes::SUCCESSORS, place, message)
            .fix(Remedy::AddSuccessor { from: block, to });
        match unexpected {
            Some((index, successor)) => {
                fault.add_related(Place::Successor(block, index), unreached(successor.block))
            }
            None => fault.add_related(Place::Successor(block, 0), "the block's successors"),
        }
        fault
    } else if let Some((index, successor)) = unexpected {
        let fault = Fault::new(
            codes::SUCCESSORS,
            Place::Successor(block, index),
            unreached(successor.block),
        );
        fault.fix(data.successors_are_written.then_some(Remedy::RemoveSuccessor(block, index)))
    } else if let Some(fault) = ending_fault(ctx, block, exit) {
        fault
    } else {
        return;
    };
    ctx.faults.push(fault);
}

fn ending_fault(ctx: &Context<'_>, block: BlockId, exit: Exit) -> Option<Fault> {
    let function = ctx.function;
    let last = function.bundles_in(block).next_back()?;
    let is_barrier = last.bundle_is(InstrFlags::BARRIER);
    let is_predicated = || last.bundle().any(|instr| instr.is(InstrFlags::PREDICABLE));
    let message = match exit {
        Exit { jump: Some(_), .. } if !is_barrier => {
            "this can never run, since it follows an unconditional branch"
        }
        Exit { jump: None, conditional: Some(_) } if function.next_block(block).is_none() => {
            "when not taken, this branch falls off the end of the function"
        }
        Exit { jump: None, .. } if is_barrier && !is_predicated() => {
            "this never passes control on, but the block ends without a terminator"
        }
        _ => return None,
    };
    Some(Fault::new(codes::SUCCESSORS, Place::Opcode(last.id), message))
}
