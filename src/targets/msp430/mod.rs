//! MSP430.

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::checks::TargetChecks;
use crate::model::Instr;

pub(super) const BACKEND: Backend = Backend {
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::JumpOrConditional,
            jump: |_| Some(("JMP", "")),
            ..BranchShapes::new(branch_role)
        }),
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "msp430-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    Role::by_name(instr.name, &["JMP", "Bi"], &["JCC"])
}
