//! Which operands of an X86 instruction form its address.

use crate::model::Instr;
use crate::tables::{InstrDesc, OperandInfo, OperandKind};

/// The index of the address's base, which a scale, an index, a displacement and a segment follow.
/// A half-typed instruction may lack those operands.
pub(super) fn base(instr: Instr<'_>) -> Option<usize> {
    base_of(instr.name, instr.desc()?)
}

pub(super) fn base_of(opcode: &str, desc: InstrDesc) -> Option<usize> {
    // `LEA` accesses no memory, so the tables do not mark its address.
    if opcode.starts_with("LEA") && opcode.contains('r') {
        return Some(1);
    }
    let is_memory = |info: &OperandInfo| info.kind() == OperandKind::Memory;
    desc.operands().windows(5).position(|five| five.iter().all(is_memory))
}
