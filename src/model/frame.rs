use index_vec::IndexVec;

use super::{StackId, Text};
use crate::tables::PhysReg;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    pub objects: IndexVec<StackId, StackObject>,
    pub stack_size: u64,
    pub adjusts_stack: bool,
    /// Its YAML may call for a frame or base pointer, whatever its objects are.
    pub may_need_pointer: bool,
    pub max_alignment: u64,
    pub stack_protector: Option<StackId>,
    /// `calleeSavedRegisters`, which overrides the calling convention's list.
    pub callee_saved: Option<Vec<PhysReg>>,
    /// The prologue is in place, so callee-saved registers that it does not save keep their values.
    pub saves_are_final: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StackObject {
    pub id: u32,
    pub is_fixed: bool,
    /// The name of its alloca.
    pub name: Text,
    pub kind: StackKind,
    pub offset: i64,
    pub size: u64,
    pub alignment: u64,
    /// Its `stack-id`, or nothing for the default stack.
    pub stack: Option<Text>,
    pub saved_register: Option<PhysReg>,
    /// The epilogue puts `saved_register` back. A return address may go straight to the PC instead.
    pub is_restored: bool,
}

impl StackObject {
    /// As an operand spells it, without its name.
    pub fn spelling(&self) -> String {
        format!("%{}stack.{}", if self.is_fixed { "fixed-" } else { "" }, self.id)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StackKind {
    Default,
    SpillSlot,
    VariableSized,
}
