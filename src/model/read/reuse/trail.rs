//! What a reader notes as it goes, so that its blocks can be copied later.

use std::ops::Range;

use crate::model::read::Reader;
use crate::model::{BlockId, InstrId, MemoryId, OperandId, VReg};

#[derive(Default)]
pub(in crate::model::read) struct Trail {
    /// One for the start of each block, and one for the end of the last.
    pub(super) marks: Vec<Mark>,
    /// The block whose text is being read or resolved.
    current: Option<BlockId>,
    /// From the first block that has a fault to the last. None of them is ever copied.
    faulty: Option<Range<BlockId>>,
}

/// How much of each arena is filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mark {
    pub instrs: InstrId,
    pub operands: OperandId,
    pub memory_operands: MemoryId,
    pub vregs: VReg,
    pub texts: u32,
    pub shuffle_masks: u32,
    pub register_lists: u32,
    pub merged_types: u32,
}

impl Trail {
    pub(super) fn with_faulty_blocks(&self, blocks: Range<BlockId>) -> Range<BlockId> {
        let faulty = self.faulty.as_ref().unwrap_or(&blocks);
        blocks.start.min(faulty.start)..blocks.end.max(faulty.end)
    }
}

impl Reader<'_> {
    pub(super) fn mark(&self) -> Mark {
        let function = &self.function;
        Mark {
            instrs: function.instrs.next_idx(),
            operands: function.operands.next_idx(),
            memory_operands: function.memory_operands.next_idx(),
            vregs: function.vregs.next_idx(),
            texts: function.texts.len() as u32,
            shuffle_masks: function.shuffle_masks.len() as u32,
            register_lists: function.register_lists.len() as u32,
            merged_types: self.merged_types,
        }
    }

    /// A block starts here, or the last one ends.
    pub(in crate::model::read) fn note_boundary(&mut self) {
        let mark = self.mark();
        self.trail.iter_mut().for_each(|trail| trail.marks.push(mark));
    }

    /// Faults from here on are those of `block`. Those after the last block belong to none.
    pub(in crate::model::read) fn note_block(&mut self, block: Option<BlockId>) {
        self.trail.iter_mut().for_each(|trail| trail.current = block);
    }

    /// Something in the current block is wrong or unknown.
    pub(in crate::model::read) fn note_fault(&mut self) {
        let Some(trail) = &mut self.trail else { return };
        match trail.current {
            Some(block) => trail.faulty = Some(trail.with_faulty_blocks(block..block + 1)),
            None if trail.marks.is_empty() => self.trail = None,
            // What comes after the body is read every time.
            None => {}
        }
    }
}
