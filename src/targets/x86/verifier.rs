//! X86: the scale and displacement of an address (`X86InstrInfo::verifyInstruction`).

use super::addresses;
use crate::checks::Verdict;
use crate::checks::Verifier;
use crate::checks::verdict::Values;
use crate::model::{Function, Instr, Reg};
use crate::tables::RegClass;

/// The bits of TSFlags that give the encoding's form. A pseudo has none, and is not checked.
const FORM: u64 = 0x7F;

pub(super) struct X86 {
    /// The class of a tail call's target, where the calling convention changes it.
    uncertain_tail_calls: [Option<RegClass>; 2],
    /// The class of an x32 address, and the wider one that a frame pointer brings.
    x32_addresses: [Option<RegClass>; 2],
}

impl X86 {
    pub fn new(function: &Function) -> X86 {
        let class = |name| function.env.target.class(name);
        let mut keywords = function.ir.iter().flat_map(|ir| &ir.keywords);
        let has_other_convention = keywords.any(|it| matches!(&**it, "win64cc" | "cc" | "cc11"));
        X86 {
            uncertain_tail_calls: ["gr64_tc", "gr32_tc"]
                .map(|name| class(name).filter(|_| has_other_convention)),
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

    fn adjust_class(&self, _instr: Instr<'_>, _index: usize, class: RegClass) -> Option<RegClass> {
        match self.x32_addresses {
            [narrow, wide] if narrow == Some(class) => wide,
            _ => (!self.uncertain_tail_calls.contains(&Some(class))).then_some(class),
        }
    }
}
