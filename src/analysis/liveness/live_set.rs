//! The values that are live at one point, and the registers that spell them.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::units::{is_real, real_units};
use crate::base::Sorting;
use crate::model::{Function, Reg, RegFlags, RegOperand, VReg};
use crate::tables::{PhysReg, RegUnit, SubIndex, Target};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LiveSet {
    /// Each with the widest register through which it will be read. Units alone cannot tell
    /// `$eax` from `$rax`.
    units: FxHashMap<RegUnit, PhysReg>,
    /// A register with no lanes waits for a partial definition. That reads nothing of use, but llc
    /// wants the register to be alive there.
    lanes: FxHashMap<VReg, u64>,
}

/// The lanes of a virtual register that an operand names.
pub(crate) fn lanes_of(function: &Function, operand: RegOperand) -> u64 {
    match (operand.sub, operand.vreg()) {
        (Some(index), _) => function.env.target.sub_index_lane_mask(index),
        (None, vreg) => vreg.map_or(u64::MAX, |vreg| all_lanes(function, vreg)),
    }
}

fn all_lanes(function: &Function, vreg: VReg) -> u64 {
    let class = function.vregs[vreg].class();
    class.map_or(u64::MAX, |class| function.env.target.class_lane_mask(class))
}

impl LiveSet {
    pub fn has_unit(&self, unit: RegUnit) -> bool {
        self.units.contains_key(&unit)
    }

    /// Nothing if the register is not needed at all.
    pub fn lanes(&self, vreg: VReg) -> Option<u64> {
        self.lanes.get(&vreg).copied()
    }

    pub(super) fn units(&self) -> impl Iterator<Item = RegUnit> {
        self.units.keys().copied()
    }

    pub(super) fn virtual_lanes(&self) -> impl Iterator<Item = (VReg, u64)> {
        self.lanes.iter().map(|(&vreg, &lanes)| (vreg, lanes)).filter(|&(_, lanes)| lanes != 0)
    }

    pub fn len(&self) -> usize {
        self.units.len() + self.lanes.len()
    }

    pub(super) fn merge(&mut self, target: Target, other: &LiveSet) {
        other.units.iter().for_each(|(&unit, &reader)| self.read_units(target, reader, [unit]));
        other.lanes.iter().for_each(|(&vreg, lanes)| *self.lanes.entry(vreg).or_default() |= lanes);
    }

    pub(super) fn read_units(
        &mut self,
        target: Target,
        reader: PhysReg,
        units: impl IntoIterator<Item = RegUnit>,
    ) {
        for unit in units {
            let widest = self.units.entry(unit).or_insert(reader);
            if *widest != reader && width(target, reader) > width(target, *widest) {
                *widest = reader;
            }
        }
    }

    pub(super) fn read_virtual(&mut self, function: &Function, operand: RegOperand) {
        if let Some(vreg) = operand.vreg() {
            let lanes = if operand.is_def() { 0 } else { lanes_of(function, operand) };
            *self.lanes.entry(vreg).or_default() |= lanes;
        }
    }

    pub(super) fn define(&mut self, function: &Function, def: RegOperand) {
        match def.reg {
            Reg::Physical(register) => {
                function.env.target.units(register).for_each(|unit| _ = self.units.remove(&unit))
            }
            // With `undef`, a partial definition discards the other lanes.
            Reg::Virtual(vreg) if def.sub.is_none() || def.has(RegFlags::UNDEF) => {
                self.lanes.remove(&vreg);
            }
            Reg::Virtual(vreg) => {
                self.lanes.entry(vreg).and_modify(|lanes| *lanes &= !lanes_of(function, def));
            }
            Reg::None | Reg::Unknown => {}
        }
    }

    pub fn retain_units(&mut self, is_kept: impl Fn(RegUnit) -> bool) {
        self.units.retain(|&unit, _| is_kept(unit));
    }

    /// Registers that hold just the live units, as a `liveins:` line would list them.
    pub fn physical(&self, target: Target) -> Vec<PhysReg> {
        let mut left: FxHashSet<_> =
            self.units.keys().copied().filter(|&unit| is_real(target, unit)).collect();
        let mut spelling = take_widest(target, self.units.values().copied().collect(), &mut left);
        // What remains is a part of its reader, whose other parts are defined later.
        let readers: FxHashSet<_> = left.iter().map(|unit| self.units[unit]).collect();
        let parts = readers.into_iter().flat_map(|reader| target.sub_registers(reader));
        spelling.extend(take_widest(target, parts.map(|(_, part)| part).collect(), &mut left));
        spelling.order();
        spelling
    }

    /// As MIR spells them: physical registers, then virtual ones in the order of their first
    /// mention. Of one that is live in part, the parts are named, as in `%0.sub1`.
    pub fn names(&self, function: &Function) -> Vec<String> {
        let target = function.env.target;
        let physical = self.physical(target).into_iter();
        let mut names: Vec<_> = physical.map(|it| function.reg_name(Reg::Physical(it))).collect();
        let mut vregs: Vec<_> = self.virtual_lanes().collect();
        vregs.order();
        for (vreg, lanes) in vregs {
            let name = function.vreg_name(vreg);
            match parts_with(function, vreg, lanes) {
                Some(parts) => names.extend(
                    parts.into_iter().map(|it| format!("{name}.{}", target.sub_index_name(it))),
                ),
                None => names.push(name.into()),
            }
        }
        names
    }
}

/// The sub-registers of `vreg` that make up `lanes`, unless it takes the whole register.
fn parts_with(function: &Function, vreg: VReg, lanes: u64) -> Option<Vec<SubIndex>> {
    let (target, all) = (function.env.target, all_lanes(function, vreg));
    let mut left = Some(lanes & all).filter(|&lanes| lanes != all && lanes != 0)?;
    let member = target.members(function.vregs[vreg].class()?).last()?;
    let mut parts: Vec<_> = target.sub_registers(member).collect();
    parts.order_by_key(|&(_, part)| Reverse(width(target, part)));
    parts.retain(|&(index, _)| {
        let lanes = target.sub_index_lane_mask(index) & all;
        let fits = lanes != 0 && lanes & !left == 0;
        if fits {
            left &= !lanes;
        }
        fits
    });
    parts.order_by_key(|&(index, _)| target.sub_index_lane_mask(index));
    (left == 0).then(|| parts.into_iter().map(|(index, _)| index).collect())
}

/// A total order in which a register comes after its sub-registers.
fn width(target: Target, register: PhysReg) -> (usize, PhysReg) {
    (target.sub_registers(register).len(), register)
}

/// The candidates that lie within `left`, widest first. Their units are taken out of it.
fn take_widest(
    target: Target,
    mut candidates: Vec<PhysReg>,
    left: &mut FxHashSet<RegUnit>,
) -> Vec<PhysReg> {
    candidates.order_by_key(|&register| Reverse(width(target, register)));
    candidates.dedup();
    candidates.retain(|&register| {
        let units = real_units(target, register);
        let fits = !target.is_artificial(register)
            && units.clone().next().is_some()
            && units.clone().all(|unit| left.contains(&unit));
        if fits {
            units.for_each(|unit| _ = left.remove(&unit));
        }
        fits
    });
    candidates
}
