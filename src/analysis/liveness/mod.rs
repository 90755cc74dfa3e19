//! Which values may still be read: physical registers by unit, and virtual registers by lane.
//!
//! Liveness follows from the reads and definitions alone. It ignores `killed` and `dead`, so it
//! can judge them. A bundle is one step, and a reserved register is never live.

mod live_set;
mod pressure;
mod tracking;
mod undefined;
pub(crate) mod units;

use index_vec::{IndexVec, index_vec};

pub(crate) use self::live_set::{LiveSet, lanes_of};
pub(crate) use self::pressure::{Pressure, RegisterFiles};
use self::tracking::TrackedRegisters;
pub(crate) use self::tracking::Tracking;
use self::undefined::UndefinedParts;
use self::units::{Preserved, listed_units};
use super::Cfg;
use super::reserved::RegisterRules;
use crate::model::{BlockId, Function, Instr, InstrId, OperandId, Reg, RegOperand};
use crate::tables::{InstrFlags, PhysReg};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Liveness {
    /// Before each block's PHIs, without their inputs.
    at_start: IndexVec<BlockId, LiveSet>,
    /// What each block hands to the PHIs of its successors.
    phi_inputs: IndexVec<BlockId, Vec<RegOperand>>,
    /// The callee-saved registers that the epilogue restores. No return names them.
    restored: Vec<PhysReg>,
    registers: TrackedRegisters,
    undefined: UndefinedParts,
}

/// Why a function's liveness is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unknown {
    Target,
    Unreadable,
    TooLarge,
}

impl Unknown {
    pub fn reason(self) -> &'static str {
        match self {
            Unknown::Target => "the target is not known",
            Unknown::Unreadable => "part of the function could not be read",
            Unknown::TooLarge => "too many registers are live across too many blocks",
        }
    }
}

impl Liveness {
    /// Works out every block's live-ins, whatever its `liveins:` says.
    pub fn new(function: &Function, cfg: &Cfg, rules: &RegisterRules) -> Result<Liveness, Unknown> {
        let mut budget = Budget::new(function);
        let mut liveness = Liveness::with_nothing_live(function, cfg, rules, &mut budget)?;
        let mut order = every_block(function, cfg);
        order.reverse();
        let mut is_stale = index_vec![true; function.blocks.len()];
        while is_stale.iter().any(|&is_stale| is_stale) {
            budget.spend(order.len())?;
            for &block in &order {
                if !std::mem::take(&mut is_stale[block]) {
                    continue;
                }
                let merged = cfg.successors[block].iter().map(|&to| liveness.at_start[to].len());
                budget.spend(merged.sum::<usize>() + function.blocks[block].instrs.len())?;
                let mut live = liveness.at_end(function, cfg, block);
                function.bundles_in(block).rev().for_each(|it| liveness.step_back(&mut live, it));
                if live != liveness.at_start[block] {
                    liveness.at_start[block] = live;
                    cfg.predecessors[block].iter().for_each(|&from| is_stale[from] = true);
                }
            }
        }
        Ok(liveness)
    }

    fn with_nothing_live(
        function: &Function,
        cfg: &Cfg,
        rules: &RegisterRules,
        budget: &mut Budget,
    ) -> Result<Liveness, Unknown> {
        if !function.env.knows_target() {
            return Err(Unknown::Target);
        }
        let is_read = cfg.is_complete
            && function.blocks.iter().all(|block| block.live_ins_are_known)
            && function.all_instrs().all(Instr::is_resolved);
        if !is_read {
            return Err(Unknown::Unreadable);
        }
        let mut phi_inputs = index_vec![Vec::new(); function.blocks.len()];
        for phi in function.all_instrs().filter(|instr| instr.is_phi()) {
            for (_, input, from) in phi.phi_inputs().filter(|(_, input, _)| input.reads()) {
                phi_inputs[from].push(input);
            }
        }
        let restored = function.frame.objects.iter().filter(|object| object.is_restored);
        let undefined = UndefinedParts::new(function, cfg, budget)?;
        Ok(Liveness {
            at_start: index_vec![LiveSet::default(); function.blocks.len()],
            phi_inputs,
            restored: restored.filter_map(|object| object.saved_register).collect(),
            registers: TrackedRegisters::new(function, rules, &undefined),
            undefined,
        })
    }

    pub fn tracking(&self, register: PhysReg) -> Tracking {
        self.registers.get(register)
    }

    pub fn at_start(&self, block: BlockId) -> &LiveSet {
        &self.at_start[block]
    }

    pub fn at_end(&self, function: &Function, cfg: &Cfg, block: BlockId) -> LiveSet {
        let mut live = LiveSet::default();
        for &successor in &cfg.successors[block] {
            live.merge(function.env.target, &self.at_start[successor]);
        }
        self.phi_inputs[block].iter().for_each(|&input| live.read_virtual(function, input));
        live
    }

    /// What is live after an instruction, or after the bundle that it is in.
    pub fn after(&self, cfg: &Cfg, instr: Instr<'_>) -> LiveSet {
        let function = instr.function;
        let mut live = self.at_end(function, cfg, instr.block);
        for bundle in function.bundles_in(instr.block).rev() {
            if bundle.id <= instr.id {
                self.add_restored(&mut live, bundle);
                break;
            }
            self.step_back(&mut live, bundle);
        }
        live
    }

    /// The `liveins:` of a block that would start at `first`, if the block were split there. It
    /// keeps all that the successors list, read or not, so that the lists agree with each other.
    pub fn live_ins_from(&self, function: &Function, cfg: &Cfg, first: InstrId) -> Vec<PhysReg> {
        let (target, block) = (function.env.target, function.instrs[first].block);
        let mut live = self.at_end(function, cfg, block);
        for successor in cfg.successors[block].iter().map(|&to| &function.blocks[to]) {
            for (index, &register) in successor.live_ins.iter().enumerate() {
                if !successor.is_landing_pad && self.tracking(register) != Tracking::Reserved {
                    live.read_units(target, register, listed_units(target, successor, index));
                }
            }
        }
        let rest = function.bundles_in(block).rev().take_while(|bundle| bundle.id >= first);
        rest.for_each(|bundle| self.step_back(&mut live, bundle));
        live.physical(target)
    }

    /// Turns what is live after a bundle into what is live before it.
    pub fn step_back(&self, live: &mut LiveSet, bundle: Instr<'_>) {
        self.add_restored(live, bundle);
        Liveness::remove_defs(live, bundle);
        self.add_reads(live, bundle);
    }

    /// The first part of a step back: after a return, the caller needs its registers.
    pub fn add_restored(&self, live: &mut LiveSet, bundle: Instr<'_>) {
        let target = bundle.function.env.target;
        if bundle.bundle_is(InstrFlags::RETURN) {
            for &register in &self.restored {
                if self.tracking(register) != Tracking::Reserved {
                    live.read_units(target, register, target.units(register));
                }
            }
        }
    }

    /// The second part of a step back. It leaves the values that must outlive the bundle.
    pub fn remove_defs(live: &mut LiveSet, bundle: Instr<'_>) {
        let defs = bundle.bundle().flat_map(Instr::registers).filter(|(_, it)| it.is_def());
        defs.for_each(|(_, def)| live.define(bundle.function, def));
    }

    /// The last part of a step back. What a call clobbers cannot come from before it.
    pub fn add_reads(&self, live: &mut LiveSet, bundle: Instr<'_>) {
        let (function, target) = (bundle.function, bundle.function.env.target);
        let operands = bundle.bundle().flat_map(Instr::operands);
        for preserved in operands.filter_map(|operand| Preserved::by(function, operand)) {
            live.retain_units(|unit| preserved.has(unit));
        }
        for (id, operand) in reads(bundle) {
            match operand.reg {
                Reg::Physical(register) if self.tracking(register) != Tracking::Reserved => {
                    let units = target.units(register).filter(|&it| !self.undefined.has(id, it));
                    live.read_units(target, register, units);
                }
                _ => live.read_virtual(function, operand),
            }
        }
    }
}

/// The operands of a bundle that need a value from before it. A PHI reads in its predecessors.
pub(crate) fn reads(bundle: Instr<'_>) -> impl Iterator<Item = (OperandId, RegOperand)> {
    let instrs = bundle.bundle().filter(|instr| !instr.is_debug() && !instr.is_phi());
    instrs.flat_map(Instr::registers).filter(|(_, register)| register.reads())
}

/// The reachable blocks in reverse postorder, and then the others.
fn every_block(function: &Function, cfg: &Cfg) -> Vec<BlockId> {
    let unreachable = function.blocks.indices().filter(|&block| !cfg.is_reachable(block));
    cfg.reverse_postorder.iter().copied().chain(unreachable).collect()
}

/// The result can be as large as blocks times registers. This bounds its time and memory.
struct Budget(usize);

impl Budget {
    fn new(function: &Function) -> Budget {
        const FREE_STEPS: usize = 8_000_000;
        const STEPS_PER_INSTRUCTION: usize = 32;
        Budget(FREE_STEPS + STEPS_PER_INSTRUCTION * function.instrs.len())
    }

    fn spend(&mut self, steps: usize) -> Result<(), Unknown> {
        self.0 = self.0.checked_sub(steps).ok_or(Unknown::TooLarge)?;
        Ok(())
    }
}
