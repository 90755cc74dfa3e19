//! Names for the operands of the standard opcodes that LLVM declares only as `variable_ops`.

use super::Description;
use crate::model::{GenericOpcode as Op, Instr, inline_asm};

/// The operands after the defs.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub fixed: &'static [&'static str],
    /// These follow any number of times.
    pub repeated: &'static [&'static str],
}

impl Layout {
    pub(super) fn of(opcode: Op) -> Option<Layout> {
        let (fixed, repeated): (&[_], &[_]) = match opcode {
            Op::PHI | Op::G_PHI => (&[], &["value", "block"]),
            Op::REG_SEQUENCE => (&[], &["src", "subidx"]),
            Op::G_MERGE_VALUES
            | Op::G_BUILD_VECTOR
            | Op::G_BUILD_VECTOR_TRUNC
            | Op::G_CONCAT_VECTORS => (&[], &["src"]),
            Op::G_UNMERGE_VALUES => (&["src"], &[]),
            _ if opcode.calls_intrinsic() => (&["intrin"], &["arg"]),
            Op::DBG_VALUE => (&["location", "indirect", "variable", "expression"], &[]),
            Op::DBG_VALUE_LIST | Op::DBG_INSTR_REF => (&["variable", "expression"], &["location"]),
            Op::DBG_PHI => (&["location", "instr_number", "size"], &[]),
            Op::INLINEASM | Op::INLINEASM_BR => (&["asm_string", "extra_info"], &[]),
            Op::STACKMAP => (&["id", "nbytes"], &[]),
            Op::PATCHPOINT => (&["id", "nbytes", "callee", "nargs", "cc"], &[]),
            Op::STATEPOINT => (&["id", "nbytes", "nargs", "callee"], &[]),
            Op::FAULTING_OP => (&["fault_kind", "handler", "opcode"], &[]),
            Op::PATCHABLE_OP => (&["min_size", "opcode"], &[]),
            Op::PATCHABLE_RET | Op::PATCHABLE_TAIL_CALL => (&["opcode"], &[]),
            _ => return None,
        };
        Some(Layout { fixed, repeated })
    }

    /// Where an operand after the defs is among `fixed` and then `repeated`, or else just past them.
    pub fn place(self, index: usize) -> usize {
        let Some(later) = index.checked_sub(self.fixed.len()) else { return index };
        self.fixed.len() + later.checked_rem(self.repeated.len()).unwrap_or(0)
    }

    pub(super) fn name(self, index: usize, def_count: usize) -> Option<&'static str> {
        let Some(index) = index.checked_sub(def_count) else { return Some("dst") };
        self.fixed.iter().chain(self.repeated).nth(self.place(index)).copied()
    }
}

/// Each group of operands starts with a flag.
pub(super) fn name_inline_asm(instr: Instr<'_>, description: &mut Description) {
    if !instr.is_inline_asm() {
        return;
    }
    // A clobber is an implicit operand, so flags may lie beyond the explicit ones.
    description.names.resize(instr.operands().len(), None);
    for (index, _) in inline_asm::groups(instr) {
        description.names[index] = Some("flag");
    }
}
