//! The operands that all encodings of AMDGPU instructions lay out alike.

use crate::analysis::operand_types::declared;
use crate::model::Instr;
use crate::tables::OperandKind;

/// The bits of a source's modifier operand.
pub(super) mod modifier {
    pub const NEG: i64 = 1;
    pub const ABS: i64 = 1 << 1;
    pub const OP_SEL: i64 = 1 << 2 | 1 << 3;
    pub const SEXT: i64 = 1 << 4;
}

/// The indices of the operands that can only be numbers: offsets, selectors and switches.
pub(super) fn fields(instr: Instr<'_>) -> impl DoubleEndedIterator<Item = usize> + Clone {
    let infos = declared(instr).iter().enumerate();
    infos.filter(|(_, info)| info.kind() == OperandKind::Immediate).map(|(index, _)| index)
}

/// Whether there is such an operand, and it is a number other than 0.
pub(super) fn is_set(instr: Instr<'_>, index: impl Into<Option<usize>>) -> bool {
    index.into().and_then(|index| instr.imm(index)).is_some_and(|value| value != 0)
}
