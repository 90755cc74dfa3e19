//! Carries divergence from its sources to a fixed point.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};

use super::{Behaviour, Cause, Causes, Inputs, joins};
use crate::analysis::loops::CycleId;
use crate::analysis::phis;
use crate::model::{BlockId, Function, Instr, InstrId, VReg};
use crate::tables::InstrFlags;

/// Each value's cause of divergence, and whether every divergent branch was followed.
pub(super) fn spread(function: &Function, inputs: Inputs<'_>) -> (Causes, bool) {
    let (blocks, cycles) = (function.blocks.len(), inputs.loops.cycles().len());
    let mut spread = Spread {
        function,
        inputs,
        causes: index_vec![None; function.vregs.len()],
        is_settled: index_vec![false; function.instrs.len()],
        has_divergent_branch: index_vec![false; blocks],
        is_join: index_vec![false; blocks],
        has_divergent_exit: index_vec![false; cycles],
        is_all_divergent: index_vec![false; cycles],
        values: VecDeque::new(),
        branches: VecDeque::new(),
        steps: 0,
        budget: 2_000_000 + 16 * (blocks + function.instrs.len()),
    };
    for instr in function.all_instrs() {
        match (inputs.sources.behaviour)(instr) {
            Behaviour::Divergent(source) => spread.mark(instr, Cause::Source(source)),
            Behaviour::AlwaysUniform => spread.is_settled[instr.id] = true,
            Behaviour::LikeOperands => {}
        }
    }
    loop {
        spread.follow_values();
        let Some(branch) = spread.branches.pop_front() else { return (spread.causes, true) };
        if spread.follow_branch(branch).is_none() {
            spread.assume_all_branches_diverge();
            spread.follow_values();
            return (spread.causes, false);
        }
    }
}

struct Spread<'a> {
    function: &'a Function,
    inputs: Inputs<'a>,
    causes: Causes,
    /// It has been marked, or can never be.
    is_settled: IndexVec<InstrId, bool>,
    has_divergent_branch: IndexVec<BlockId, bool>,
    is_join: IndexVec<BlockId, bool>,
    has_divergent_exit: IndexVec<CycleId, bool>,
    is_all_divergent: IndexVec<CycleId, bool>,
    /// First in, first out, so that each reason is the shortest.
    values: VecDeque<VReg>,
    branches: VecDeque<BlockId>,
    steps: usize,
    /// The most steps. A branch can cost a walk of each cycle around it, so deep nests would take
    /// quadratic time or worse.
    budget: usize,
}

impl Spread<'_> {
    fn mark(&mut self, instr: Instr<'_>, cause: Cause) {
        if std::mem::replace(&mut self.is_settled[instr.id], true) {
            return;
        }
        // The results of a terminator are masks of the whole wave.
        if instr.is(InstrFlags::TERMINATOR) {
            let Inputs { cfg, .. } = self.inputs;
            let parts_lanes =
                cfg.is_reachable(instr.block) && cfg.successors[instr.block].len() > 1;
            if parts_lanes && !std::mem::replace(&mut self.has_divergent_branch[instr.block], true)
            {
                self.branches.push_back(instr.block);
            }
            return;
        }
        for result in results(instr) {
            if self.causes[result].is_none()
                && !(self.inputs.sources.is_scalar)(self.function, result)
            {
                self.causes[result] = Some((instr.id, cause));
                self.values.push_back(result);
            }
        }
    }

    fn follow_values(&mut self) {
        while let Some(operand) = self.values.pop_front() {
            let origin = match self.causes[operand] {
                Some((_, Cause::Operand { origin, .. })) => origin,
                _ => operand,
            };
            for &user in &self.inputs.uses.uses[operand] {
                self.mark(self.function.owner(user), Cause::Operand { operand, origin });
            }
        }
    }

    fn steps_left(&self) -> Option<usize> {
        self.budget.checked_sub(self.steps)
    }

    /// Nothing if the budget ran out first.
    fn follow_branch(&mut self, branch: BlockId) -> Option<()> {
        let loops = self.inputs.loops;
        let meetings = joins::after(branch, self.inputs, self.steps_left()?)?;
        self.steps += meetings.steps;
        for join in meetings.joins {
            self.steps_left()?;
            match self.cycle_out_of_step(branch, join) {
                Some(cycle) => self.mark_cycle(cycle, branch),
                None => self.mark_phis(join, Cause::Join { branch }),
            }
        }
        for exit in meetings.exits {
            self.steps_left()?;
            let depth = loops.innermost(exit).map_or(0, |cycle| loops.depth(cycle));
            let left = loops.around(branch).take_while(|&cycle| loops.depth(cycle) > depth);
            let left = left.inspect(|_| self.steps += 1).last();
            if let Some(cycle) = left.or(loops.innermost(branch)) {
                self.mark_users_outside(cycle);
            }
        }
        Some(())
    }

    /// The irreducible cycle around `join` in which the lanes that part at `branch` no longer
    /// agree on where an iteration starts.
    fn cycle_out_of_step(&mut self, branch: BlockId, join: BlockId) -> Option<CycleId> {
        let Inputs { loops, dominators, .. } = self.inputs;
        self.steps += loops.depth(loops.innermost(join)?) as usize;
        let is_above_join = |block| block != join && dominators.dominates(block, join);
        let from_inside = || {
            let shared = loops.around(join).skip_while(|&cycle| !loops.contains(cycle, branch));
            let mut bypassed = shared.take_while(|&cycle| !is_above_join(loops.header(cycle)));
            let first = bypassed.next().filter(|&cycle| !loops.is_reducible(cycle))?;
            Some(bypassed.last().unwrap_or(first)).filter(|_| !is_above_join(branch))
        };
        let from_outside = || {
            let entered = loops.around(join).take_while(|&cycle| !loops.contains(cycle, branch));
            entered.last().filter(|&cycle| !loops.is_reducible(cycle))
        };
        from_inside().or_else(from_outside)
    }

    fn mark_phis(&mut self, block: BlockId, cause: Cause) {
        if std::mem::replace(&mut self.is_join[block], true) {
            return;
        }
        for phi in self.function.instrs_in(block).take_while(|instr| instr.is_phi()) {
            if !phis::is_constant(phi) {
                self.mark(phi, cause);
            }
        }
    }

    fn mark_cycle(&mut self, cycle: CycleId, branch: BlockId) {
        let loops = self.inputs.loops;
        if self.is_all_divergent[cycle] {
            return;
        }
        for &block in loops.blocks(cycle) {
            self.steps += 1 + self.function.blocks[block].instrs.len();
            if let Some(inner) = loops.headed_by(block) {
                self.is_all_divergent[inner] = true;
            }
            for instr in self.function.instrs_in(block) {
                if !instr.is(InstrFlags::TERMINATOR) {
                    self.mark(instr, Cause::Irreducible { header: loops.header(cycle), branch });
                }
            }
        }
    }

    fn mark_users_outside(&mut self, cycle: CycleId) {
        if std::mem::replace(&mut self.has_divergent_exit[cycle], true)
            || self.is_all_divergent[cycle]
        {
            return;
        }
        for &block in self.inputs.loops.blocks(cycle) {
            self.mark_users_of_block(block, cycle);
        }
    }

    /// Marks what reads the values of `block` from outside `cycle`.
    fn mark_users_of_block(&mut self, block: BlockId, cycle: CycleId) {
        let Inputs { loops, uses, .. } = self.inputs;
        self.steps += 1 + self.function.blocks[block].instrs.len();
        for instr in self.function.instrs_in(block) {
            for operand in results(instr) {
                // Outside SSA form, looking at every definition would multiply the work.
                let first = self.function.vregs[operand].first_def;
                if first.is_some_and(|first| self.function.operands[first].instr != instr.id) {
                    continue;
                }
                self.steps += uses.uses[operand].len();
                for user in uses.uses[operand].iter().map(|&user| self.function.owner(user)) {
                    if !loops.contains(cycle, user.block) {
                        self.mark(user, Cause::Temporal { operand, header: loops.header(cycle) });
                    }
                }
            }
        }
    }

    fn assume_all_branches_diverge(&mut self) {
        for block in self.function.blocks.indices() {
            self.mark_phis(block, Cause::Assumed);
            if let Some(cycle) = self.inputs.loops.innermost(block) {
                self.mark_users_of_block(block, cycle);
            }
        }
    }
}

fn results(instr: Instr<'_>) -> impl Iterator<Item = VReg> {
    let defs = instr.registers().filter(|(_, operand)| operand.is_def());
    defs.filter_map(|(_, operand)| operand.vreg())
}
