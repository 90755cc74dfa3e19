//! XCore.

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::exits::{BranchShapes, Role};
use crate::checks::TargetChecks;
use crate::model::Instr;

pub(super) const BACKEND: Backend = Backend {
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            jump: |_| Some(("BRFU_lu6", "")),
            ..BranchShapes::new(branch_role)
        }),
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "xcore-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    match instr.name.split_once('_')?.0 {
        "BRFU" | "BRBU" => Some(Role::Jump),
        "BRFT" | "BRBT" | "BRFF" | "BRBF" => Some(Role::Conditional),
        _ => None,
    }
}
