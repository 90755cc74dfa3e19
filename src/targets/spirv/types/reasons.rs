//! Why a register has its type: kept compactly, and worded on demand.

use super::opcodes::Kind;
use super::rules::{Link, Step, class_name};
use super::{Finding, SpirvTypes, Type};
use crate::analysis::{Basis, Fact};
use crate::model::{Function, InstrId, VReg};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    Written,
    /// By a call to `llvm.spv.assign.type` or its like.
    Assigned,
    Global(InstrId),
    Result(InstrId, Kind),
    Operand(InstrId, Kind),
    Link(Link),
    Returned,
    Class,
    LowLevelType,
    Default,
}

impl SpirvTypes {
    pub fn fact(&self, function: &Function, vreg: VReg) -> Option<Fact> {
        let finding = self.findings[vreg].filter(|found| self.types[found.ty] != Type::Unknown)?;
        let mut reason = self.explain(function, vreg, finding);
        if let Some(rival) = finding.rival {
            reason +=
                &format!(", though other evidence says `{}`", self.types.spell(rival, function));
        }
        Some(Fact { value: self.types.spell(finding.ty, function), basis: finding.basis, reason })
    }

    fn explain(&self, function: &Function, vreg: VReg, finding: Finding) -> String {
        let opcode = |id| {
            let instr = function.instr(id);
            instr.intrinsic().unwrap_or(instr.name)
        };
        match finding.reason {
            Reason::Written => String::new(),
            Reason::Assigned if finding.basis == Basis::Guessed => {
                "the IR module assigns this type to such a value".into()
            }
            Reason::Assigned => "the IR module assigns it this type".into(),
            Reason::Global(instr) => {
                let name = super::ir_match::global_name(function.instr(instr)).unwrap_or_default();
                format!("the address of `@{name}`")
            }
            Reason::Result(instr, kind) => format!("`{}` gives {}", opcode(instr), kind.plural()),
            Reason::Operand(instr, kind) => {
                format!("used by `{}`, which takes {}", opcode(instr), kind.plural())
            }
            Reason::Link(link) => {
                let (from, opcode) = (function.vreg_name(link.from), opcode(link.instr));
                match link.step {
                    Step::Same => format!("`{opcode}` gives it the type of `{from}`"),
                    Step::Reshape => format!("`{opcode}` gives it the component type of `{from}`"),
                    Step::Pointee if link.is_backward => format!("stored through `{from}`"),
                    Step::Pointee => format!("loaded through `{from}`"),
                    Step::PointerTo => format!("`{opcode}` accesses `{from}` through it"),
                    Step::Recast => format!("`{opcode}` keeps what `{from}` points to"),
                    Step::Index => format!("`{opcode}` indexes into `{from}`"),
                }
            }
            Reason::Returned => "the function returns it".into(),
            Reason::Class => format!("its class is `{}`", class_name(function, vreg)),
            Reason::LowLevelType => "its low-level type allows no other".into(),
            Reason::Default if self.types.pointee(finding.ty).is_some() => {
                "nothing says what it points to, so llc would take bytes".into()
            }
            Reason::Default => "nothing says what it holds, so llc would take an integer".into(),
        }
    }
}
