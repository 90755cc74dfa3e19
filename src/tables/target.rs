//! One backend's tables, and the names in them that are neither opcodes nor registers.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::OnceLock;

use index_vec::Idx;

use super::format::{self, Names, Set};
use super::schema::{Named, TargetTables};
use super::{Intrinsic, Mask, PhysReg};
use crate::base::SpellingIndex;

/// What holds for every subtarget of a backend. Names are looked up as MIR spells them.
#[derive(Clone, Copy)]
pub(crate) struct Target(pub(super) &'static OpenedTarget);

pub(super) struct OpenedTarget {
    tables: TargetTables,
    /// Rules ask for it all the time, so it is checked to be text only once.
    name: &'static str,
    /// A bit for each [`Section`] that it has.
    sections_known: u32,
    /// Built when an opcode is first misspelt.
    pub opcode_spellings: OnceLock<SpellingIndex>,
}

impl OpenedTarget {
    pub fn new(tables: TargetTables) -> OpenedTarget {
        let known =
            Section::OF_TARGET.iter().filter(|it| tables.sections.find(it.name()).is_some());
        OpenedTarget {
            name: format::text(tables.name),
            sections_known: known.map(|&section| 1 << section as u32).sum(),
            tables,
            opcode_spellings: OnceLock::new(),
        }
    }
}

impl PartialEq for OpenedTarget {
    fn eq(&self, other: &OpenedTarget) -> bool {
        self.tables == other.tables
    }
}

impl Deref for OpenedTarget {
    type Target = TargetTables;

    fn deref(&self) -> &TargetTables {
        &self.tables
    }
}

/// A part of the probe that an import may lack, because it did not compile or run with that LLVM.
/// Its facts then read as empty. Opcodes, registers, and classes' names and members are always known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Section {
    /// Sub-register indices, subclasses and lane masks.
    Classes,
    /// Masks, target flags and target indices.
    Names,
    ValueTypes,
    Banks,
    Mnemonics,
    /// How the instruction printer writes each number.
    Formats,
    /// Its words for system registers and the like.
    Spellings,
    FunctionInfo,
    Uniformity,
    /// CPUs, features, and all that a `Subtarget` answers.
    Subtargets,
    Intrinsics,
    Passes,
    NewPasses,
}

impl Section {
    /// Ask [`Target::knows`] about these.
    pub const OF_TARGET: &[Section] = &[
        Section::Classes,
        Section::Names,
        Section::ValueTypes,
        Section::Banks,
        Section::Mnemonics,
        Section::Formats,
        Section::Spellings,
        Section::FunctionInfo,
        Section::Uniformity,
        Section::Subtargets,
    ];
    /// Ask [`super::Llvm::knows`] about these.
    pub const OF_RELEASE: &[Section] = &[Section::Intrinsics, Section::Passes, Section::NewPasses];

    /// The name of its file in the probe.
    pub fn name(self) -> &'static str {
        match self {
            Section::Classes => "classes",
            Section::Names => "names",
            Section::ValueTypes => "value_types",
            Section::Banks => "banks",
            Section::Mnemonics => "mnemonics",
            Section::Formats => "formats",
            Section::Spellings => "spellings",
            Section::FunctionInfo => "function_info",
            Section::Uniformity => "uniformity",
            Section::Subtargets => "subtargets",
            Section::Intrinsics => "intrinsics",
            Section::Passes => "passes",
            Section::NewPasses => "new_passes",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IntrinsicUniformity {
    Divergent,
    AlwaysUniform,
    /// Uniform if its operands are.
    Default,
}

pub(super) fn find<I: Idx>(names: &Names, name: &str) -> Option<I> {
    names.find(name).map(I::from_usize)
}

pub(super) fn ids<I: Idx>(
    first: usize,
    names: &Names,
) -> impl ExactSizeIterator<Item = I> + Clone + use<I> {
    (first..names.len()).map(I::from_usize)
}

impl Target {
    /// The backend, such as `AMDGPU`, `R600` or `X86`; `generic` for [`super::Llvm::generic`].
    pub fn name(self) -> &'static str {
        self.0.name
    }

    /// Whether this is [`super::Llvm::generic`].
    pub fn is_generic(self) -> bool {
        self.0.processors.spellings.len() == 0
    }

    pub fn knows(self, section: Section) -> bool {
        self.0.sections_known & 1 << section as u32 != 0
    }

    /// The canonical names of its architectures, each of which is a triple.
    pub fn architectures(self) -> impl Iterator<Item = &'static str> + Clone {
        let processors = &self.0.processors;
        let canonical =
            (0..).zip(processors.architectures).filter(|(id, architecture)| id == *architecture);
        let names = canonical.map(|(id, _)| processors.spellings.name(id.into()));
        // Every release takes the older name, so it comes first.
        names.flat_map(|name| (name == "amdgpu").then_some("amdgcn").into_iter().chain([name]))
    }

    pub fn mask(self, name: &str) -> Option<Mask> {
        find(&self.0.masks, name)
    }

    pub fn mask_name(self, mask: Mask) -> &'static str {
        self.0.masks.name(mask.index())
    }

    pub fn masks(self) -> impl ExactSizeIterator<Item = Mask> + Clone {
        ids(0, &self.0.masks)
    }

    /// Whether `reg` keeps its value across a call with this mask.
    pub fn preserves(self, mask: Mask, reg: PhysReg) -> bool {
        Set(self.0.mask_registers.row(mask.index())).contains(reg.0)
    }

    pub fn preserved_registers(self, mask: Mask) -> impl Iterator<Item = PhysReg> + Clone {
        Set(self.0.mask_registers.row(mask.index())).iter().map(PhysReg)
    }

    /// The names of which one may come first in `target-flags(…)`.
    pub fn direct_flags(self) -> NamedValues {
        NamedValues(&self.0.direct_flags)
    }

    pub fn bitmask_flags(self) -> NamedValues {
        NamedValues(&self.0.bitmask_flags)
    }

    /// The quoted flags of memory operands, without their quotes.
    pub fn memory_flags(self) -> NamedValues {
        NamedValues(&self.0.memory_flags)
    }

    pub fn target_indices(self) -> NamedValues {
        NamedValues(&self.0.target_indices)
    }

    /// Every top-level key of `machineFunctionInfo`.
    pub fn function_info_keys(self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.0.function_info_keys.iter()
    }

    pub fn intrinsic_uniformity(self, intrinsic: Intrinsic) -> IntrinsicUniformity {
        if self.0.uniform_intrinsics.find(intrinsic.name()).is_some() {
            IntrinsicUniformity::AlwaysUniform
        } else if self.0.divergent_intrinsics.find(intrinsic.name()).is_some() {
            IntrinsicUniformity::Divergent
        } else {
            IntrinsicUniformity::Default
        }
    }

    pub fn has_cpu(self, name: &str) -> bool {
        self.0.processors.cpus.find(name).is_some()
    }

    pub fn cpus(self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.0.processors.cpus.iter()
    }

    pub fn features(self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.0.processors.features.iter()
    }

    /// All that `feature` turns on, directly or not.
    #[cfg(test)]
    pub fn implied_features(
        self,
        feature: &str,
    ) -> impl Iterator<Item = &'static str> + Clone + use<> {
        let processors = &self.0.processors;
        let implied =
            processors.features.find(feature).map(|feature| processors.implied.row(feature));
        implied.unwrap_or_default().iter().map(|&feature| processors.features.name(feature.into()))
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Target) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Target {}

impl Hash for Target {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Target flags or target indices, with LLVM's numbers for them.
#[derive(Clone, Copy)]
pub(crate) struct NamedValues(&'static Named);

impl NamedValues {
    pub fn get(self, name: &str) -> Option<u32> {
        Some(self.0.values[self.0.names.find(name)?])
    }

    pub fn names(self) -> impl ExactSizeIterator<Item = &'static str> + Clone {
        self.0.names.iter()
    }
}
