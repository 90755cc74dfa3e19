//! The facts that depend on the triple, the CPU and the features.

use std::ops::Deref;

use super::format::{Set, lookup};
use super::processors::Configuration;
use super::schema::{ABSENT, FACT_COUNT, Fact, Reservation};
use super::{Bank, Opcode, PhysReg, RegClass, SubIndex, Target};

/// A configured target. It answers all that its [`Target`] does too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Subtarget {
    target: Target,
    configuration: Configuration,
    rows: [u16; FACT_COUNT],
}

/// Whether a subtarget keeps a register from the allocator, and so from liveness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reserved {
    Always,
    /// It depends on the function's frame or attributes, or it is not known.
    Maybe,
    /// Unless `machineFunctionInfo` names it, as AMDGPU's `stackPtrOffsetReg` does.
    Never,
}

impl Deref for Subtarget {
    type Target = Target;

    fn deref(&self) -> &Target {
        &self.target
    }
}

impl Subtarget {
    /// `cpu` may be empty, and `features` is a list such as `+avx2,-sse4a`.
    pub fn new(target: Target, triple: &str, cpu: &str, features: &str) -> Subtarget {
        let configuration = target.0.processors.configure(triple, cpu, features);
        let variants = &target.0.variants;
        let mut rows = [ABSENT; FACT_COUNT];
        for (row, &root) in rows.iter_mut().zip(variants.roots) {
            *row = configuration.decide(variants.nodes, root).unwrap_or(ABSENT);
        }
        Subtarget { target, configuration, rows }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    fn row(&self, fact: Fact) -> usize {
        self.rows[fact as usize].into()
    }

    /// Takes the name without a sign.
    pub fn has_feature(&self, name: &str) -> bool {
        let feature = self.target.0.processors.features.find(name);
        feature.is_some_and(|feature| self.configuration.has_feature(feature))
    }

    /// The data layout of a module that does not state one.
    pub fn data_layout(&self) -> Option<&'static str> {
        Some(self.target.0.variants.data_layout.text(self.row(Fact::DataLayout)))
            .filter(|text| !text.is_empty())
    }

    /// The class that an explicit operand must have: LLVM's `TargetInstrInfo::getRegClass`.
    pub fn operand_class(&self, opcode: Opcode, index: usize) -> Option<RegClass> {
        let slot = self.instr(opcode).operands().get(index)?.class_slot;
        let classes = self.target.0.variants.operand_classes.row(self.row(Fact::OperandClasses));
        classes.get(usize::from(slot))?.checked_sub(1).map(RegClass)
    }

    /// For a class of scalable vectors, the least size.
    pub fn class_bits(&self, class: RegClass) -> Option<u32> {
        self.target.0.variants.class_bits.row(self.row(Fact::ClassBits)).get(class.index()).copied()
    }

    /// Whether the class has another size on some subtarget, as RISC-V's `gpr` has.
    pub fn class_size_varies(&self, class: RegClass) -> bool {
        let sizes = &self.target.0.variants.class_bits;
        let own = self.class_bits(class);
        (0..sizes.len()).any(|row| sizes.row(row).get(class.index()).copied() != own)
    }

    /// The size of its minimal class.
    pub fn register_bits(&self, reg: PhysReg) -> Option<u32> {
        self.class_bits(self.minimal_class(reg)?)
    }

    /// The size of the bank's largest register.
    pub fn bank_bits(&self, bank: Bank) -> Option<u32> {
        self.target.0.variants.bank_bits.row(self.row(Fact::BankBits)).get(bank.index()).copied()
    }

    /// In bits, unless it varies or the part is not contiguous.
    pub fn sub_index_offset(&self, index: SubIndex) -> Option<u32> {
        self.sub_index_range(index, 0)
    }

    pub fn sub_index_bits(&self, index: SubIndex) -> Option<u32> {
        self.sub_index_range(index, 1)
    }

    fn sub_index_range(&self, index: SubIndex, field: usize) -> Option<u32> {
        let ranges = self.target.0.variants.sub_index_ranges.row(self.row(Fact::SubIndexRanges));
        let value = *ranges.get(index.index().checked_sub(1)? * 2 + field)?;
        (value != u32::MAX && value != u32::from(u16::MAX)).then_some(value)
    }

    /// The largest subclass whose members all have a sub-register at `index`. Where that is
    /// unknown, `class` itself.
    pub fn sub_class_with_sub_index(&self, class: RegClass, index: SubIndex) -> Option<RegClass> {
        let table = self.target.0.variants.sub_classes.row(self.row(Fact::SubClasses));
        if table.is_empty() { Some(class) } else { lookup(table, class.0, index.0).map(RegClass) }
    }

    /// The largest subclass of `a` whose sub-registers at `index` are all in `b`.
    pub fn matching_super_class(
        &self,
        a: RegClass,
        b: RegClass,
        index: SubIndex,
    ) -> Option<RegClass> {
        // 32-bit x86 has fewer registers with a low byte than its description says.
        let narrowed = self.sub_class_with_sub_index(a, index)?;
        self.described_super_class(
            if self.has_subclass_eq(a, narrowed) { narrowed } else { a },
            b,
            index,
        )
    }

    pub fn largest_legal_super_class(&self, class: RegClass) -> Option<RegClass> {
        let classes =
            self.target.0.variants.largest_super_classes.row(self.row(Fact::LargestSuperClasses));
        classes.get(class.index()).map_or(Some(class), |class| class.checked_sub(1).map(RegClass))
    }

    /// Whether a CFI instruction can name it.
    pub fn has_dwarf_number(&self, reg: PhysReg) -> bool {
        let numbered = self.target.0.variants.dwarf.row(self.row(Fact::Dwarf));
        numbered.is_empty() || Set(numbered).contains(reg.0)
    }

    fn special(&self, position: usize) -> Option<u32> {
        let value = *self.target.0.variants.special.row(self.row(Fact::Special)).get(position)?;
        (value != 0 && value != u32::MAX).then_some(value)
    }

    pub fn call_frame_setup_opcode(&self) -> Option<Opcode> {
        self.special(0).map(Opcode)
    }

    pub fn call_frame_destroy_opcode(&self) -> Option<Opcode> {
        self.special(1).map(Opcode)
    }

    /// Few backends name one.
    #[cfg(test)]
    pub fn return_opcode(&self) -> Option<Opcode> {
        self.special(2).map(Opcode)
    }

    pub fn is_reserved(&self, reg: PhysReg) -> Reserved {
        match self.reservation(reg) {
            Reservation::None => Reserved::Never,
            Reservation::SomeButNotPlain | Reservation::SomeAndPlain => Reserved::Maybe,
            Reservation::All => Reserved::Always,
        }
    }

    /// Settles [`Reserved::Maybe`] for a function with no attributes, frame or inline asm.
    pub fn is_reserved_in_plain_function(&self, reg: PhysReg) -> bool {
        matches!(self.reservation(reg), Reservation::SomeAndPlain | Reservation::All)
    }

    fn reservation(&self, reg: PhysReg) -> Reservation {
        let variants = &self.target.0.variants;
        let root = variants.reserved.get(reg.index());
        match root.and_then(|&root| self.configuration.decide(variants.nodes, root)) {
            Some(0) => Reservation::None,
            Some(1) => Reservation::SomeButNotPlain,
            Some(3) => Reservation::All,
            _ => Reservation::SomeAndPlain,
        }
    }
}
