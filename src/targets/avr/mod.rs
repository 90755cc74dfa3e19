//! AVR.

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::analysis::reserved::RegisterRules;
use crate::checks::TargetChecks;
use crate::model::{Conventions, Function, Instr};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions { stack_ids: &["noalloc", "avr-align"], ..Conventions::DEFAULT },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::JumpOrConditional,
            jump: |_| Some(("RJMPk", "")),
            ..BranchShapes::new(branch_role)
        }),
        registers: RegisterRules { callee_saved_masks, ..RegisterRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "avr-isel", ..TargetChecks::DEFAULT },
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    let conditionals = ["BREQk", "BRNEk", "BRSHk", "BRLOk", "BRMIk", "BRPLk", "BRGEk", "BRLTk"];
    Role::by_name(instr.name, &["RJMPk"], &conditionals)
}

fn callee_saved_masks(function: &Function) -> Option<&'static [&'static str]> {
    let is_handler = function.ir.as_ref()?.attribute("signal").is_some();
    (!is_handler).then_some(&["csr_normal", "csr_normaltiny"])
}
