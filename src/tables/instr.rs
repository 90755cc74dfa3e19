//! Opcodes and their descriptions.

use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::schema::{Instrs, Shape};
use super::target::{find, ids};
use super::{Opcode, PhysReg, Target};
use crate::base::SpellingIndex;

impl Target {
    pub fn opcode(self, name: &str) -> Option<Opcode> {
        find(&self.0.instrs.names, name)
    }

    pub fn opcode_name(self, opcode: Opcode) -> &'static str {
        self.0.instrs.names.name(opcode.index())
    }

    /// The opcodes that `word` may be a misspelling of.
    pub fn opcodes_spelt_like(self, word: &str) -> impl Iterator<Item = &'static str> + use<> {
        let names = self.0.instrs.names;
        let index = self.0.opcode_spellings.get_or_init(|| SpellingIndex::new(names.iter()));
        index.candidates(word).map(move |position| names.name(position))
    }

    /// The target-independent opcodes come first, with the same ids in all targets of one LLVM.
    pub fn opcodes(self) -> impl ExactSizeIterator<Item = Opcode> + Clone {
        ids(0, &self.0.instrs.names)
    }

    pub fn instr(self, opcode: Opcode) -> InstrDesc {
        let instrs = &self.0.instrs;
        InstrDesc {
            instrs,
            shape: &instrs.shapes[instrs.opcode_shapes[opcode.index()] as usize],
            opcode,
        }
    }
}

/// LLVM's `MCInstrDesc`.
#[derive(Clone, Copy)]
pub(crate) struct InstrDesc {
    pub(super) instrs: &'static Instrs,
    shape: &'static Shape,
    pub(super) opcode: Opcode,
}

impl InstrDesc {
    pub fn flags(self) -> InstrFlags {
        InstrFlags::from_bits_retain(self.shape.flags)
    }

    /// Whether it has any of `flags`.
    pub fn is(self, flags: InstrFlags) -> bool {
        self.flags().intersects(flags)
    }

    /// Whether `renamable` counts on its definitions, or on its uses. If not, LLVM ignores it.
    pub fn allows_renaming(self, is_def: bool) -> bool {
        !self.is(match is_def {
            true => InstrFlags::EXTRA_DEF_REG_ALLOC_REQ,
            false => InstrFlags::EXTRA_SRC_REG_ALLOC_REQ,
        })
    }

    /// The backend's own flags. Their layout changes between versions.
    pub fn ts_flags(self) -> u64 {
        self.shape.ts_flags
    }

    /// In bytes; 0 if it varies or is unknown.
    pub fn size(self) -> usize {
        self.shape.size.into()
    }

    pub fn def_count(self) -> usize {
        self.shape.defs.into()
    }

    pub fn operand_count(self) -> usize {
        self.operands().len()
    }

    /// The explicit operands, definitions first. A variadic instruction may have more.
    pub fn operands(self) -> &'static [OperandInfo] {
        self.instrs.operands.row(self.shape.operands as usize)
    }

    pub fn implicit_defs(self) -> &'static [PhysReg] {
        self.instrs.implicit.row(self.shape.implicit_defs as usize)
    }

    pub fn implicit_uses(self) -> &'static [PhysReg] {
        self.instrs.implicit.row(self.shape.implicit_uses as usize)
    }

    /// The start of its assembly, which may be a fragment: `j` for `JCC_1`.
    pub fn mnemonic(self) -> Option<&'static str> {
        let row = *self.instrs.opcode_mnemonics.get(self.opcode.index())?;
        Some(self.instrs.mnemonics.text(row.into())).filter(|text| !text.is_empty())
    }

    /// LLVM's own name for it. The installed libraries have those of generic opcodes and of AMDGPU;
    /// the rest are known only in tables imported from a build with its source tree.
    pub fn operand_name(self, index: usize) -> Option<&'static str> {
        let row = *self.instrs.opcode_operand_names.get(self.opcode.index())?;
        self.instrs
            .operand_names
            .text(row as usize)
            .split(' ')
            .nth(index)
            .filter(|name| !name.is_empty())
    }
}

bitflags::bitflags! {
    /// LLVM's `MCID` flags.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct InstrFlags: u64 {
        const PRE_ISEL_OPCODE = 1 << 0;
        const VARIADIC = 1 << 1;
        const HAS_OPTIONAL_DEF = 1 << 2;
        const PSEUDO = 1 << 3;
        const META = 1 << 4;
        const RETURN = 1 << 5;
        const EH_SCOPE_RETURN = 1 << 6;
        const CALL = 1 << 7;
        const BARRIER = 1 << 8;
        const TERMINATOR = 1 << 9;
        const BRANCH = 1 << 10;
        const INDIRECT_BRANCH = 1 << 11;
        const COMPARE = 1 << 12;
        const MOVE_IMM = 1 << 13;
        const MOVE_REG = 1 << 14;
        const BITCAST = 1 << 15;
        const SELECT = 1 << 16;
        const DELAY_SLOT = 1 << 17;
        const FOLDABLE_AS_LOAD = 1 << 18;
        const MAY_LOAD = 1 << 19;
        const MAY_STORE = 1 << 20;
        const MAY_RAISE_FP_EXCEPTION = 1 << 21;
        const PREDICABLE = 1 << 22;
        const NOT_DUPLICABLE = 1 << 23;
        const UNMODELED_SIDE_EFFECTS = 1 << 24;
        const COMMUTABLE = 1 << 25;
        const CONVERTIBLE_TO_3_ADDR = 1 << 26;
        const USES_CUSTOM_INSERTER = 1 << 27;
        const HAS_POST_ISEL_HOOK = 1 << 28;
        const REMATERIALIZABLE = 1 << 29;
        const CHEAP_AS_A_MOVE = 1 << 30;
        const EXTRA_SRC_REG_ALLOC_REQ = 1 << 31;
        const EXTRA_DEF_REG_ALLOC_REQ = 1 << 32;
        const REG_SEQUENCE = 1 << 33;
        const EXTRACT_SUBREG = 1 << 34;
        const INSERT_SUBREG = 1 << 35;
        const CONVERGENT = 1 << 36;
        const ADD = 1 << 37;
        const TRAP = 1 << 38;
        const VARIADIC_OPS_ARE_DEFS = 1 << 39;
        const AUTHENTICATED = 1 << 40;
    }
}

/// LLVM's `MCOperandInfo`. For its class, ask [`super::Subtarget::operand_class`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable)]
#[repr(C)]
pub(crate) struct OperandInfo {
    /// Shared by the operands that have the same class as each other in every subtarget.
    pub(in crate::tables) class_slot: u16,
    pub(in crate::tables) operand_type: u16,
    pub(in crate::tables) kind: u8,
    pub(in crate::tables) generic_index: u8,
    pub(in crate::tables) flags: u8,
    /// The operand's index plus 1, or 0.
    pub(in crate::tables) tied_to: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum OperandKind {
    Unknown,
    Immediate,
    Register,
    Memory,
    PcRel,
    /// A register of a generic opcode, with its type index.
    GenericType(u8),
    GenericImm(u8),
    /// One of the backend's own types: see [`OperandInfo::operand_type`].
    Target,
}

impl OperandInfo {
    /// LLVM's number for its type. The backends' own numbers change between versions.
    pub fn operand_type(self) -> u16 {
        self.operand_type
    }

    pub fn kind(self) -> OperandKind {
        match self.kind {
            1 => OperandKind::Immediate,
            2 => OperandKind::Register,
            3 => OperandKind::Memory,
            4 => OperandKind::PcRel,
            5 => OperandKind::GenericType(self.generic_index),
            6 => OperandKind::GenericImm(self.generic_index),
            7 => OperandKind::Target,
            _ => OperandKind::Unknown,
        }
    }

    pub fn is_predicate(self) -> bool {
        self.flags & 1 != 0
    }

    pub fn is_optional_def(self) -> bool {
        self.flags & 2 != 0
    }

    pub fn is_early_clobber(self) -> bool {
        self.flags & 4 != 0
    }

    /// For a use, the definition that must be the same register.
    pub fn tied_to(self) -> Option<usize> {
        usize::from(self.tied_to).checked_sub(1)
    }
}
