//! Virtual registers across blocks (`calcRegsRequired`): going back from a read, every path meets
//! a definition before it meets a kill or the function's entry.

use index_vec::{IndexVec, index_vec};

use super::read_after_end;
use crate::analysis::Grouped;
use crate::base::Severity;
use crate::checks::{Context, codes};
use crate::model::{BlockId, Fault, OperandId, Place, Reg, RegFlags, VReg};

#[derive(Clone, Copy, Default)]
pub(super) enum Event {
    #[default]
    Nothing,
    LiveOut(BlockId),
    /// Killed by this operand, and not defined again in the block.
    Killed(BlockId, OperandId),
    /// This operand reads the value that the block is entered with.
    Needed(BlockId, OperandId),
    /// This operand of a PHI reads the value that the block ends with.
    NeededAtEnd(BlockId, OperandId),
}

#[derive(Clone, Copy)]
enum Mark {
    /// The search need go no further here.
    Settled,
    Killed(OperandId),
}

/// Why the value that `read` needs is not there.
struct Failure {
    read: OperandId,
    kill: Option<OperandId>,
}

struct Search<'c, 'f> {
    ctx: &'c Context<'f>,
    /// Each mark holds only for the register beside it.
    attributes: IndexVec<BlockId, (VReg, Mark)>,
    pending: Vec<BlockId>,
    steps: usize,
}

pub(super) fn check(ctx: &mut Context<'_>, events: &[(VReg, Event)]) {
    // Each search is linear, but there is one for each register. Code so tangled as to exhaust
    // this goes unchecked rather than holding up the editor.
    const STEPS_PER_INSTRUCTION: usize = 64;
    const FREE_STEPS: usize = 1_000_000;
    let function = ctx.function;
    let is_need = |event: &Event| matches!(event, Event::Needed(..) | Event::NeededAtEnd(..));
    if !events.iter().any(|(_, event)| is_need(event)) {
        return;
    }
    let events = Grouped::new(function.vregs.len(), events.iter().copied());
    let attributes = index_vec![(VReg::from_raw(u32::MAX), Mark::Settled); function.blocks.len()];
    let mut search = Search { ctx, attributes, pending: Vec::new(), steps: 0 };
    let mut faults = Vec::new();
    for vreg in function.vregs.indices().filter(|&vreg| events[vreg].iter().any(is_need)) {
        let is_affordable =
            search.steps < FREE_STEPS + STEPS_PER_INSTRUCTION * function.instrs.len();
        let failure = if search.is_plainly_dominated(&events[vreg]) || !is_affordable {
            None
        } else {
            search.run(vreg, &events[vreg])
        };
        faults.extend(match failure {
            Some(failure) => Some(explain(ctx, vreg, failure, &events[vreg])),
            None => early_read(ctx, vreg, &events[vreg]),
        });
    }
    ctx.faults.extend(faults);
}

impl Search<'_, '_> {
    /// The dominator tree pays only once the searches have proved long.
    fn is_plainly_dominated(&mut self, events: &[Event]) -> bool {
        let blocks = self.ctx.function.blocks.len();
        if self.steps < 8 * blocks {
            return false;
        }
        let dominators = self.ctx.graph.dominators();
        let Some(home) = events
            .iter()
            .find_map(|event| if let Event::LiveOut(block) = event { Some(*block) } else { None })
        else {
            return false;
        };
        events.iter().all(|event| match *event {
            Event::Needed(block, _) => block != home && dominators.dominates(home, block),
            Event::NeededAtEnd(block, _) => dominators.dominates(home, block),
            Event::Killed(..) => false,
            Event::LiveOut(_) | Event::Nothing => true,
        })
    }

    fn run(&mut self, vreg: VReg, events: &[Event]) -> Option<Failure> {
        let predecessors = &self.ctx.cfg.predecessors;
        for event in events {
            match *event {
                Event::LiveOut(block) => self.attributes[block] = (vreg, Mark::Settled),
                Event::Killed(block, kill) => self.attributes[block] = (vreg, Mark::Killed(kill)),
                _ => {}
            }
        }
        for event in events {
            self.pending.clear();
            let read = match *event {
                Event::Needed(block, read) => {
                    self.pending.extend(&predecessors[block]);
                    read
                }
                Event::NeededAtEnd(block, read) => {
                    self.pending.push(block);
                    read
                }
                _ => continue,
            };
            while let Some(block) = self.pending.pop() {
                self.steps += 1;
                match std::mem::replace(&mut self.attributes[block], (vreg, Mark::Settled)) {
                    (owner, Mark::Settled) if owner == vreg => {}
                    (owner, Mark::Killed(kill)) if owner == vreg => {
                        return Some(Failure { read, kill: Some(kill) });
                    }
                    _ if block.index() == 0 => return Some(Failure { read, kill: None }),
                    _ => self.pending.extend(&predecessors[block]),
                }
            }
        }
        None
    }
}

fn explain(
    ctx: &Context<'_>,
    vreg: VReg,
    Failure { read, kill }: Failure,
    events: &[Event],
) -> Fault {
    let function = ctx.function;
    let name = function.vreg_name(vreg);
    let phi_source = events.iter().find_map(|event| match *event {
        Event::NeededAtEnd(block, operand) if operand == read => Some(function.block_name(block)),
        _ => None,
    });
    let mut fault = match (kill, dead_def(ctx, vreg), phi_source) {
        (Some(end), ..) | (None, Some(end), _) => {
            read_after_end(function, Reg::Virtual(vreg), read, end)
        }
        (None, None, source) => {
            let place = source.map_or("here".into(), |block| format!("the end of `{block}`"));
            let fault = Fault::new(
                codes::NOT_DOMINATED,
                read,
                format!("`{name}` is not defined on every path to {place}"),
            );
            fault.see(
                function.vregs[vreg].first_def.map_or(Place::VirtualRegister(vreg), Place::Operand),
                "defined here",
            )
        }
    };
    // The search stops at its first failure, but llc goes on to blame PHIs that share the cause.
    for event in events {
        if let Event::NeededAtEnd(_, other) = *event
            && other != read
        {
            fault.add_related(other, "also read here");
        }
    }
    fault
}

fn dead_def(ctx: &Context<'_>, vreg: VReg) -> Option<OperandId> {
    let register = &ctx.function.vregs[vreg];
    let is_dead = |&def: &OperandId| {
        ctx.function.operands[def].reg().is_some_and(|def| def.has(RegFlags::DEAD))
    };
    register.first_def.filter(|_| register.def_count == 1).filter(is_dead)
}

/// llc asks only the entry block's predecessors for what it needs, and usually it has none.
fn early_read(ctx: &Context<'_>, vreg: VReg, events: &[Event]) -> Option<Fault> {
    let function = ctx.function;
    let read = events.iter().find_map(|event| {
        if let Event::Needed(BlockId::ENTRY, read) = event { Some(*read) } else { None }
    })?;
    let name = function.vreg_name(vreg);
    let first_def = function.vregs[vreg].first_def?;
    // Building a register from its parts reads nothing.
    let is_harmless = function.operands[read].reg()?.is_def()
        || function.env.conventions.registers_are_ids
        || function.owner(read).is_inside_bundle();
    let fault = match dead_def(ctx, vreg) {
        _ if is_harmless => return None,
        Some(def) if def < read => {
            read_after_end(function, Reg::Virtual(vreg), read, def).with_severity(Severity::Warning)
        }
        _ if function.operands[first_def].instr < function.operands[read].instr => return None,
        _ => Fault::new(
            codes::READ_BEFORE_DEFINITION,
            read,
            format!("`{name}` is read before anything defines it"),
        )
        .see(first_def, "first defined here"),
    };
    Some(fault)
}
