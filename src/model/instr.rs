use std::ops::Deref;

use bitflags::bitflags;

use super::{
    BlockId, Function, GenericOpcode, InstrId, MemoryId, MemoryOperand, Operand, OperandId,
    OperandKind, Place, RegOperand, VReg,
};
use crate::base::IdRange;
use crate::syntax::Llt;
use crate::tables::{InstrDesc, InstrFlags, Opcode};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InstrData {
    /// Nothing if the tables do not have it, or the line broke before it.
    pub opcode: Option<Opcode>,
    /// The opcode's name, or "".
    pub name: &'static str,
    /// Match on this rather than on the name, so that a misspelling does not compile.
    pub generic: GenericOpcode,
    /// The opcode's flags, kept here because nearly every check asks for them.
    pub flags: InstrFlags,
    pub block: BlockId,
    /// In LLVM's order: the defs before `=`, the other explicit operands, then the implicit ones.
    pub operand_ids: IdRange<OperandId>,
    pub memory_ids: IdRange<MemoryId>,
    pub attributes: InstrAttributes,
    /// Its `debug-instr-number`, or 0.
    pub debug_number: u32,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub(crate) struct InstrAttributes: u8 {
        const FRAME_SETUP = 1;
        const FRAME_DESTROY = 1 << 1;
        const NO_CONVERGENT = 1 << 2;
        const HAS_DEBUG_LOCATION = 1 << 3;
        /// It follows a bundle's first instruction.
        const INSIDE_BUNDLE = 1 << 4;
        /// Its line has an error, or a name that the tables do not have.
        const BROKEN = 1 << 5;
    }
}

impl InstrAttributes {
    /// What a flag before the opcode sets. A flag that no check reads sets nothing.
    pub(super) fn of_flag(word: &str) -> InstrAttributes {
        match word {
            "frame-setup" => InstrAttributes::FRAME_SETUP,
            "frame-destroy" => InstrAttributes::FRAME_DESTROY,
            "noconvergent" => InstrAttributes::NO_CONVERGENT,
            _ => InstrAttributes::empty(),
        }
    }
}

/// An instruction in its function. Every accessor copes with missing or misplaced operands.
#[derive(Clone, Copy)]
pub(crate) struct Instr<'f> {
    pub function: &'f Function,
    pub id: InstrId,
    data: &'f InstrData,
}

impl Deref for Instr<'_> {
    type Target = InstrData;

    fn deref(&self) -> &InstrData {
        self.data
    }
}

impl<'f> Instr<'f> {
    pub(super) fn new(function: &'f Function, id: InstrId) -> Instr<'f> {
        Instr { function, id, data: &function.instrs[id] }
    }

    /// Whether its opcode and every operand are known.
    pub fn is_resolved(self) -> bool {
        !self.attributes.contains(InstrAttributes::BROKEN)
    }

    pub fn desc(self) -> Option<InstrDesc> {
        self.opcode.map(|opcode| self.function.env.target.instr(opcode))
    }

    /// Whether its opcode has any of `flags`.
    pub fn is(self, flags: InstrFlags) -> bool {
        self.flags.intersects(flags)
    }

    /// Whether any instruction of the bundle that it starts has any of `flags`.
    pub fn bundle_is(self, flags: InstrFlags) -> bool {
        self.bundle().any(|instr| instr.is(flags))
    }

    /// Itself and the rest of its bundle.
    pub fn bundle(self) -> impl Iterator<Item = Instr<'f>> + Clone {
        std::iter::successors(Some(self), |instr| instr.next_in_bundle())
    }

    fn next_in_bundle(self) -> Option<Instr<'f>> {
        let (function, id) = (self.function, self.id + 1);
        Some(Instr { function, id, data: function.instrs.get(id)? })
            .filter(|it| it.is_inside_bundle())
    }

    pub fn is_inside_bundle(self) -> bool {
        self.attributes.contains(InstrAttributes::INSIDE_BUNDLE)
    }

    /// Whether it heads a bundle or is inside one.
    pub fn is_bundled(self) -> bool {
        self.is_inside_bundle() || self.next_in_bundle().is_some()
    }

    /// Whether its opcode is GlobalISel's or one of the target's that are spelled like them.
    pub fn is_generic(&self) -> bool {
        self.name.starts_with("G_")
    }

    pub fn is_phi(self) -> bool {
        matches!(self.generic, GenericOpcode::PHI | GenericOpcode::G_PHI)
    }

    pub fn is_inline_asm(self) -> bool {
        matches!(self.generic, GenericOpcode::INLINEASM | GenericOpcode::INLINEASM_BR)
    }

    pub fn is_debug(self) -> bool {
        use GenericOpcode as Op;
        matches!(
            self.generic,
            Op::DBG_VALUE | Op::DBG_VALUE_LIST | Op::DBG_INSTR_REF | Op::DBG_PHI | Op::DBG_LABEL
        )
    }

    pub fn operands(self) -> &'f [Operand] {
        &self.function.operands[self.operand_ids.range()].raw
    }

    /// How many operands come before the implicit registers.
    pub fn explicit_count(self) -> usize {
        self.operands().iter().take_while(|operand| !operand.is_implicit()).count()
    }

    /// How many explicit defs it starts with.
    pub fn def_count(self) -> usize {
        let is_explicit_def = |register: RegOperand| register.is_def() && !register.is_implicit();
        self.operands()
            .iter()
            .take_while(|operand| operand.reg().is_some_and(is_explicit_def))
            .count()
    }

    /// Its register operands, each with its id.
    pub fn registers(self) -> impl Iterator<Item = (OperandId, RegOperand)> + Clone + 'f {
        self.data
            .operand_ids
            .iter()
            .zip(self.operands())
            .filter_map(|(id, operand)| Some((id, operand.reg()?)))
    }

    fn operand(self, index: usize) -> Option<&'f Operand> {
        self.function.operands.get(self.operand_ids.get(index)?)
    }

    pub fn kind(self, index: usize) -> Option<OperandKind> {
        Some(self.operand(index)?.kind)
    }

    pub fn reg(self, index: usize) -> Option<RegOperand> {
        self.operand(index)?.reg()
    }

    pub fn vreg(self, index: usize) -> Option<VReg> {
        self.reg(index)?.vreg()
    }

    pub fn ty(self, index: usize) -> Option<Llt> {
        self.function.vregs[self.vreg(index)?].ty
    }

    pub fn imm(self, index: usize) -> Option<i64> {
        self.operand(index)?.imm()
    }

    pub fn block_operand(self, index: usize) -> Option<BlockId> {
        self.operand(index)?.block()
    }

    /// The name in its `intrinsic(@...)` operand.
    pub fn intrinsic(self) -> Option<&'f str> {
        match self.kind(self.def_count())? {
            OperandKind::Intrinsic(name) => Some(&self.function[name]),
            _ => None,
        }
    }

    /// A PHI's well-formed pairs: the operand index of the value, the value, and its block.
    pub fn phi_inputs(self) -> impl Iterator<Item = (usize, RegOperand, BlockId)> + Clone + 'f {
        let indices = (1..self.operand_ids.len()).step_by(2);
        indices.filter_map(move |index| {
            Some((index, self.reg(index)?, self.block_operand(index + 1)?))
        })
    }

    pub fn memory(self) -> &'f [MemoryOperand] {
        &self.function.memory_operands[self.memory_ids.range()].raw
    }

    /// Where to report a fault in operand `index`: on the opcode if there is no such operand.
    pub fn place(self, index: usize) -> Place {
        self.operand_ids.get(index).map_or(Place::Opcode(self.id), Place::Operand)
    }
}
