//! What the tables declare about an instruction's operands.

use crate::model::Instr;
use crate::target::tables::{OperandInfo, OperandKind, RegClass, Target};

/// The operands that an instruction's opcode declares.
pub(super) fn declared(instr: Instr<'_>) -> &'static [OperandInfo] {
    instr.desc().map_or(&[], |desc| desc.operands())
}

/// The class that the tables give an operand.
pub(super) fn declared_class(instr: Instr<'_>, index: usize) -> Option<RegClass> {
    instr.function.env.subtarget.operand_class(instr.opcode?, index)
}

/// What the backend's own operand types mean, by their numbers in one version's tables.
pub(super) struct OperandTypes<T>(Vec<Option<T>>);

impl<T: Copy> OperandTypes<T> {
    /// Each example is an opcode, the index of one of its operands, and the meaning of that
    /// operand's type. Where two examples have one type, the first counts.
    pub fn new(
        target: Target,
        examples: impl IntoIterator<Item = (&'static str, usize, T)>,
    ) -> Self {
        let mut meanings = Vec::new();
        for (opcode, index, meaning) in examples {
            let info = target.opcode(opcode).and_then(|it| target.instr(it).operands().get(index));
            let is_own = |info: &&OperandInfo| info.kind() == OperandKind::Target;
            if let Some(info) = info.filter(is_own) {
                let number = usize::from(info.operand_type());
                meanings.resize(meanings.len().max(number + 1), None);
                meanings[number].get_or_insert(meaning);
            }
        }
        OperandTypes(meanings)
    }

    pub fn of(&self, info: OperandInfo) -> Option<T> {
        *self.0.get(usize::from(info.operand_type()))?
    }
}
