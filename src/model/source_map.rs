use index_vec::IndexVec;
use smallvec::SmallVec;

use super::{BlockId, InstrId, MemoryId, OperandId, Place, VReg};
use crate::base::Span;
use crate::syntax::yaml::Yaml;

/// Where each part of a [`super::Function`] was written, counted from the start of its document.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SourceMap {
    pub yaml: Yaml,
    /// The value of `name:`, or else the document's first token.
    pub name: Span,
    /// The lines after `body: |`.
    pub body: Span,
    pub blocks: IndexVec<BlockId, BlockSpans>,
    pub instrs: IndexVec<InstrId, InstrSpans>,
    pub operands: IndexVec<OperandId, OperandSpans>,
    pub memory_operands: IndexVec<MemoryId, Span>,
    /// The first mention of each.
    pub vregs: IndexVec<VReg, Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BlockSpans {
    /// `bb.1.name`
    pub label: Span,
    /// From the label to its last token.
    pub whole: Span,
    /// One for each written successor, with its weight.
    pub successors: Spans,
    pub live_ins: Spans,
    /// Each from the keyword to the end of its list.
    pub successor_lists: Spans,
    pub live_in_lists: Spans,
}

type Spans = SmallVec<[Span; 2]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct InstrSpans {
    /// Without indentation, comment or a bundle's brace.
    pub whole: Span,
    /// Empty if the line broke before it.
    pub opcode: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OperandSpans {
    pub whole: Span,
    /// The register alone, or the first token after any `target-flags(...)`.
    pub token: Span,
}

impl SourceMap {
    /// Nothing for a place outside the function.
    pub fn locate(&self, place: Place, text: &str) -> Option<Span> {
        Some(match place {
            Place::Text(span) => span,
            Place::Key(key) => self
                .yaml
                .root()
                .get(text, key)
                .map_or(self.name, |node| node.key().to(node.label())),
            Place::Block(block) => self.blocks[block].label,
            Place::Successor(block, index) => {
                *self.blocks[block].successors.get(index).unwrap_or(&self.blocks[block].label)
            }
            Place::LiveIn(block, index) => self.blocks[block].live_ins[index],
            Place::Opcode(instr) => match self.instrs[instr] {
                InstrSpans { whole, opcode } if opcode.is_empty() => whole,
                InstrSpans { opcode, .. } => opcode,
            },
            Place::Operand(operand) => self.operands[operand].whole,
            Place::Memory(memory) => self.memory_operands[memory],
            Place::VirtualRegister(vreg) => self.vregs[vreg],
            Place::RunOption(_) => return None,
        })
    }

    /// The last block whose label is not after `offset`.
    pub fn block_at(&self, offset: u32) -> Option<BlockId> {
        let after = self.blocks.raw.partition_point(|block| block.label.start <= offset);
        Some(BlockId::new(after.checked_sub(1)?)).filter(|_| self.body.touches(offset))
    }

    pub fn instr_at(&self, offset: u32) -> Option<InstrId> {
        let after = self.instrs.raw.partition_point(|instr| instr.whole.start <= offset);
        Some(InstrId::new(after.checked_sub(1)?))
            .filter(|&instr| self.instrs[instr].whole.touches(offset))
    }
}
