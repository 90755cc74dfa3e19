//! Which of a function's physical registers have a liveness. The tables leave some in doubt, such
//! as the frame pointer, and the way that the function uses them usually settles it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::undefined::UndefinedParts;
use crate::analysis::reserved::{RegisterRules, Reservations};
use crate::model::{Function, InstrAttributes, RegFlags};
use crate::tables::{PhysReg, Reserved};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tracking {
    Tracked,
    /// It is tracked, but may be reserved, and then its value never ends.
    Doubted,
    Reserved,
}

/// Holds the registers that are not plainly tracked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct TrackedRegisters(FxHashMap<PhysReg, Tracking>);

impl TrackedRegisters {
    pub fn new(
        function: &Function,
        rules: &RegisterRules,
        undefined: &UndefinedParts,
    ) -> TrackedRegisters {
        let (target, subtarget) = (function.env.target, &function.env.subtarget);
        let listed = function.blocks.iter().flat_map(|block| block.live_ins.iter().copied());
        let saved = function.frame.objects.iter().filter_map(|object| object.saved_register);
        let mut mentioned: FxHashSet<_> = listed.chain(saved).collect();
        let (mut renamable, mut set_up) = (FxHashSet::default(), FxHashSet::default());
        for instr in function.all_instrs() {
            for (_, operand) in instr.registers() {
                let Some(register) = operand.physical() else { continue };
                mentioned.insert(register);
                if operand.has(RegFlags::RENAMABLE) {
                    renamable.extend(target.units(register));
                }
                if operand.is_def() && instr.attributes.contains(InstrAttributes::FRAME_SETUP) {
                    set_up.extend(target.units(register));
                }
            }
        }
        let reservations = Reservations::new(function, rules);
        let acts_reserved = |register| {
            let is_frame_pointer = subtarget.is_reserved(register) != Reserved::Never
                && target.units(register).any(|unit| set_up.contains(&unit));
            is_frame_pointer || target.units(register).any(|it| undefined.presumed.contains(&it))
        };
        let tracking = |register| match reservations.get(function, register) {
            Reserved::Always => Tracking::Reserved,
            _ if target.is_constant(register) => Tracking::Reserved,
            Reserved::Never => Tracking::Tracked,
            // llc refuses `renamable` on a reserved register.
            Reserved::Maybe if target.units(register).any(|it| renamable.contains(&it)) => {
                Tracking::Tracked
            }
            Reserved::Maybe if acts_reserved(register) => Tracking::Reserved,
            Reserved::Maybe => Tracking::Doubted,
        };
        let all = mentioned.into_iter().map(|register| (register, tracking(register)));
        TrackedRegisters(all.filter(|&(_, tracking)| tracking != Tracking::Tracked).collect())
    }

    pub fn get(&self, register: PhysReg) -> Tracking {
        self.0.get(&register).copied().unwrap_or(Tracking::Tracked)
    }
}
