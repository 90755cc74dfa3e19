//! SystemZ.

mod copies;
mod verifier;

use super::Backend;
use crate::analysis::TargetAnalysis;
use crate::analysis::copies::CopyRules;
use crate::analysis::exits::{AfterJump, BranchShapes, Role};
use crate::analysis::reserved::{FramePointers, RegisterRules};
use crate::checks::TargetChecks;
use crate::model::{Conventions, Instr};

pub(super) const BACKEND: Backend = Backend {
    conventions: Conventions { lane_index_bits: Some(32), ..Conventions::DEFAULT },
    analysis: TargetAnalysis {
        branches: Some(BranchShapes {
            after_jump: AfterJump::JumpOrConditional,
            jump: |_| Some(("J", "")),
            ..BranchShapes::new(branch_role)
        }),
        registers: REGISTERS,
        copies: CopyRules { expand: Some(copies::expand), ..CopyRules::DEFAULT },
        ..TargetAnalysis::DEFAULT
    },
    checks: TargetChecks {
        verifier: Some(|_| Box::new(verifier::SystemZ)),
        isel_pass: "systemz-isel",
        ..TargetChecks::DEFAULT
    },
};

const REGISTERS: RegisterRules = RegisterRules {
    frame_pointers: FramePointers::Usual { base_pointers: &[] },
    callee_saved_masks: |_| Some(&["csr_systemz_elf", "csr_systemz_xplink64_vector"]),
    ..RegisterRules::DEFAULT
};

fn branch_role(instr: Instr<'_>) -> Option<Role> {
    const ALWAYS: i64 = 15;
    match instr.name {
        "BRC" | "BRCL" if instr.imm(1) == Some(ALWAYS) => None,
        name => Role::by_name(name, &["J", "JG"], &["BRC", "BRCL"]),
    }
}
