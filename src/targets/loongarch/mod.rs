//! LoongArch.

mod copies;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::checks::TargetChecks;
use crate::model::Conventions;

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions::DEFAULT,
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::Nothing,
            jump: |_| Some(("PseudoBR", "")),
            ..BranchShapes::new(Role::by_flags)
        }),
        registers: REGISTERS,
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks { isel_pass: "loongarch-isel", ..TargetChecks::DEFAULT },
};

const REGISTERS: RegisterRules = RegisterRules {
    frame_pointers: FramePointers::Usual { base_pointers: &["r31"] },
    callee_saved_masks: |_| Some(&["csr_ilp32d_lp64d"]),
    ..RegisterRules::DEFAULT
};
