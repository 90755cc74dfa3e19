//! PHIs (`checkPHIOps`): a virtual result, then pairs of a value and a block, with one pair for
//! each predecessor. Whether the values reach their blocks is for `liveness`.

use index_vec::{IndexVec, index_vec};

use super::{Context, Verdict, codes};
use crate::base::Severity;
use crate::model::{BlockId, Fault, Instr, InstrId, Place, Reg, RegFlags, Remedy};

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    if function.properties.no_phis {
        return;
    }
    // For each block, the last PHI that named it and at which operand.
    let mut named = index_vec![(InstrId::from_raw(u32::MAX), 0); function.blocks.len()];
    for block in function.blocks.indices() {
        for phi in function
            .instrs_in(block)
            .take_while(|instr| instr.is_phi())
            .filter(|phi| phi.is_resolved() && !phi.operands().is_empty())
        {
            if let Err(fault) =
                check_operands(phi).and_then(|()| check_blocks(ctx, phi, &mut named))
            {
                ctx.faults.push(*fault);
            }
            if !function.properties.tracks_liveness && function.header_is_resolved {
                check_needs_no_liveness(ctx, phi);
            }
        }
    }
}

fn check_operands(phi: Instr<'_>) -> Verdict {
    let invalid = |index, message: &str| {
        Err(Fault::new(codes::INVALID_PHI, phi.place(index), message).into())
    };
    if phi.reg(0).is_some_and(|result| result.is_def() && result.vreg().is_none()) {
        return invalid(0, "a PHI's result must be a virtual register");
    }
    let count = phi.operands().len();
    for index in [0].into_iter().chain((1..count).step_by(2)) {
        let forbidden =
            RegFlags::IMPLICIT | RegFlags::INTERNAL | RegFlags::EARLY_CLOBBER | RegFlags::DEBUG;
        match phi.reg(index) {
            _ if index == 0 && phi.reg(0).is_none() => {}
            None => {
                return invalid(
                    index,
                    "expected a register here; a PHI takes pairs of a value and a block",
                );
            }
            Some(value) if value.has(forbidden) || value.tied_def.is_some() => {
                return invalid(
                    index,
                    "a PHI's operand cannot be implicit, internal, early-clobber or tied",
                );
            }
            Some(_) if index == 0 => {}
            Some(_) if index + 1 == count => {
                return invalid(
                    index,
                    "this value needs the block that it comes from, as in `, %bb.0`",
                );
            }
            Some(_) if phi.block_operand(index + 1).is_none() => {
                return invalid(
                    index + 1,
                    "expected a block here; a PHI takes pairs of a value and a block",
                );
            }
            Some(_) => {}
        }
    }
    Ok(())
}

fn check_blocks(
    ctx: &Context<'_>,
    phi: Instr<'_>,
    named: &mut IndexVec<BlockId, (InstrId, usize)>,
) -> Verdict {
    let (function, cfg) = (ctx.function, ctx.cfg);
    let (mut stranger, mut repeat) = (None, None);
    for (index, value, from) in phi.phi_inputs() {
        if !cfg.has_edge(from, phi.block) && function.blocks[from].edges_are_known {
            stranger = stranger.or(Some((index, from)));
        }
        match named[from] {
            (last, earlier) if last == phi.id => {
                let differs = phi
                    .reg(earlier)
                    .is_some_and(|other| (other.reg, other.sub) != (value.reg, value.sub));
                repeat = repeat.or(differs.then_some((index, earlier, from)));
            }
            _ => named[from] = (phi.id, index),
        }
    }
    let is_missing = |from: &&BlockId| {
        named[**from].0 != phi.id
            && cfg.is_reachable(phi.block)
            && function.blocks[**from].live_ins_are_known
    };
    let missing = cfg.predecessors[phi.block].iter().find(is_missing);
    let value = |index| phi.operand_ids.get(index).unwrap_or_default();
    let fault = if let Some((index, from)) = stranger {
        let lacking = missing.map_or(String::new(), |&other| {
            format!(", while `{}` is and has no value", function.block_name(other))
        });
        let message = format!(
            "`{}` is not a predecessor of `{}`{lacking}",
            function.block_name(from),
            function.block_name(phi.block)
        );
        let remedy = missing
            .map_or(Remedy::RemovePhiPair(value(index)), |&other| Remedy::ChangePhiBlock(other));
        Fault::new(codes::INVALID_PHI, phi.place(index + 1), message).fix(remedy)
    } else if let Some(&from) = missing {
        let message =
            format!("this PHI has no value for its predecessor `{}`", function.block_name(from));
        Fault::new(codes::INVALID_PHI, Place::Opcode(phi.id), message)
            .see(Place::Block(from), "the predecessor")
            .fix(Remedy::AddPhiPair(phi.id, from))
    } else if let Some((index, earlier, from)) = repeat {
        let message =
            format!("this PHI has two different values for `{}`", function.block_name(from));
        let fault = Fault::new(codes::INVALID_PHI, phi.place(index), message)
            .see(phi.place(earlier), "the other value");
        fault.with_severity(Severity::Warning).fix(Remedy::RemovePhiPair(value(index)))
    } else {
        return Ok(());
    };
    Err(fault.into())
}

/// Without liveness, llc finds that no value is live out of any block.
fn check_needs_no_liveness(ctx: &mut Context<'_>, phi: Instr<'_>) {
    let needs_value = |(_, value, from): (usize, crate::model::RegOperand, BlockId)| {
        !value.has(RegFlags::UNDEF)
            && ctx.cfg.is_reachable(from)
            && ctx.cfg.has_edge(from, phi.block)
    };
    if phi.phi_inputs().any(needs_value) {
        let message = "a function with PHIs needs `tracksRegLiveness: true`, or llc finds that none of their inputs is live";
        let fault = Fault::new(codes::MISSING_TRACKS_LIVENESS, Place::Opcode(phi.id), message);
        ctx.report_once("tracksRegLiveness", Reg::None, fault.fix(Remedy::TrackLiveness));
    }
}
