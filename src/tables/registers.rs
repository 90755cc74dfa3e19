//! Physical registers, their units and sub-register indices.

use super::schema::{ABSENT, RegisterRecord};
use super::target::{find, ids};
use super::{PhysReg, RegClass, RegUnit, SubIndex, Target};
use crate::base::Sorting;

impl Target {
    /// Takes the name without its `$`. `noreg` is [`PhysReg::NONE`].
    pub fn register(self, name: &str) -> Option<PhysReg> {
        find(&self.0.registers.names, name)
    }

    pub fn register_name(self, reg: PhysReg) -> &'static str {
        self.0.registers.names.name(reg.index())
    }

    /// All but `$noreg`.
    pub fn registers(self) -> impl ExactSizeIterator<Item = PhysReg> + Clone {
        ids(1, &self.0.registers.names)
    }

    /// One more than the highest register's index.
    pub fn register_count(self) -> usize {
        self.0.registers.names.len()
    }

    fn record(self, reg: PhysReg) -> &'static RegisterRecord {
        &self.0.registers.records[reg.index()]
    }

    pub fn encoding(self, reg: PhysReg) -> u32 {
        self.record(reg).encoding
    }

    pub fn is_constant(self, reg: PhysReg) -> bool {
        self.record(reg).flags & RegisterRecord::CONSTANT != 0
    }

    pub fn is_artificial(self, reg: PhysReg) -> bool {
        self.record(reg).flags & RegisterRecord::ARTIFICIAL != 0
    }

    /// Whether an allocatable class has it. It may still be reserved.
    pub fn is_allocatable(self, reg: PhysReg) -> bool {
        self.record(reg).flags & RegisterRecord::ALLOCATABLE != 0
    }

    pub fn minimal_class(self, reg: PhysReg) -> Option<RegClass> {
        Some(self.record(reg).minimal_class).filter(|&class| class != ABSENT).map(RegClass)
    }

    /// In ascending order.
    pub fn units(self, reg: PhysReg) -> impl ExactSizeIterator<Item = RegUnit> + Clone {
        let record = self.record(reg);
        let distances = self.0.registers.unit_distances.row(record.units.into());
        distances.iter().map(|distance| RegUnit(record.first_unit + distance))
    }

    /// The one or two smallest registers that have this unit.
    pub fn unit_roots(self, unit: RegUnit) -> &'static [PhysReg] {
        self.0.registers.unit_roots.row(unit.index())
    }

    /// At every depth, without `reg` itself.
    pub fn sub_registers(
        self,
        reg: PhysReg,
    ) -> impl ExactSizeIterator<Item = (SubIndex, PhysReg)> + Clone {
        let subs = self.0.registers.sub_distances.row(self.record(reg).subs.into());
        subs.iter()
            .map(move |&[index, distance]| (SubIndex(index), PhysReg(reg.0.wrapping_add(distance))))
    }

    pub fn sub_register(self, reg: PhysReg, index: SubIndex) -> Option<PhysReg> {
        let subs = self.0.registers.sub_distances.row(self.record(reg).subs.into());
        let position = subs.binary_search_by_key(&index.0, |sub| sub[0]).ok()?;
        Some(PhysReg(reg.0.wrapping_add(subs[position][1])))
    }

    /// At every depth, without `reg` itself, in ascending order.
    pub fn super_registers(self, reg: PhysReg) -> impl ExactSizeIterator<Item = PhysReg> + Clone {
        let distances = self.0.registers.super_distances.row(self.record(reg).supers.into());
        distances.iter().map(move |&distance| PhysReg(reg.0.wrapping_add(distance)))
    }

    /// Whether they share a unit.
    pub fn overlaps(self, a: PhysReg, b: PhysReg) -> bool {
        self.units(a).any(|unit| self.units(b).any(|other| other == unit))
    }

    /// The other registers that overlap `reg`, in ascending order. AMDGPU has hundreds.
    pub fn aliases(self, reg: PhysReg) -> Vec<PhysReg> {
        let roots = self.units(reg).flat_map(|unit| self.unit_roots(unit));
        let mut aliases: Vec<PhysReg> =
            roots.flat_map(|&root| self.super_registers(root).chain([root])).collect();
        aliases.retain(|&alias| alias != reg);
        aliases.order();
        aliases.dedup();
        aliases
    }

    pub fn sub_index(self, name: &str) -> Option<SubIndex> {
        find(&self.0.registers.sub_indices, name)
    }

    pub fn sub_index_name(self, index: SubIndex) -> &'static str {
        self.0.registers.sub_indices.name(index.index())
    }

    pub fn sub_indices(self) -> impl ExactSizeIterator<Item = SubIndex> + Clone {
        ids(1, &self.0.registers.sub_indices)
    }

    /// The index with LLVM's number `number`, as an immediate operand may give it.
    pub fn sub_index_by_number(self, number: u64) -> Option<SubIndex> {
        (1..self.0.registers.sub_indices.len() as u64)
            .contains(&number)
            .then_some(SubIndex(number as u16))
    }

    pub fn sub_index_lane_mask(self, index: SubIndex) -> u64 {
        self.0.registers.sub_index_lanes.get(index.index()).copied().unwrap_or(u64::MAX)
    }

    /// The index of the `inner` part of a register's `outer` part, if any register has one.
    #[cfg(test)]
    pub fn compose(self, outer: SubIndex, inner: SubIndex) -> Option<SubIndex> {
        super::format::lookup(self.0.registers.compositions, outer.0, inner.0).map(SubIndex)
    }
}
