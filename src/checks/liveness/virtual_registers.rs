//! Virtual registers within each block: one that is read is defined somewhere, and is not read
//! after it is killed. What a block needs from others is handed to `reaching`.

use index_vec::{IndexVec, index_vec};

use super::reaching::{self, Event};
use super::read_after_end;
use crate::checks::registers::never_defined;
use crate::checks::{Context, codes};
use crate::model::read::codes::UNDEFINED_VIRTUAL_REGISTER;
use crate::model::{BlockId, Instr, OperandId, Reg, RegFlags, VReg};

/// A register's state in the block that last touched it.
#[derive(Clone, Copy)]
struct State {
    block: BlockId,
    is_live: bool,
    is_needed: bool,
    kill: Option<OperandId>,
}

const FRESH: State = State {
    block: BlockId::from_raw_unchecked(u32::MAX),
    is_live: false,
    is_needed: false,
    kill: None,
};

struct Walk {
    states: IndexVec<VReg, State>,
    /// The registers that the current block has touched.
    touched: Vec<VReg>,
    events: Vec<(VReg, Event)>,
}

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    let mut walk = Walk {
        states: index_vec![FRESH; function.vregs.len()],
        touched: Vec::with_capacity(function.vregs.len()),
        events: Vec::with_capacity(function.vregs.len()),
    };
    for block in function.blocks.indices() {
        for bundle in function.bundles_in(block) {
            // A bundle's definitions take effect after all that it reads and ends.
            let instrs = || bundle.bundle().filter(|instr| !instr.is_debug());
            instrs().for_each(|instr| walk.read(ctx, instr));
            instrs().for_each(|instr| walk.end(instr));
            instrs().for_each(|instr| walk.define(instr));
        }
        for vreg in walk.touched.drain(..) {
            match walk.states[vreg] {
                State { is_live: true, .. } => walk.events.push((vreg, Event::LiveOut(block))),
                State { kill: Some(kill), .. } => {
                    walk.events.push((vreg, Event::Killed(block, kill)))
                }
                _ => {}
            }
        }
    }
    reaching::check(ctx, &walk.events);
}

impl Walk {
    fn state(&mut self, vreg: VReg, block: BlockId) -> &mut State {
        if self.states[vreg].block != block {
            self.states[vreg] = State { block, ..FRESH };
            self.touched.push(vreg);
        }
        &mut self.states[vreg]
    }

    fn read(&mut self, ctx: &mut Context<'_>, instr: Instr<'_>) {
        let function = ctx.function;
        let is_phi = instr.is_phi();
        for (id, register) in instr.registers().filter(|(_, register)| register.reads()) {
            let Some(vreg) = register.vreg().filter(|&vreg| !function.vregs[vreg].is_tainted)
            else {
                continue;
            };
            if function.vregs[vreg].def_count == 0 {
                let fault = never_defined(instr, id, vreg);
                // One with no type either has been reported with its operand.
                if function.vregs[vreg].ty.is_some()
                    || !function.vregs[vreg].is_generic()
                    || function.properties.selected
                {
                    ctx.report_once(UNDEFINED_VIRTUAL_REGISTER.name, Reg::Virtual(vreg), fault);
                }
                continue;
            }
            let state = self.state(vreg, instr.block);
            let is_first_need =
                !state.is_live && !is_phi && !std::mem::replace(&mut state.is_needed, true);
            match (state.is_live, state.kill) {
                (false, Some(kill)) if function.blocks[instr.block].live_ins_are_known => {
                    let fault = read_after_end(function, Reg::Virtual(vreg), id, kill);
                    ctx.report_once(codes::USE_AFTER_KILL.name, Reg::Virtual(vreg), fault);
                }
                (false, None) if is_first_need => {
                    self.events.push((vreg, Event::Needed(instr.block, id)))
                }
                _ => {}
            }
            let index = id.index() - instr.operand_ids.start.index();
            if is_phi
                && let Some(from) = instr
                    .block_operand(index + 1)
                    .filter(|&from| ctx.cfg.has_edge(from, instr.block))
            {
                self.events.push((vreg, Event::NeededAtEnd(from, id)));
            }
        }
    }

    fn end(&mut self, instr: Instr<'_>) {
        for (id, register) in instr.registers() {
            let is_ended = register.has(RegFlags::DEAD | RegFlags::KILLED);
            let Some(vreg) = register.vreg().filter(|_| is_ended) else { continue };
            if register.has(RegFlags::DEAD) {
                self.state(vreg, instr.block).is_live = false;
            } else if register.reads() {
                let state = self.state(vreg, instr.block);
                (state.is_live, state.kill) = (false, Some(id));
            }
        }
    }

    fn define(&mut self, instr: Instr<'_>) {
        for (_, register) in instr.registers() {
            if register.is_def()
                && !register.has(RegFlags::DEAD)
                && let Some(vreg) = register.vreg()
            {
                self.state(vreg, instr.block).is_live = true;
            }
        }
    }
}
