//! The keys of a function's YAML, as data: checking, completion and navigation all read it.

mod function;

pub(crate) use function::{FUNCTION, STACK_IDS};

use super::ir::MetadataKind;
use super::{Change, Versions};

/// A key may have several entries, for versions that gave it different shapes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub key: &'static str,
    pub shape: Shape,
    pub is_required: bool,
    pub versions: Versions,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Boolean,
    Unsigned {
        bits: u32,
    },
    Signed {
        bits: u32,
    },
    /// A power of two.
    Alignment {
        may_be_zero: bool,
    },
    Choice(&'static [&'static str]),
    Text,
    /// The number by which the body refers to this entry.
    Id(Numbered),
    /// A string in the body's own syntax. If the key is optional, an empty one means none.
    Reference(Reference),
    Sequence(&'static Shape),
    Map(&'static [Field]),
    /// The keys of `machineFunctionInfo` depend on the target.
    TargetInfo,
    Body,
    /// Not looked into.
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Numbered {
    VirtualRegister,
    StackObject,
    FixedStackObject,
    Constant,
    JumpTable,
}

impl Numbered {
    pub fn prefix(self) -> &'static str {
        match self {
            Numbered::VirtualRegister => "%",
            Numbered::StackObject => "%stack.",
            Numbered::FixedStackObject => "%fixed-stack.",
            Numbered::Constant => "%const.",
            Numbered::JumpTable => "%jump-table.",
        }
    }

    /// The top-level key that lists them.
    pub fn key(self) -> &'static str {
        match self {
            Numbered::VirtualRegister => "registers",
            Numbered::StackObject => "stack",
            Numbered::FixedStackObject => "fixedStack",
            Numbered::Constant => "constants",
            Numbered::JumpTable => "jumpTable",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reference {
    PhysicalRegister,
    /// One in `class`, or the register `placeholder`. It is never empty.
    RegisterOfClass {
        class: &'static str,
        placeholder: &'static str,
    },
    NumberedVirtualRegister,
    AnyRegister,
    ClassOrBank,
    Block,
    StackObject,
    /// A stack object or a fixed one, by its place in its list.
    FrameIndex,
    Metadata(MetadataKind),
    /// `!1 = !{...}`
    MetadataDefinition,
    /// A type and a value, in IR's syntax.
    IrConstant,
    /// A block's id and the index of a call in it: `bb_id 1, 0, 2`.
    PrefetchTarget,
    /// A global's name, without `@`.
    Global,
    /// An alloca's name, without `%`.
    Alloca,
}

pub(crate) const fn optional(key: &'static str, shape: Shape) -> Field {
    Field { key, shape, is_required: false, versions: Versions::ALL }
}

const fn required(key: &'static str, shape: Shape) -> Field {
    Field { is_required: true, ..optional(key, shape) }
}

pub(crate) const fn flag(key: &'static str) -> Field {
    optional(key, Shape::Boolean)
}

impl Field {
    pub const fn since(self, change: Change) -> Field {
        let first = Versions::since(change).first;
        Field { versions: Versions { first, ..self.versions }, ..self }
    }

    pub const fn before(self, change: Change) -> Field {
        let last = Versions::before(change).last;
        Field { versions: Versions { last, ..self.versions }, ..self }
    }
}

pub(crate) const U32: Shape = Shape::Unsigned { bits: 32 };
pub(crate) const U64: Shape = Shape::Unsigned { bits: 64 };
pub(crate) const I32: Shape = Shape::Signed { bits: 32 };
const I64: Shape = Shape::Signed { bits: 64 };
pub(crate) const REGISTER: Shape = Shape::Reference(Reference::PhysicalRegister);
