//! X86: the scale and displacement of an address (`X86InstrInfo::verifyInstruction`).

use super::addresses;
use crate::checks::Verdict;
use crate::checks::Verifier;
use crate::checks::verdict::Values;
use crate::model::{Environment, Function, Instr, Reg};
use crate::tables::RegClass;

/// The bits of TSFlags that give the encoding's form. A pseudo has none, and is not checked.
const FORM: u64 = 0x7F;

pub(super) struct X86 {
    /// The classes of a tail call's target, which some calling conventions change.
    tail_calls: [Option<RegClass>; 2],
    /// The class of an x32 address, and the wider one that a frame pointer brings.
    x32_addresses: [Option<RegClass>; 2],
}

impl X86 {
    pub fn new(env: &Environment) -> X86 {
        let class = |name| env.target.class(name);
        X86 {
            tail_calls: ["gr64_tc", "gr32_tc"].map(class),
            x32_addresses: ["low32_addr_access", "low32_addr_access_rbp"].map(class),
        }
    }
}

impl Verifier for X86 {
    fn check(&self, instr: Instr<'_>) -> Verdict {
        let is_encoded = instr.desc().is_some_and(|desc| desc.ts_flags() & FORM != 0);
        let Some(base) = addresses::base(instr).filter(|_| is_encoded) else { return Ok(()) };
        // LLVM leaves stack objects and symbols alone.
        if instr.reg(base).is_none() || instr.imm(base + 3).is_none() {
            return Ok(());
        }
        if instr.reg(base + 2).is_some_and(|index| index.reg != Reg::None) {
            Values::OneOf(&[1, 2, 4, 8]).check(instr, base + 1, "scale")?;
        }
        Values::signed(32).check(instr, base + 3, "displacement")
    }

    fn adjust_class(&self, instr: Instr<'_>, _index: usize, class: RegClass) -> Option<RegClass> {
        match self.x32_addresses {
            [narrow, wide] if narrow == Some(class) => wide,
            _ if self.tail_calls.contains(&Some(class)) && has_other_convention(instr.function) => {
                None
            }
            _ => Some(class),
        }
    }
}

fn has_other_convention(function: &Function) -> bool {
    let mut keywords = function.ir.iter().flat_map(|ir| &ir.keywords);
    keywords.any(|it| matches!(&**it, "win64cc" | "cc" | "cc11"))
}
