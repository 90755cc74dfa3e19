//! Register classes and banks.

use super::format::{Set, lookup};
use super::target::{find, ids};
use super::{Bank, PhysReg, RegClass, SubIndex, Target};

impl Target {
    pub fn class(self, name: &str) -> Option<RegClass> {
        find(&self.0.classes.names, name)
    }

    /// In lower case, as MIR has it.
    pub fn class_name(self, class: RegClass) -> &'static str {
        self.0.classes.names.name(class.index())
    }

    /// As the target description and inline-asm comments have it: `VGPR_32`.
    pub fn class_original_name(self, class: RegClass) -> &'static str {
        self.0.classes.original_names.text(class.index())
    }

    /// The class with LLVM's number `id`, as in an inline-asm flag.
    pub fn class_by_id(self, id: usize) -> Option<RegClass> {
        (id < self.0.classes.names.len()).then_some(RegClass(id as u16))
    }

    pub fn classes(self) -> impl ExactSizeIterator<Item = RegClass> + Clone {
        ids(0, &self.0.classes.names)
    }

    pub fn contains(self, class: RegClass, reg: PhysReg) -> bool {
        Set(self.0.classes.members.row(class.index())).contains(reg.0)
    }

    pub fn members(self, class: RegClass) -> impl Iterator<Item = PhysReg> + Clone {
        Set(self.0.classes.members.row(class.index())).iter().map(PhysReg)
    }

    fn subclasses(self, class: RegClass) -> Set {
        Set(self.0.classes.subclasses.row(class.index()))
    }

    /// Whether `sub` is `class` or one of its subclasses. Where that is unknown, it may be.
    pub fn has_subclass_eq(self, class: RegClass, sub: RegClass) -> bool {
        let subclasses = self.subclasses(class);
        subclasses.0.is_empty() || subclasses.contains(sub.0)
    }

    /// The largest class within both.
    pub fn common_subclass(self, a: RegClass, b: RegClass) -> Option<RegClass> {
        self.subclasses(a).iter().map(RegClass).find(|&sub| self.has_subclass_eq(b, sub))
    }

    pub fn is_class_allocatable(self, class: RegClass) -> bool {
        self.0.classes.allocatable[class.index()] != 0
    }

    pub fn class_lane_mask(self, class: RegClass) -> u64 {
        self.0.classes.lanes.get(class.index()).copied().unwrap_or(u64::MAX)
    }

    /// The backend's own flags. Their layout changes between versions.
    pub fn class_ts_flags(self, class: RegClass) -> u32 {
        self.0.classes.ts_flags.get(class.index()).copied().unwrap_or(0)
    }

    /// Such as `i32`, `v4f32` and `nxv2i64`.
    pub fn class_value_types(self, class: RegClass) -> impl Iterator<Item = &'static str> + Clone {
        self.0.classes.value_types.text(class.index()).split_ascii_whitespace()
    }

    /// The class of the members' sub-registers at `index`.
    pub fn sub_register_class(self, class: RegClass, index: SubIndex) -> Option<RegClass> {
        lookup(self.0.classes.sub_register_classes, class.0, index.0).map(RegClass)
    }

    /// The largest subclass of `a` whose sub-registers at `index` are all in `b`, by the target
    /// description alone.
    pub(super) fn described_super_class(
        self,
        a: RegClass,
        b: RegClass,
        index: SubIndex,
    ) -> Option<RegClass> {
        let row = lookup(self.0.classes.super_classes, b.0, index.0)?;
        let supers = Set(self.0.classes.super_class_sets.row(row.into()));
        supers.iter().map(RegClass).find(|&class| self.has_subclass_eq(a, class))
    }

    pub fn bank(self, name: &str) -> Option<Bank> {
        find(&self.0.banks.names, name)
    }

    pub fn bank_name(self, bank: Bank) -> &'static str {
        self.0.banks.names.name(bank.index())
    }

    pub fn banks(self) -> impl ExactSizeIterator<Item = Bank> + Clone {
        ids(0, &self.0.banks.names)
    }

    /// The bank of a register of this class whose type is not `s1`, where LLVM has a true answer.
    pub fn bank_of_class(self, class: RegClass) -> Option<Bank> {
        lookup(self.0.banks.class_banks, class.0, 32).map(Bank)
    }

    /// The same for the type `s1`, which on AMDGPU turns `sgpr` into `vcc`.
    pub fn bank_of_s1_class(self, class: RegClass) -> Option<Bank> {
        lookup(self.0.banks.class_banks, class.0, 1).map(Bank)
    }
}
