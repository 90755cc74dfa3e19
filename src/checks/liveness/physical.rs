//! Physical registers within each block. One that is read is reserved, or it or a part of it is
//! live: listed in `liveins` or defined earlier in the block, and not since killed, defined `dead`
//! or clobbered by a call.

use rustc_hash::FxHashMap;

use super::edges::Edges;
use super::pristine::Pristine;
use super::read_after_end;
use crate::analysis::reserved::RegisterRules;
use crate::checks::{Context, codes};
use crate::model::{
    BlockId, Fault, Function, Instr, OperandId, OperandKind, Reg, RegFlags, Remedy,
};
use crate::tables::{PhysReg, RegUnit, Reserved, Target};

pub(super) fn check(ctx: &mut Context<'_>) {
    let function = ctx.function;
    if !function.env.knows_target() {
        return;
    }
    let mut live = LiveSet::new(function, &ctx.inputs.analysis.registers);
    let mut edges = Edges::new(ctx);
    for block in function.blocks.indices() {
        if check_block(ctx, block, &mut live) {
            edges.check(ctx, block, &live);
        }
        live.clear();
    }
}

/// Tells whether `live` is certain at the end of the block.
fn check_block(ctx: &mut Context<'_>, block: BlockId, live: &mut LiveSet) -> bool {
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
                if !register.reads() || live.has(physical) || is_excused(ctx, instr, physical, live)
                {
                    continue;
                }
                let first = *reported.entry(physical).or_insert(ctx.faults.len());
                match ctx.faults.get_mut(first) {
                    Some(fault) => fault.add_related(id, "also read here"),
                    None => ctx.faults.push(undefined(
                        function,
                        block,
                        id,
                        physical,
                        live.state(physical),
                    )),
                }
            }
        }
        if changes_liveness {
            live.pass(bundle);
        }
    }
    true
}

fn is_excused(ctx: &Context<'_>, instr: Instr<'_>, register: PhysReg, live: &LiveSet) -> bool {
    let (function, target) = (ctx.function, live.target);
    let has_value = |part: PhysReg| {
        live.has(part) || (live.state(part) == State::Untouched && live.is_pristine(part))
    };
    // If an implicit operand covers this register, only that operand is checked.
    let covers = |other: PhysReg| {
        other != register
            && target.units(register).all(|unit| target.units(other).any(|each| each == unit))
    };
    ctx.reservations.get(function, register) != Reserved::Never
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
pub(super) struct LiveSet {
    target: Target,
    pristine: Pristine,
    /// One more than each register's place in `touched`, or 0.
    slots: Vec<u16>,
    touched: Vec<(PhysReg, State)>,
}

impl LiveSet {
    fn new(function: &Function, rules: &RegisterRules) -> LiveSet {
        let target = function.env.target;
        LiveSet {
            target,
            pristine: Pristine::new(function, rules),
            slots: vec![0; target.register_count()],
            touched: Vec::new(),
        }
    }

    pub fn is_pristine(&self, register: PhysReg) -> bool {
        self.pristine.has(self.target, register)
    }

    fn state(&self, register: PhysReg) -> State {
        usize::from(self.slots[register.index()])
            .checked_sub(1)
            .map_or(State::Untouched, |slot| self.touched[slot].1)
    }

    fn has(&self, register: PhysReg) -> bool {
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
    fn set(&mut self, register: PhysReg, state: State) {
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
    fn pass(&mut self, bundle: Instr<'_>) {
        let (function, target) = (bundle.function, self.target);
        let instrs = bundle.bundle().filter(|instr| !instr.is_debug());
        for (id, operand) in
            instrs.clone().flat_map(|instr| instr.operand_ids.iter().zip(instr.operands()))
        {
            match operand.kind {
                OperandKind::Register(register)
                    if register.has(RegFlags::DEAD)
                        || (register.has(RegFlags::KILLED) && register.reads()) =>
                {
                    register
                        .physical()
                        .into_iter()
                        .for_each(|physical| self.set(physical, State::Ended(id)));
                }
                OperandKind::Mask(mask) => {
                    self.clobber(id, |register| target.preserves(mask, register))
                }
                OperandKind::CustomMask(list) => self.clobber(id, |register| {
                    function.register_lists[list as usize].contains(&register)
                }),
                _ => {}
            }
        }
        for (_, register) in instrs
            .flat_map(Instr::registers)
            .filter(|(_, each)| each.is_def() && !each.has(RegFlags::DEAD))
        {
            register.physical().into_iter().for_each(|physical| self.set(physical, State::Live));
        }
    }

    fn clobber(&mut self, mask: OperandId, is_preserved: impl Fn(PhysReg) -> bool) {
        for (register, state) in &mut self.touched {
            if *state == State::Live && !is_preserved(*register) {
                *state = State::Ended(mask);
            }
        }
    }

    fn clear(&mut self) {
        self.touched.drain(..).for_each(|(register, _)| self.slots[register.index()] = 0);
    }
}
