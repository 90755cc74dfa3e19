//! What llc's verifier rejects, and what it lets through.

pub(crate) mod banks;
pub(crate) mod copies;
pub(crate) mod run_line;
pub(crate) mod spirv_types;
pub(crate) mod targets;
pub(crate) mod uniformity;

use crate::analysis::Cfg;
use crate::base::Code;
use crate::model::{Fault, Function};

/// The codes that rest on an opcode's description, which changes between versions.
pub(crate) const RESTING_ON_TABLES: &[&Code] = &[];

pub(crate) fn check(function: &Function, _cfg: &Cfg) -> Vec<Fault> {
    let mut faults = Vec::new();
    let rules = targets::rules_for(function);
    for instr in function.all_instrs().filter(|instr| instr.is_sound()) {
        if instr.desc().is_some_and(|desc| instr.operands().len() >= desc.operand_count())
            && !function.properties.failed_isel
        {
            rules.check_instr(instr, &mut faults);
        }
    }
    copies::check(function, &mut faults);
    faults
}
