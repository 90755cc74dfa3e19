//! What the tables declare about an instruction's operands.
//!
//! A backend's numbers for its operand types change with every release, so each type is recognised
//! by a well-known operand that has it.

use std::sync::{Mutex, PoisonError};

use crate::model::Instr;
use crate::tables::{InstrDesc, OperandInfo, OperandKind, RegClass, Target};

/// The operands that an instruction's opcode declares.
#[inline]
pub(crate) fn declared(instr: Instr<'_>) -> &'static [OperandInfo] {
    instr.desc().map_or(&[], |desc| desc.operands())
}

/// The class that the tables give an operand.
pub(crate) fn declared_class(instr: Instr<'_>, index: usize) -> Option<RegClass> {
    instr.function.env.subtarget.operand_class(instr.opcode?, index)
}

pub(crate) type Numbering = fn(InstrDesc, usize) -> Option<u16>;

/// The number of the operand's type, if that is one of the backend's own.
pub(crate) fn own_type(desc: InstrDesc, index: usize) -> Option<u16> {
    let info = desc.operands().get(index).filter(|info| info.kind() == OperandKind::Target)?;
    Some(info.operand_type())
}

/// What the backend's own operand types mean, by their numbers in one version's tables.
#[derive(Clone, Copy)]
pub(crate) struct OperandTypes<T: 'static>(&'static [Option<T>]);

/// Finding them takes longer than checking a small function, so it is done once for each key.
pub(crate) struct OperandTypeCache<K, T: 'static>(Mutex<Vec<(Target, K, OperandTypes<T>)>>);

impl<K: PartialEq, T: Copy> OperandTypeCache<K, T> {
    pub const fn new() -> Self {
        OperandTypeCache(Mutex::new(Vec::new()))
    }

    /// `variant` is what `examples` depend on besides the tables; see [`OperandTypes::new`] for those.
    pub fn get(
        &self,
        target: Target,
        variant: K,
        examples: impl IntoIterator<Item = (&'static str, usize, T)>,
    ) -> OperandTypes<T> {
        self.get_numbered(target, variant, examples, own_type)
    }

    /// Like `get`, with another way to number what operands have in common.
    pub fn get_numbered(
        &self,
        target: Target,
        variant: K,
        examples: impl IntoIterator<Item = (&'static str, usize, T)>,
        numbering: Numbering,
    ) -> OperandTypes<T> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match known.iter().find(|entry| entry.0 == target && entry.1 == variant) {
            Some(entry) => entry.2,
            None => {
                known.push_mut((target, variant, OperandTypes::new(target, examples, numbering))).2
            }
        }
    }
}

impl<T: Copy> OperandTypes<T> {
    /// Each example is an opcode, the index of one of its operands, and the meaning of that
    /// operand's type. Where two examples have one type, the first counts.
    fn new(
        target: Target,
        examples: impl IntoIterator<Item = (&'static str, usize, T)>,
        numbering: Numbering,
    ) -> Self {
        let mut meanings = Vec::new();
        for (opcode, index, meaning) in examples {
            let number = target.opcode(opcode).and_then(|it| numbering(target.instr(it), index));
            if let Some(number) = number.map(usize::from) {
                meanings.resize(meanings.len().max(number + 1), None);
                meanings[number].get_or_insert(meaning);
            }
        }
        OperandTypes(meanings.leak())
    }

    pub fn of(&self, info: OperandInfo) -> Option<T> {
        self.numbered(info.operand_type())
    }

    pub fn numbered(&self, number: u16) -> Option<T> {
        *self.0.get(usize::from(number))?
    }
}
