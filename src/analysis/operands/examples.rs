//! Recognises an operand by a well-known one like it, so that no list of opcodes is needed.

use super::Slot;
use crate::analysis::operand_types::{Numbering, OperandTypeCache, own_type};

/// Each is an opcode, the index of one of its operands, and what holds for all that are like it.
pub(crate) struct Examples<T: 'static> {
    list: &'static [(&'static str, usize, T)],
    numbering: Numbering,
    cache: OperandTypeCache<(), T>,
}

impl<T: Copy> Examples<T> {
    /// Operands are alike if they have the same one of the backend's own operand types.
    pub const fn by_type(list: &'static [(&'static str, usize, T)]) -> Examples<T> {
        Examples { list, numbering: own_type, cache: OperandTypeCache::new() }
    }

    /// Operands are alike if the instruction printer writes them in the same way.
    pub const fn by_format(list: &'static [(&'static str, usize, T)]) -> Examples<T> {
        let numbering: Numbering = |desc, index| Some(desc.operand_format(index)?.id);
        Examples { list, numbering, cache: OperandTypeCache::new() }
    }

    pub fn find(&self, slot: Slot<'_>) -> Option<T> {
        let (target, desc) = slot.printed();
        let number = (self.numbering)(desc, slot.index)?;
        self.cache
            .get_numbered(target, (), self.list.iter().copied(), self.numbering)
            .numbered(number)
    }
}
