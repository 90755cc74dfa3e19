//! How many registers of each file the live values take.
//!
//! A file is counted in one class whose members do not overlap. So a pair takes two, and half of a
//! register takes one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::LiveSet;
use super::units::{real_units, units_in_lanes};
use crate::analysis::reserved::RegisterRules;
use crate::base::Sorting;
use crate::model::{Constraint, Function};
use crate::tables::{PhysReg, RegClass, RegUnit};

/// By the name of the file's class. A generic register counts as one, under its bank or `generic`.
pub(crate) type Pressure = BTreeMap<&'static str, usize>;

pub(crate) struct RegisterFiles<'f> {
    function: &'f Function,
    /// The file that has each unit, and the member of it.
    owners: FxHashMap<RegUnit, (RegClass, PhysReg)>,
    /// What some lanes of a virtual register of some class take.
    weights: FxHashMap<(RegClass, u64), (RegClass, usize)>,
}

impl<'f> RegisterFiles<'f> {
    pub fn new(function: &'f Function, rules: &RegisterRules) -> RegisterFiles<'f> {
        let (target, subtarget) = (function.env.target, &function.env.subtarget);
        let mut classes: Vec<_> =
            target.classes().filter(|&class| target.is_class_allocatable(class)).collect();
        classes.order_by_key(|&class| {
            let is_preferred = rules.pressure_classes.contains(&target.class_name(class));
            Reverse((is_preferred, target.members(class).count(), subtarget.class_bits(class)))
        });
        let mut owners = FxHashMap::default();
        for class in classes {
            let units = target.members(class).flat_map(|member| {
                real_units(target, member).map(move |unit| (unit, (class, member)))
            });
            let mut seen = FxHashSet::default();
            if units.clone().all(|(unit, _)| !owners.contains_key(&unit) && seen.insert(unit)) {
                owners.extend(units);
            }
        }
        RegisterFiles { function, owners, weights: FxHashMap::default() }
    }

    pub fn pressure(&mut self, live: &LiveSet) -> Pressure {
        let target = self.function.env.target;
        let mut pressure = Pressure::new();
        for (file, _) in self.members_with(live.units()) {
            *pressure.entry(target.class_name(file)).or_default() += 1;
        }
        for (vreg, lanes) in live.virtual_lanes() {
            let (name, weight) = match self.function.vregs[vreg].constraint {
                Constraint::Class(class) => {
                    let (file, weight) = self.weight(class, lanes);
                    (target.class_name(file), weight)
                }
                Constraint::Bank(bank) => (target.bank_name(bank), 1),
                Constraint::Generic | Constraint::Unknown => ("generic", 1),
            };
            *pressure.entry(name).or_default() += weight;
        }
        pressure
    }

    /// A class that lies in no file stands for itself.
    fn weight(&mut self, class: RegClass, lanes: u64) -> (RegClass, usize) {
        if let Some(&known) = self.weights.get(&(class, lanes)) {
            return known;
        }
        let target = self.function.env.target;
        // A class may also hold special registers, or span two files. Its last member is typical.
        let members: Vec<_> = target.members(class).collect();
        let weight = members.into_iter().rev().find_map(|member| {
            let taken = self.members_with(units_in_lanes(target, member, lanes).into_iter());
            Some((taken.iter().min()?.0, taken.len()))
        });
        let weight = weight.unwrap_or((class, 1));
        self.weights.insert((class, lanes), weight);
        weight
    }

    fn members_with(&self, units: impl Iterator<Item = RegUnit>) -> FxHashSet<(RegClass, PhysReg)> {
        units.filter_map(|unit| self.owners.get(&unit).copied()).collect()
    }
}
