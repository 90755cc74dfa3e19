//! SystemZ: the parts of an address (`SystemZInstrInfo::verifyInstruction`).

use crate::analysis::operand_types::{declared, declared_class};
use crate::checks::Verdict;
use crate::checks::Verifier;
use crate::checks::verdict::expected;
use crate::model::{Instr, OperandKind};
use crate::tables;

pub(super) struct SystemZ;

impl Verifier for SystemZ {
    fn check(&self, instr: Instr<'_>) -> Verdict {
        for (index, (info, operand)) in declared(instr).iter().zip(instr.operands()).enumerate() {
            if info.kind() != tables::OperandKind::Memory {
                continue;
            }
            match (declared_class(instr, index), operand.kind) {
                (Some(_), OperandKind::Register(_) | OperandKind::Stack(_)) => {}
                (None, OperandKind::Immediate(_)) => {}
                (Some(_), _) => return expected(instr, index, "a register or a stack object"),
                (None, _) => return expected(instr, index, "a number"),
            }
        }
        Ok(())
    }
}
