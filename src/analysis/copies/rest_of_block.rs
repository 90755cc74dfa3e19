//! The instructions around a copy, for the expansions that depend on what is live there.

use rustc_hash::FxHashSet;

use super::{Flags, Instruction, Operand};
use crate::tables::{PhysReg, RegUnit, Target};

/// A bundle appears as its first instruction.
pub(crate) struct RestOfBlock<'a> {
    /// With the copies among them lowered, as far as they will be.
    pub before: &'a [Instruction],
    pub after: &'a [Instruction],
    pub live_ins: &'a [PhysReg],
    /// What the block's successors have as live-ins.
    pub live_outs: &'a [PhysReg],
    /// The prologue is in place, so callee-saved registers are live though nothing lists them.
    pub saves_are_final: bool,
}

impl RestOfBlock<'_> {
    /// Whether all of `register` is live at the copy, going by the live-ins and the kill flags.
    pub fn is_live_before(&self, target: Target, register: PhysReg) -> bool {
        for Instruction { operands, .. } in self.before.iter().rev() {
            let defines = |it: &Operand| it.has(Flags::DEF) && !it.has(Flags::DEAD);
            if operands.iter().any(|it| defines(it) && it.covers(target, register)) {
                return true;
            }
            let ends_life = |&it: &Operand| match it {
                Operand::Mask(mask) => !target.preserves(mask, register),
                _ => it.has(Flags::KILLED) && it.overlaps(target, register),
            };
            if operands.iter().any(ends_life) {
                return false;
            }
        }
        self.live_ins.iter().any(|&live_in| super::read(live_in).covers(target, register))
    }

    /// What is live after the copy, going backwards from the live-outs.
    pub fn live_after(&self, target: Target) -> FxHashSet<RegUnit> {
        let mut live: FxHashSet<_> =
            self.live_outs.iter().flat_map(|&register| target.units(register)).collect();
        for Instruction { operands, .. } in self.after.iter().rev() {
            for &operand in operands {
                if let Operand::Mask(mask) = operand {
                    live.retain(|&unit| {
                        target.unit_roots(unit).iter().all(|&root| target.preserves(mask, root))
                    });
                } else if let Some(register) =
                    operand.register().filter(|_| operand.has(Flags::DEF))
                {
                    target.units(register).for_each(|unit| _ = live.remove(&unit));
                }
            }
            let reads = operands
                .iter()
                .filter(|each| !each.has(Flags::DEF | Flags::UNDEF | Flags::INTERNAL));
            live.extend(
                reads.filter_map(|each| each.register()).flat_map(|each| target.units(each)),
            );
        }
        live
    }
}
