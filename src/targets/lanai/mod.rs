//! Lanai.

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::analysis::reserved::RegisterRules;
use crate::checks::TargetChecks;
use crate::model::Instr;

pub(super) const BACKEND: Backend = Backend {
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::JumpOrConditional,
            jump: |_| Some(("BT", "")),
            ..BranchShapes::new(branch_role)
        }),
        registers: RegisterRules { callee_saved_masks: |_| Some(&[]), ..RegisterRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "lanai-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    Role::by_name(instr.name, &["BT"], &["BRCC"])
}
