//! SPARC.

mod copies;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{BranchShapes, Role};
use crate::analysis::reserved::RegisterRules;
use crate::checks::TargetChecks;
use crate::model::Instr;

pub(super) const BACKEND: Backend = Backend {
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            jump: |_| Some(("BA", "")),
            ..BranchShapes::new(branch_role)
        }),
        // Register windows leave nothing to save.
        registers: RegisterRules { callee_saved_masks: |_| Some(&[]), ..RegisterRules::DEFAULT },
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "sparc-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    let without_hints = instr.name.trim_end_matches("NT").trim_end_matches('A');
    let is_conditional = matches!(without_hints, "BPICC" | "BPXCC" | "BPR" | "FBCOND")
        || matches!(instr.name, "BCOND" | "FBCOND_V9" | "FBCONDA_V9");
    if instr.name == "BA" { Some(Role::Jump) } else { is_conditional.then_some(Role::Conditional) }
}
