//! Follows one value through the function, to confirm a suspicion.
//!
//! Each search is linear, and they share a budget. Code so tangled as to exhaust it goes without
//! some warnings rather than holding up the editor.

use rustc_hash::FxHashSet;

use crate::analysis::Cfg;
use crate::analysis::liveness::units::Preserved;
use crate::analysis::liveness::{lanes_of, reads};
use crate::base::IdRange;
use crate::model::{BlockId, Function, Instr, OperandId, RegFlags, RegOperand, VReg};
use crate::tables::RegUnit;

#[derive(Clone, Copy)]
pub(super) enum Value {
    Unit(RegUnit),
    Lanes(VReg, u64),
}

pub(super) struct Search<'f> {
    function: &'f Function,
    cfg: &'f Cfg,
    steps_left: usize,
}

impl<'f> Search<'f> {
    pub fn new(function: &'f Function, cfg: &'f Cfg) -> Search<'f> {
        const FREE_STEPS: usize = 20_000;
        const STEPS_PER_INSTRUCTION: usize = 2;
        let steps_left = FREE_STEPS + STEPS_PER_INSTRUCTION * function.instrs.len();
        Search { function, cfg, steps_left }
    }

    /// Nothing once the budget is spent.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.steps_left.checked_sub(steps);
        self.steps_left = left.unwrap_or(0);
        left.map(|_| ())
    }

    /// A read of the value that `block` is entered with.
    pub fn read_from_start(&mut self, block: BlockId, value: Value) -> Option<OperandId> {
        self.read(block, self.function.blocks[block].instrs.start.index(), value)
    }

    /// A read of the value that the register has after the bundle of `instr`.
    pub fn read_after(&mut self, instr: Instr<'_>, value: Value) -> Option<OperandId> {
        self.read(instr.block, instr.id.index() + 1, value)
    }

    fn read(&mut self, block: BlockId, first: usize, value: Value) -> Option<OperandId> {
        let function = self.function;
        let (mut pending, mut entered) = (vec![(block, first)], FxHashSet::default());
        'paths: while let Some((block, first)) = pending.pop() {
            let rest = IdRange { start: first.into(), ..function.blocks[block].instrs };
            for instr in rest.iter().map(|id| function.instr(id)) {
                self.spend(1 + instr.operand_ids.len() / 8)?;
                if instr.is_inside_bundle() {
                    continue;
                }
                if !instr.bundle().all(Instr::is_resolved) {
                    continue 'paths;
                }
                let mut uses = reads(instr).filter(|(_, operand)| !operand.is_def());
                if let Some((read, _)) = uses.find(|it| value.is_in(function, it.1)) {
                    return Some(read);
                }
                if value.is_overwritten_by(instr) {
                    continue 'paths;
                }
            }
            self.spend(1 + self.cfg.successors[block].len())?;
            // A landing pad is entered from a call, with registers of the unwinder's choosing.
            for &next in &self.cfg.successors[block] {
                if !function.blocks[next].is_landing_pad && entered.insert(next) {
                    pending.push((next, function.blocks[next].instrs.start.index()));
                }
            }
        }
        None
    }
}

impl Value {
    fn is_in(self, function: &Function, operand: RegOperand) -> bool {
        match self {
            Value::Unit(unit) => operand
                .physical()
                .is_some_and(|register| function.env.target.units(register).any(|it| it == unit)),
            Value::Lanes(vreg, lanes) => {
                operand.vreg() == Some(vreg) && lanes_of(function, operand) & lanes != 0
            }
        }
    }

    fn is_overwritten_by(self, bundle: Instr<'_>) -> bool {
        let function = bundle.function;
        bundle.bundle().flat_map(Instr::operands).any(|operand| match (operand.reg(), self) {
            (Some(def), Value::Lanes(vreg, _)) if def.is_def() && def.has(RegFlags::UNDEF) => {
                def.vreg() == Some(vreg)
            }
            (Some(def), _) => def.is_def() && self.is_in(function, def),
            (None, Value::Unit(unit)) => {
                Preserved::by(function, operand).is_some_and(|preserved| !preserved.has(unit))
            }
            (None, Value::Lanes(..)) => false,
        })
    }
}
