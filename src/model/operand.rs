use bitflags::bitflags;

use super::{BlockId, InstrId, StackId, Text, VReg};
use crate::syntax::Llt;
use crate::syntax::body::RegFlags;
use crate::tables::{Mask, PhysReg, SubIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Operand {
    pub kind: OperandKind,
    pub instr: InstrId,
    pub target_flags: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OperandKind {
    Register(RegOperand),
    /// A bare number, or what stands for one: `%subreg.x`, a symbolic inline-asm flag.
    Immediate(i64),
    /// `i32 5`. The value is sign-extended from `bits`, and saturates if it needs more than 64.
    Integer {
        bits: u32,
        value: i64,
    },
    /// `float 1.0`
    Float {
        bits: u32,
        literal: Text,
    },
    Block(BlockId),
    Stack(StackId),
    Constant(u32),
    JumpTable(u32),
    Global(Text),
    ExternalSymbol(Text),
    McSymbol,
    BlockAddress,
    /// Its name as written, without `@`.
    Intrinsic(Text),
    Predicate(Predicate),
    /// An index into `Function::shuffle_masks`.
    ShuffleMask(u32),
    Mask(Mask),
    /// The registers that it preserves, as an index into `Function::register_lists`.
    CustomMask(u32),
    /// An index into `Function::register_lists`.
    LiveOut(u32),
    /// `!N`, or a node written in place.
    Metadata(Option<u32>),
    Cfi,
    TargetIndex,
    InstrRef,
    LaneMask(u64),
    /// A name that could not be resolved.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Predicate {
    pub is_float: bool,
    pub name: &'static str,
}

impl Predicate {
    pub const INTEGER: &[&str] =
        &["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
    pub const FLOAT: &[&str] = &[
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge",
        "ult", "ule", "une", "true",
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Reg {
    /// `$noreg` or `_`
    None,
    Physical(PhysReg),
    Virtual(VReg),
    /// A physical register that the tables do not have.
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegOperand {
    pub reg: Reg,
    pub flags: RegFlags,
    pub sub: Option<SubIndex>,
    /// On a use, the index of the def that it is tied to, by the text or by the opcode.
    pub tied_def: Option<u16>,
}

impl RegOperand {
    pub fn has(self, flags: RegFlags) -> bool {
        self.flags.intersects(flags)
    }

    pub fn is_def(self) -> bool {
        self.has(RegFlags::DEF)
    }

    pub fn is_implicit(self) -> bool {
        self.has(RegFlags::IMPLICIT)
    }

    /// Whether it needs the register's earlier value. Writing only a part of a register does.
    pub fn reads(self) -> bool {
        !self.has(RegFlags::UNDEF | RegFlags::INTERNAL) && (!self.is_def() || self.sub.is_some())
    }

    pub fn vreg(self) -> Option<VReg> {
        match self.reg {
            Reg::Virtual(vreg) => Some(vreg),
            _ => None,
        }
    }

    pub fn physical(self) -> Option<PhysReg> {
        match self.reg {
            Reg::Physical(register) => Some(register),
            _ => None,
        }
    }
}

impl Operand {
    pub fn reg(&self) -> Option<RegOperand> {
        match self.kind {
            OperandKind::Register(register) => Some(register),
            _ => None,
        }
    }

    pub fn imm(&self) -> Option<i64> {
        match self.kind {
            OperandKind::Immediate(value) => Some(value),
            _ => None,
        }
    }

    pub fn block(&self) -> Option<BlockId> {
        match self.kind {
            OperandKind::Block(block) => Some(block),
            _ => None,
        }
    }

    pub fn is_implicit(&self) -> bool {
        self.reg().is_some_and(RegOperand::is_implicit)
    }
}

/// What follows `::`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemoryOperand {
    pub flags: MemoryFlags,
    pub ordering: Option<Ordering>,
    /// Nothing for `unknown-size`.
    pub ty: Option<Llt>,
    pub pointee: Pointee,
    pub offset: i64,
    /// The alignment that is written.
    pub alignment: Option<u64>,
    /// Nothing where it would come from an IR value whose type we do not follow.
    pub address_space: Option<u32>,
    /// The width of the integers in its `!range`.
    pub range_bits: Option<u32>,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct MemoryFlags: u8 {
        const LOAD = 1;
        const STORE = 1 << 1;
        const VOLATILE = 1 << 2;
        const NON_TEMPORAL = 1 << 3;
        const DEREFERENCEABLE = 1 << 4;
        const INVARIANT = 1 << 5;
    }
}

impl MemoryFlags {
    pub const KEYWORDS: [(&str, MemoryFlags); 4] = [
        ("volatile", MemoryFlags::VOLATILE),
        ("non-temporal", MemoryFlags::NON_TEMPORAL),
        ("dereferenceable", MemoryFlags::DEREFERENCEABLE),
        ("invariant", MemoryFlags::INVARIANT),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ordering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcquireRelease,
    SequentiallyConsistent,
}

impl Ordering {
    pub const KEYWORDS: [(&str, Ordering); 6] = [
        ("unordered", Ordering::Unordered),
        ("monotonic", Ordering::Monotonic),
        ("acquire", Ordering::Acquire),
        ("release", Ordering::Release),
        ("acq_rel", Ordering::AcquireRelease),
        ("seq_cst", Ordering::SequentiallyConsistent),
    ];
}

/// What a memory operand says it accesses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointee {
    Unspecified,
    Stack(StackId),
    /// `%ir.name`, without the prefix.
    IrValue(Text),
    Global(Text),
    /// A constant in backticks, without them.
    IrConstant(Text),
    /// `got`, `constant-pool` and the like.
    Pseudo(&'static str),
}
