//! BPF.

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
            jump: |_| Some(("JMP", "")),
            ..BranchShapes::new(branch_role)
        }),
        registers: RegisterRules {
            callee_saved_masks: |_| Some(&["csr"]),
            ..RegisterRules::DEFAULT
        },
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "bpf-isel", ..TargetChecks::DEFAULT },
    ..Backend::DEFAULT
};

/// LLVM analyses none of its conditional branches.
fn branch_role(instr: Instr<'_>) -> Option<Role> {
    Role::by_name(instr.name, &["JMP"], &[])
}
