//! The physical registers that have a value so far in a block, by its list and its flags.

use rustc_hash::FxHashSet;

use super::pristine::Pristine;
use crate::analysis::reserved::RegisterRules;
use crate::model::{Function, Instr, OperandId, OperandKind, RegFlags};
use crate::tables::{PhysReg, RegUnit, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Untouched,
    Live,
    /// By this `killed` or `dead` operand, or this mask.
    Ended(OperandId),
}

impl State {
    pub fn cause(self) -> Option<OperandId> {
        if let State::Ended(cause) = self { Some(cause) } else { None }
    }
}

/// What has happened to each register in the current block.
pub(super) struct BlockState {
    pub target: Target,
    pristine: Pristine,
    /// One more than each register's place in `touched`, or 0.
    slots: Vec<u16>,
    touched: Vec<(PhysReg, State)>,
    /// The first operand with each distinct mask so far.
    masks: Vec<OperandId>,
    /// The `killed` and `dead` operands that have a warning already.
    pub blamed: FxHashSet<OperandId>,
}

impl BlockState {
    pub fn new(function: &Function, rules: &RegisterRules) -> BlockState {
        const USUAL_COUNT: usize = 64;
        let target = function.env.target;
        BlockState {
            target,
            pristine: Pristine::new(function, rules),
            slots: vec![0; target.register_count()],
            touched: Vec::with_capacity(USUAL_COUNT),
            masks: Vec::new(),
            blamed: FxHashSet::default(),
        }
    }

    pub fn is_pristine(&self, register: PhysReg) -> bool {
        self.pristine.has(self.target, register)
    }

    pub fn state(&self, register: PhysReg) -> State {
        usize::from(self.slots[register.index()])
            .checked_sub(1)
            .map_or(State::Untouched, |slot| self.touched[slot].1)
    }

    /// Like [`Self::state`], but a call also ends a register that the block has not mentioned.
    pub fn state_after_calls(&self, function: &Function, register: PhysReg) -> State {
        let clobbers = |&&mask: &&OperandId| !preserves(function, mask, register);
        match self.state(register) {
            State::Untouched if let Some(&mask) = self.masks.iter().find(clobbers) => {
                State::Ended(mask)
            }
            state => state,
        }
    }

    pub fn has(&self, register: PhysReg) -> bool {
        self.state(register) == State::Live
    }

    /// A unit shares the fate of the smallest register that has it.
    pub fn state_of_unit(&self, unit: RegUnit) -> State {
        let states = self.target.unit_roots(unit).iter().map(|&root| self.state(root));
        let rank = |state: &State| (*state == State::Live, state.cause());
        states.max_by_key(rank).unwrap_or(State::Untouched)
    }

    pub fn has_all_of(&self, register: PhysReg) -> bool {
        self.target.units(register).all(|unit| self.state_of_unit(unit) == State::Live)
    }

    /// Its sub-registers share its fate.
    pub fn set(&mut self, register: PhysReg, state: State) {
        for each in self.target.sub_registers(register).map(|(_, part)| part).chain([register]) {
            match &mut self.slots[each.index()] {
                slot @ 0 => {
                    self.touched.push((each, state));
                    *slot = self.touched.len() as u16;
                }
                slot => self.touched[usize::from(*slot) - 1].1 = state,
            }
        }
    }

    /// Moves past a bundle. Its definitions take effect after all that it ends.
    pub fn pass(&mut self, bundle: Instr<'_>) {
        let instrs = || bundle.bundle().filter(|instr| !instr.is_debug());
        instrs().for_each(|instr| self.end(instr));
        instrs().for_each(|instr| self.define(instr));
    }

    fn end(&mut self, instr: Instr<'_>) {
        for (id, operand) in instr.operand_ids.iter().zip(instr.operands()) {
            match operand.kind {
                OperandKind::Register(register)
                    if let Some(physical) = register.physical()
                        && (register.has(RegFlags::DEAD)
                            || (register.has(RegFlags::KILLED) && register.reads())) =>
                {
                    self.set(physical, State::Ended(id));
                }
                OperandKind::Mask(_) | OperandKind::CustomMask(_) => {
                    self.clobber(instr.function, id)
                }
                _ => {}
            }
        }
    }

    fn define(&mut self, instr: Instr<'_>) {
        for (_, register) in instr.registers() {
            if register.is_def()
                && !register.has(RegFlags::DEAD)
                && let Some(physical) = register.physical()
            {
                self.set(physical, State::Live);
            }
        }
    }

    fn clobber(&mut self, function: &Function, mask: OperandId) {
        // Each custom mask counts as distinct, and a block could have thousands.
        const MOST_MASKS: usize = 8;
        for (register, state) in &mut self.touched {
            if *state == State::Live && !preserves(function, mask, *register) {
                *state = State::Ended(mask);
            }
        }
        let kind = |operand: OperandId| function.operands[operand].kind;
        if self.masks.len() < MOST_MASKS && self.masks.iter().all(|&it| kind(it) != kind(mask)) {
            self.masks.push(mask);
        }
    }

    pub fn clear(&mut self) {
        self.touched.drain(..).for_each(|(register, _)| self.slots[register.index()] = 0);
        self.masks.clear();
    }
}

fn preserves(function: &Function, mask: OperandId, register: PhysReg) -> bool {
    match function.operands[mask].kind {
        OperandKind::Mask(mask) => function.env.target.preserves(mask, register),
        OperandKind::CustomMask(list) => function.register_lists[list as usize].contains(&register),
        _ => true,
    }
}
