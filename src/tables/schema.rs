//! What a tables file holds. Imports stay on users' disks: only ever append fields to a record.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::format::{Column, Lists, Names, Parts, Sparse, record};
use super::{OperandInfo, PhysReg};

/// Stands for no class, bank or register in a `u16`.
pub(crate) const ABSENT: u16 = u16::MAX;

record! {
    /// The root of a file.
    Release, ReleaseDraft {
        /// As `llvm-config --version` prints it.
        version: &'static [u8],
        /// The sections of the probe that answered.
        sections: Names,
        /// `TargetTables`, of which the first has only the target-independent opcodes.
        targets: Parts,
        spellings: Names,
        spelling_targets: &'static [u16],
        marches: Names,
        march_triples: Lists<u8>,
        intrinsics: Names,
        intrinsic_flags: &'static [u8],
        passes: Names,
        new_passes: Names,
    }
}

record! {
    TargetTables, TargetDraft {
        name: &'static [u8],
        sections: Names,
        instrs: Instrs,
        registers: Registers,
        classes: Classes,
        banks: Banks,
        masks: Names,
        mask_registers: Lists<u32>,
        direct_flags: Named,
        bitmask_flags: Named,
        memory_flags: Named,
        target_indices: Named,
        function_info_keys: Names,
        divergent_intrinsics: Names,
        uniform_intrinsics: Names,
        processors: Processors,
        variants: Variants,
        vocabularies: Vocabularies,
    }
}

record! {
    /// The instruction printer's words for numbers.
    Vocabularies, VocabulariesDraft {
        names: Names,
        /// For each vocabulary, sorted by number: a number, and the rows of `texts` with a condition
        /// and the word. Of one number's entries, the first whose condition holds counts.
        entries: Lists<[u16; 3]>,
        /// A condition is a CPU, `+feature` or `*`. An empty word stands for none.
        texts: Lists<u8>,
    }
}

record! {
    Named, NamedDraft {
        names: Names,
        values: &'static [u32],
    }
}

record! {
    Instrs, InstrsDraft {
        names: Names,
        /// For each opcode, its place in `shapes`.
        opcode_shapes: &'static [u32],
        shapes: &'static [Shape],
        operands: Lists<OperandInfo>,
        implicit: Lists<PhysReg>,
        /// For each opcode, its row of `mnemonics`.
        opcode_mnemonics: &'static [u16],
        mnemonics: Lists<u8>,
        /// For each opcode, its row of `operand_names`: words with a space between them.
        opcode_operand_names: &'static [u32],
        operand_names: Lists<u8>,
        /// For each opcode, its row of `operand_formats`.
        opcode_formats: &'static [u16],
        /// For each operand, its place in `formats`, or `ABSENT`.
        operand_formats: Lists<u16>,
        /// A `Position` and a scale.
        formats: &'static [[u16; 2]],
        /// For each format, what each of its bits prints, if they are separate switches.
        format_switches: Lists<u8>,
    }
}

/// What the opcodes with equal descriptions share.
#[derive(Clone, Copy, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(crate) struct Shape {
    pub flags: u64,
    pub ts_flags: u64,
    pub operands: u32,
    pub implicit_defs: u32,
    pub implicit_uses: u32,
    pub size: u16,
    pub defs: u16,
}

record! {
    /// Related registers and units are stored as distances, which the members of a family of
    /// tuples have in common.
    Registers, RegistersDraft {
        names: Names,
        records: &'static [RegisterRecord],
        unit_distances: Lists<u16>,
        /// Pairs of index and distance, sorted.
        sub_distances: Lists<[u16; 2]>,
        super_distances: Lists<u16>,
        unit_roots: Lists<PhysReg>,
        sub_indices: Names,
        sub_index_lanes: &'static [u64],
        compositions: Sparse,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(crate) struct RegisterRecord {
    pub encoding: u32,
    pub flags: u16,
    pub minimal_class: u16,
    pub first_unit: u16,
    pub units: u16,
    pub subs: u16,
    pub supers: u16,
}

impl RegisterRecord {
    pub const CONSTANT: u16 = 1;
    pub const ARTIFICIAL: u16 = 2;
    pub const ALLOCATABLE: u16 = 4;
}

record! {
    Classes, ClassesDraft {
        names: Names,
        original_names: Lists<u8>,
        allocatable: &'static [u8],
        members: Lists<u32>,
        subclasses: Lists<u32>,
        lanes: &'static [u64],
        ts_flags: &'static [u32],
        value_types: Lists<u8>,
        sub_register_classes: Sparse,
        /// By class and index, the row of `super_class_sets` with the classes whose
        /// sub-registers at that index all lie in the class.
        super_classes: Sparse,
        super_class_sets: Lists<u32>,
    }
}

record! {
    Banks, BanksDraft {
        names: Names,
        covered: Lists<u32>,
        /// By class and the width of the type, 1 or 32.
        class_banks: Sparse,
    }
}

record! {
    /// What turns a triple, a CPU and a feature string into a set of features.
    Processors, ProcessorsDraft {
        features: Names,
        implied: Lists<u16>,
        cpus: Names,
        spellings: Names,
        /// For each spelling, the canonical spelling of its architecture.
        architectures: &'static [u16],
        platforms: Names,
        /// By spelling and platform, the row of `feature_sets` that holds without a CPU.
        triple_features: Sparse,
        /// By `cpu_row` and CPU. A platform that is absent makes no difference.
        cpu_features: Sparse,
        feature_sets: Lists<u32>,
    }
}

record! {
    /// The facts that depend on the subtarget.
    Variants, VariantsDraft {
        /// Decision trees. A node is a test and the nodes for yes and no, or `ABSENT` and a result.
        nodes: &'static [[u16; 3]],
        /// For each `Fact`, the tree that chooses a row of its column below.
        roots: &'static [u16],
        /// By `OperandInfo::class_slot`, the class plus 1, or 0.
        operand_classes: Lists<u16>,
        class_bits: Lists<u32>,
        bank_bits: Lists<u32>,
        /// Offset and size of each sub-register index from 1 on.
        sub_index_ranges: Lists<u32>,
        sub_classes: Lists<[u16; 3]>,
        /// The class plus 1, or 0.
        largest_super_classes: Lists<u16>,
        dwarf: Lists<u32>,
        /// The call-frame setup, call-frame destroy and return opcodes, and the stack pointer.
        special: Lists<u32>,
        data_layout: Lists<u8>,
        /// For each register, the tree that gives its `Reservation`.
        reserved: &'static [u16],
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Fact {
    OperandClasses,
    ClassBits,
    BankBits,
    SubIndexRanges,
    SubClasses,
    LargestSuperClasses,
    Dwarf,
    Special,
    DataLayout,
}

pub(crate) const FACT_COUNT: usize = Fact::DataLayout as usize + 1;

/// In which functions a subtarget reserves a register.
#[derive(Clone, Copy)]
pub(crate) enum Reservation {
    None,
    SomeButNotPlain,
    SomeAndPlain,
    All,
}
